// The text that a user can read.

import { shownValue } from '../dom/fields.js';
import { rectOf } from '../dom/geometry.js';
import { canBeShown, hasInk, hidesAll, isFoldedAway, isInHiddenBox } from '../dom/sight.js';
import { drawnChildren } from '../dom/tree.js';
import { clientRect } from '../dom/zoom.js';

/**
 * A run of text, in a text node or shown by a control. One with no element only parts two blocks.
 * @typedef {{text: string, element?: Element, node?: Text}} Run
 */

/**
 * What a control shows in place of children; undefined for other elements.
 * @param {Element} element
 */
function textOfControl(element) {
  if (element instanceof HTMLSelectElement) {
    return [...(element.multiple || element.size > 1 ? element.options : element.selectedOptions)].map(({ label }) => label).join(' ');
  }
  return element.matches('input:is([type=checkbox], [type=radio], [type=range], [type=color], [type=image])') ? '' : shownValue(element);
}

/**
 * The runs under an element that no style hides outright, in the order in which they are drawn.
 * @param {Element} element
 * @param {Run[]} runs
 */
function runsOf(element, runs = []) {
  const style = getComputedStyle(element);
  if (hidesAll(element, style)) return runs;
  const apart = !/^(inline|contents)/.test(style.display) || element.localName === 'br';
  const shown = style.visibility === 'visible';
  const control = textOfControl(element);
  if (apart) runs.push({ text: ' ' });
  if (control && shown) runs.push({ text: ` ${control} `, element });
  for (const child of control === undefined ? drawnChildren(element) : []) {
    if (child instanceof Element) runsOf(child, runs);
    else if (child instanceof Text && shown) runs.push({ text: child.data, element, node: child });
  }
  if (apart) runs.push({ text: ' ' });
  return runs;
}

/**
 * Whether a user could read a part of a run. This costs far more than finding the run.
 * @param {Run} run
 * @param {number} from
 * @param {number} to
 */
function isLegible({ text, element, node }, from, to) {
  if (!element || !text.slice(from, to).trim()) return true;
  if (isInHiddenBox(element) || (node && isFoldedAway(node)) || !hasInk(element)) return false;
  if (!node) return canBeShown(rectOf(element), element);
  const range = document.createRange();
  range.setStart(node, from);
  range.setEnd(node, to);
  return [...range.getClientRects()].some((line) => canBeShown(clientRect(line, element), element));
}

/**
 * Whether a user could read the words in the element. Case and spacing do not count.
 * @param {Element} root
 * @param {string} words
 */
export function showsText(root, words) {
  const runs = runsOf(root);
  const whole = runs.map(({ text }) => text).join('');
  const wanted = new RegExp(words.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s+'), 'giu');
  let [first, firstAt] = [0, 0];
  for (const { index: from, 0: found } of whole.matchAll(wanted)) {
    for (; firstAt + runs[first].text.length <= from; first++) firstAt += runs[first].text.length;
    const to = from + found.length;
    let legible = true;
    for (let i = first, at = firstAt; legible && at < to; at += runs[i++].text.length) {
      legible = isLegible(runs[i], Math.max(from - at, 0), Math.min(to - at, runs[i].text.length));
    }
    if (legible) return true;
  }
  return false;
}
