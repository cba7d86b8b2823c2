import { band, centerOf, isBehindKeyboard, isKeyboardUp, keyboardArea, rectOf } from '../dom/geometry.js';
import { mention } from '../dom/selector.js';
import { isRendered } from '../dom/visibility.js';
import { Refusal } from '../runtime/refusal.js';
import { settle } from '../runtime/settle.js';
/** @import { Point } from '../dom/geometry.js' */

/**
 * Scrolls until a point of the element is in the visible band.
 * @param {Element} element
 * @param {() => Point | undefined} locate
 * @param {ScrollLogicalPosition} [block]
 */
export function bringIntoBand(element, locate, block = 'center') {
  element.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  // That places it in the layout viewport, whose lower half may be under the keyboard.
  const point = locate();
  if (point && isKeyboardUp() && (point.y < 0 || isBehindKeyboard({ ...point, width: 0, height: 4 }, keyboardArea()))) {
    window.scrollBy({ top: point.y - centerOf(band()).y, behavior: 'instant' });
  }
}

/**
 * @param {{block: ScrollLogicalPosition, quietMs: number, ms: number}} args
 * @param {Element} element
 */
export async function scrollElementIntoView({ block, quietMs, ms }, element) {
  if (!isRendered(element)) throw new Refusal(`${mention(element)} is not visible: it is hidden or has no size`);
  bringIntoBand(element, () => centerOf(rectOf(element)), block);
  await settle({ read: () => rectOf(element), quietMs, ms });
  return rectOf(element);
}
