import { make } from '../shared/dom.js';
import { clientTag, duration, indented, logLine, parsed, touchMark } from '../shared/journal.js';
/** @import { Line, Touch } from '../shared/journal.js' */
/** @import { Step } from './data.js' */

/** @param {Touch} touch */
function marksOf({ from, to }) {
  if (Math.hypot(to.x - from.x, to.y - from.y) < 0.02) return [touchMark(from)];
  const lifted = touchMark(to);
  lifted.classList.add('lifted');
  return [touchMark(from), lifted];
}

/**
 * @param {string} moment
 * @param {string | undefined} picture
 * @param {Touch[]} touches
 */
function figure(moment, picture, touches) {
  if (!picture) return undefined;
  const image = Object.assign(new Image(), { src: picture, alt: `The step’s screen: ${moment.toLowerCase()}` });
  image.addEventListener('load', () => image.closest('.screens')?.classList.toggle('wide', image.naturalWidth > image.naturalHeight));
  return make('figure', '', make('figcaption', 'label', moment), make('div', 'screen', image, ...touches.flatMap(marksOf)));
}

/** @param {string} title @param {Line[]} lines */
function log(title, lines) {
  return [make('h3', 'label', title), lines.length ? make('ul', '', ...lines.map(logLine)) : make('p', 'quiet', 'None')];
}

/**
 * What a check or an audit found, in words. Any other result has nothing here.
 * @param {string} result
 */
function findings(result) {
  /** @type {{level: string, rule: string, name?: string, element: string, message: string, fix: string}[] | undefined} */
  const found = /** @type {any} */ (parsed(result))?.findings;
  if (!Array.isArray(found) || found.length === 0) return [];
  const rows = found.map(({ level, rule, name, element, message, fix }) => make('li', `line finding ${level}`,
    make('span', 'tag', `${level}`), make('b', '', `${rule} `), make('code', '', `${name ?? element}`),
    make('p', '', `${message}`), make('p', 'quiet', `Fix: ${fix}`)));
  return [make('h3', 'label', 'Findings'), make('ul', '', ...rows)];
}

/**
 * All that is known of one step.
 * @param {Step} step
 * @param {string[]} pictures
 */
export function describeStep(step, pictures) {
  const lines = step.lines ?? [];
  const failed = step.outcome === 'failed';
  const about = [step.place, `at ${duration(step.atMs)}`, `took ${duration(step.ms)}`, step.url].filter(Boolean).join(' · ');
  const found = findings(step.result);
  const result = make('pre', failed ? 'failed' : '', indented(step.result) || 'None');
  const facts = make('div', 'facts',
    ...found,
    make('h3', 'label', 'Arguments'), make('pre', '', indented(step.args || '{}')),
    make('h3', 'label', failed ? 'Error' : 'Result'), found.length ? make('details', '', make('summary', '', 'As JSON'), result) : result,
    ...log('Console', lines.filter((line) => !line.request)),
    ...log('Requests', lines.filter((line) => line.request)));
  facts.tabIndex = 0; // it scrolls
  return [
    make('div', 'heading', make('h2', '', step.tool), make('span', `tag ${step.outcome}`, step.outcome),
      clientTag(step.client), make('span', 'quiet', about)),
    make('div', 'screens', figure('Before', pictures[(step.before ?? 0) - 1], step.touches ?? []),
      step.found ? figure('Found', pictures[step.found - 1], []) : figure('After', pictures[(step.after ?? 0) - 1], [])),
    facts,
  ];
}
