// "Check this screen": its findings, each outlined on the phone when it is open, and those that have gone since.

import { button, counted, make, part } from '../shared/dom.js';
import { send } from './link.js';
import { showStill } from './screen.js';

/** @typedef {{id: string, rule: string, level: string, name?: string, title: string, message: string, why: string, fix: string, code: string, picture: string | null}} Cause */
/** @typedef {{verdict: string, headline: string, coverage: string, source: string, gaps: string[], causes: Cause[]}} Advice */
/** @typedef {{url?: string, advice?: Advice}} Checked */

const card = part('check');

/** @type {Checked} */
let last = {};
let before = { title: '', summary: '', tone: '' };

function isChecking() {
  return card.ariaBusy === 'true';
}

/** @param {{title: string, summary: string, tone: string}} heading */
function head({ title, summary, tone }) {
  card.className = `card ${tone}`;
  part('check-title').textContent = title;
  part('check-summary').textContent = summary;
}

/** @param {'check' | 'recheck'} how */
export function startCheck(how) {
  if (isChecking()) return;
  before = { title: part('check-title').textContent ?? '', summary: part('check-summary').textContent ?? '', tone: card.classList[1] ?? '' };
  head({ title: 'Checking…', summary: 'Each field is tapped and tried in turn. No form is sent.', tone: '' });
  card.ariaBusy = 'true';
  showStill();
  send({ do: how });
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
    make('summary', 'finding', make('span', 'tag', cause.level), make('b', '', cause.title), make('span', 'clipped', cause.name), make('code', '', cause.rule)),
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

/**
 * A finding is called gone only if the same page was checked again, and all of it.
 * @param {Checked} checked
 */
function goneSinceLast({ url, advice }) {
  if (url !== last.url || !advice || advice.gaps.length > 0) return [];
  return (last.advice?.causes ?? []).filter((old) => !advice.causes.some((cause) => cause.id === old.id));
}

/**
 * With no advice the check has failed, or its phone has gone.
 * @param {Checked} checked
 */
export function endCheck(checked) {
  if (!isChecking()) return;
  card.ariaBusy = 'false';
  const { advice } = checked;
  if (!advice) return head(before);
  const gone = goneSinceLast(checked);
  last = checked;
  const found = advice.causes.length ? `: ${counted(advice.causes.length, 'finding')}` : '';
  head({ title: advice.headline + found, summary: `${advice.coverage} ${advice.source}`, tone: advice.verdict });
  const rows = [
    ...advice.causes.map(findingRow),
    ...advice.gaps.map((gap) => plainRow('incomplete', 'unseen', make('span', '', gap))),
    ...gone.map((cause) => plainRow('ok', 'gone', make('b', '', cause.title), make('span', 'clipped', cause.name), make('code', '', cause.rule))),
  ];
  part('findings').replaceChildren(...rows);
  part('findings').hidden = rows.length === 0;
  part('recheck').hidden = false;
  card.querySelector('details')?.setAttribute('open', '');
}
