// The calls and the console: lists that keep their newest rows, and follow them unless the person has scrolled back.

import { make, part } from '../shared/dom.js';
import { callLine, clientTag, indented, logLine } from '../shared/journal.js';
/** @import { Call, Line } from '../shared/journal.js' */

const maxRows = 300;

/**
 * @template {{id: number}} Entry
 * @param {string} id
 * @param {(entry: Entry, earlier?: HTMLElement) => HTMLElement} rowOf
 */
function liveList(id, rowOf) {
  const list = part(id);
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  const clear = () => {
    rows.clear();
    list.replaceChildren();
  };
  part(`clear-${id}`).addEventListener('click', clear);
  let following = true;
  let followedTo = 0;
  let size = '';
  const sizeNow = () => `${list.clientWidth} ${list.clientHeight}`;
  const follow = () => {
    if (following) list.scrollTop = list.scrollHeight;
    followedTo = list.scrollTop;
    size = sizeNow();
  };
  list.addEventListener('scroll', () => {
    // The browser scrolls a list that has changed its size, and tells of that before it tells of the size.
    if (sizeNow() !== size) return follow();
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 30;
    if (atEnd || list.scrollTop < followedTo) following = atEnd;
    followedTo = list.scrollTop;
  });
  new ResizeObserver(follow).observe(list);
  return {
    clear,
    /** @param {Entry[]} entries New ones, and new states of those that it has. */
    update(entries) {
      for (const entry of entries) {
        const earlier = rows.get(entry.id);
        const row = rowOf(entry, earlier);
        rows.set(entry.id, row);
        if (!earlier) list.append(row);
        else if (row !== earlier) earlier.replaceWith(row);
      }
      for (const [key, row] of rows) {
        if (rows.size <= maxRows) break;
        rows.delete(key);
        row.remove();
      }
      follow();
    },
  };
}

/**
 * A row is kept when its call ends, so that it stays open and keeps the focus.
 * @param {Call} call
 * @param {HTMLElement} [earlier]
 */
function callRow(call, earlier) {
  const row = earlier ?? make('li', call.within ? 'inner' : '', make('details', '', make('summary', 'call-line'), make('div', 'told')));
  const details = /** @type {HTMLDetailsElement} */ (row.firstChild);
  const [summary, told] = details.children;
  summary.replaceChildren(...callLine(call, clientTag(call.client)));
  details.ontoggle = () => {
    const texts = [call.args, call.result].filter((text) => !/^(|null|\{\})$/.test(text));
    told.replaceChildren(...(texts.length ? texts : ['Nothing more to show']).map((text) => make('pre', '', indented(text))));
  };
  if (details.open) details.dispatchEvent(new Event('toggle'));
  if (call.result && row.children.length === 1) row.append(make('p', `answer clipped ${call.outcome}`, call.result.slice(0, 200)));
  return row;
}

export const calls = liveList('calls', callRow);
export const lines = liveList('console', (/** @type {Line} */ line) => logLine(line));
