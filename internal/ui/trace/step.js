import { make } from '../shared/dom.js';
import { clientTag, duration, indented, logLine, touchMark } from '../shared/journal.js';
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
  const image = Object.assign(new Image(), { src: picture, alt: `The screen ${moment.toLowerCase()} the step` });
  image.addEventListener('load', () => image.closest('.screens')?.classList.toggle('wide', image.naturalWidth > image.naturalHeight));
  return make('figure', '', make('figcaption', 'label', moment), make('div', 'screen', image, ...touches.flatMap(marksOf)));
}

/** @param {string} title @param {Line[]} lines */
function log(title, lines) {
  return [make('h3', 'label', title), lines.length ? make('ul', '', ...lines.map(logLine)) : make('p', 'quiet', 'None')];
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
  const facts = make('div', 'facts',
    make('h3', 'label', 'Arguments'), make('pre', '', indented(step.args || '{}')),
    make('h3', 'label', failed ? 'Error' : 'Result'), make('pre', failed ? 'failed' : '', indented(step.result) || 'None'),
    ...log('Console', lines.filter((line) => !line.request)),
    ...log('Requests', lines.filter((line) => line.request)));
  facts.tabIndex = 0; // it scrolls
  return [
    make('div', 'heading', make('h2', '', step.tool), make('span', `tag ${step.outcome}`, step.outcome), clientTag(step.client), make('span', 'quiet', about)),
    make('div', 'screens', figure('Before', pictures[(step.before ?? 0) - 1], step.touches ?? []), figure('After', pictures[(step.after ?? 0) - 1], [])),
    facts,
  ];
}
