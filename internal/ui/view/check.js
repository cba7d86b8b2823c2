// "Check this screen": its findings, each outlined on the phone when it is open, and those that have gone since.

import { button, counted, make, part, printable, sentence } from '../shared/dom.js';
import { send } from './link.js';
import { showStill } from './screen.js';
/** @import { State } from './link.js' */

/**
 * @typedef {{id: string, rule: string, level: string, name?: string, title: string, message: string,
 *   why: string, fix: string, code: string, picture: string | null}} Cause
 */
/** @typedef {{verdict: string, headline: string, coverage: string, source: string, gaps: string[], causes: Cause[]}} Advice */
/**
 * @typedef {{error?: string, url?: string, page?: string, advice?: Advice,
 *   fields?: string[], shownBy?: Record<string, string[]>}} Checked
 */
/** @typedef {{title: string, summary: string, tone: string}} Heading */
/** @typedef {{cause: Cause, fields: string[]}} Fault A cause, with the fields that showed it. */

const card = part('check');

/** The last check that gave advice, with the faults of that page that are not known to have gone. */
let last = { url: '', page: '', heading: { title: '', summary: '', tone: '' }, faults: /** @type {Fault[]} */ ([]) };
/** Whether the card has that check's verdict, and not a failure since. */
let showsVerdict = false;
let pageOnScreen = '';

function isChecking() {
  return card.ariaBusy === 'true';
}

/** @param {Heading} heading */
function head({ title, summary, tone }) {
  card.className = `card ${tone}`;
  part('check-title').textContent = title;
  part('check-summary').textContent = printable(summary);
}

/** @param {boolean} busy */
function setChecking(busy) {
  card.ariaBusy = `${busy}`;
  part('stop-check').hidden = !busy;
  part('recheck').hidden = busy || !last.url;
}

/** @param {'check' | 'recheck'} how */
export function startCheck(how) {
  if (isChecking()) return;
  showsVerdict = false;
  head({ title: 'Checking…', summary: 'Each field is tapped and tried in turn. No form is sent.', tone: 'earlier' });
  setChecking(true);
  showStill();
  send({ do: how });
}

/** A verdict is for the page that was checked. Over any other it is only a record. */
function showVerdict() {
  const record = { title: 'Not checked', summary: `Earlier, ${last.url} gave “${last.heading.title}”.`, tone: 'earlier' };
  if (showsVerdict) head(last.page && last.page === pageOnScreen ? last.heading : record);
}

/** @param {State} state */
export function followPage({ phase, page = '' }) {
  pageOnScreen = page;
  if (phase !== 'running') {
    last.page = ''; // the next phone may number its tabs alike
    endCheck({ error: 'the phone is no longer running' });
  }
  showVerdict();
}

/** @param {string} code */
function codeBlock(code) {
  const copy = button('action small', async () => {
    await navigator.clipboard.writeText(code);
    copy.textContent = 'Copied';
  }, 'Copy');
  return make('div', 'code', copy, make('pre', '', code));
}

/** @param {Cause} cause */
function findingRow(cause) {
  const details = make('details', cause.level,
    make('summary', 'finding', make('span', 'tag', cause.level), make('b', '', cause.title),
      make('span', 'clipped', cause.name), make('code', '', cause.rule)),
    make('div', 'advice',
      make('p', '', cause.message, ' ', make('span', 'quiet', cause.why)),
      make('p', '', make('b', '', 'Fix: '), cause.fix),
      cause.code !== '' && codeBlock(cause.code)));
  details.setAttribute('name', 'finding');
  details.addEventListener('toggle', () => {
    if (details.open) showStill(cause.picture ?? undefined);
    else if (!card.querySelector('details[open]')) showStill();
  });
  return make('li', '', details);
}

/** @param {string} tone @param {string} tag @param {...(Node | string)} words */
function plainRow(tone, tag, ...words) {
  return make('li', `finding ${tone}`, make('span', 'tag', tag), ...words);
}

/** @param {string} tone @param {string} tag @param {Fault} fault */
function earlierRow(tone, tag, { cause }) {
  return plainRow(tone, tag, make('b', '', cause.title), make('span', 'clipped', cause.name), make('code', '', cause.rule));
}

/**
 * Two fields may have one name, so they are counted.
 * @param {string[]} part
 * @param {string[]} whole
 */
function isAmong(part, whole) {
  const count = (/** @type {string[]} */ names, /** @type {string} */ name) => names.filter((other) => other === name).length;
  return part.every((name) => count(part, name) <= count(whole, name));
}

/**
 * An earlier fault has gone only if each field that showed it was checked again, and breaks that rule no more.
 * @param {Fault[]} earlier
 * @param {Fault[]} now
 * @param {string[]} checkedFields
 */
function compare(earlier, now, checkedFields) {
  /** @param {Fault} old */
  const remains = (old) => now.some(({ cause, fields }) =>
    cause.id === old.cause.id || (cause.rule === old.cause.rule && fields.some((field) => old.fields.includes(field))));
  const missing = earlier.filter((old) => !remains(old));
  const gone = missing.filter((old) => isAmong(old.fields, checkedFields));
  return { gone, unseen: missing.filter((old) => !gone.includes(old)) };
}

/** @param {Checked} checked */
export function endCheck({ error = '', url = '', page = '', advice, fields = [], shownBy = {} }) {
  if (!isChecking()) return;
  if (!advice) {
    part('findings').hidden = true;
    head({ title: 'Not checked', summary: sentence(error), tone: 'incomplete' });
    return setChecking(false);
  }
  const faults = advice.causes.map((cause) => ({ cause, fields: shownBy[cause.id] ?? [] }));
  const { gone, unseen } = compare(url === last.url ? last.faults : [], faults, fields);
  const found = faults.length ? `: ${counted(faults.length, 'finding')}` : '';
  const heading = {
    title: advice.headline + found + (unseen.length ? `; ${counted(unseen.length, 'earlier finding')} not seen this time` : ''),
    summary: `${url} · ${advice.coverage} ${advice.source}`,
    tone: advice.verdict === 'ok' && unseen.length ? 'incomplete' : advice.verdict,
  };
  last = { url, page, heading, faults: [...faults, ...unseen] };
  showsVerdict = true;
  pageOnScreen = page; // the state that says so may be on its way
  showVerdict();
  setChecking(false);
  const rows = [
    ...advice.causes.map(findingRow),
    ...advice.gaps.map((gap) => plainRow('incomplete', 'unseen', make('span', '', gap))),
    ...unseen.map((fault) => earlierRow('incomplete', 'not seen', fault)),
    ...gone.map((fault) => earlierRow('ok', 'gone', fault)),
  ];
  part('findings').replaceChildren(...rows);
  part('findings').hidden = rows.length === 0;
  card.querySelector('details')?.setAttribute('open', '');
}
