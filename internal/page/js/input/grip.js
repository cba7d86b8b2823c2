// Where a finger takes hold of an element to move it, and where it lets go.

import { centerOf, rectOf } from '../dom/geometry.js';
import { candidatePoints } from '../dom/reach.js';
import { mention } from '../dom/selector.js';
import { isDisplayed } from '../dom/visibility.js';
import { Refusal } from '../runtime/refusal.js';
/** @import { Point } from '../dom/geometry.js' */

// A page cannot measure a slider's thumb. They are all about this wide.
const thumbSize = 18;

/**
 * On iOS a slider moves only by its thumb. See WebKit's test fast/forms/ios/drag-range-thumb.html.
 * @param {HTMLInputElement} slider
 */
function thumbOf(slider) {
  const [least, most] = [Number(slider.min), slider.max === '' ? 100 : Number(slider.max)];
  const part = (slider.valueAsNumber - least) / (most - least) || 0;
  const along = getComputedStyle(slider).direction === 'rtl' ? 0.5 - part : part - 0.5;
  const box = rectOf(slider);
  const { x, y } = centerOf(box);
  return box.height > box.width ? { x, y: y + along * (box.height - thumbSize) } : { x: x + along * (box.width - thumbSize), y };
}

/**
 * The points to take an element by, the best first.
 * @param {Element} element
 * @param {Point} way in which the finger will sweep across it; 0, 0 takes it by the middle
 */
export function gripPoints(element, way) {
  const lead = (/** @type {Point} */ { x, y }) => x * way.x + y * way.y;
  const points = candidatePoints(element).sort((a, b) => lead(a) - lead(b));
  const isNative = element instanceof HTMLInputElement && element.type === 'range' && rectOf(element).width !== rectOf(element).height;
  return isNative && points.length ? [thumbOf(element), ...points] : points;
}

/**
 * The element's middle, even if something covers it.
 * @param {unknown} _
 * @param {Element} element
 */
export function dropPoint(_, element) {
  if (!isDisplayed(element)) throw new Refusal(`${mention(element)} is not visible`);
  return candidatePoints(element)[0] ?? centerOf(rectOf(element));
}
