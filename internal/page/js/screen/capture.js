// What a screenshot of the page or of an element has to cover.

import { rectOf, viewport } from '../dom/geometry.js';
import { mention } from '../dom/selector.js';
import { isRendered, unclippedPart } from '../dom/visibility.js';
import { Refusal } from '../runtime/refusal.js';

/**
 * @param {unknown} _
 * @param {Element} element
 */
export function drawnBox(_, element) {
  if (!isRendered(element)) throw new Refusal(`${mention(element)} is not visible: it is hidden or has no size`);
  return { whole: rectOf(element), drawn: unclippedPart(rectOf(element), element) };
}

/** The whole document in client coordinates. */
export function documentBox() {
  const { scrollWidth: width, scrollHeight: height } = document.scrollingElement ?? document.documentElement;
  return { x: -window.scrollX, y: -window.scrollY, width, height };
}

/** All that a page can tell of the screen that shows it. */
export function screenShape() {
  return { viewport: viewport(), pixelRatio: window.devicePixelRatio };
}
