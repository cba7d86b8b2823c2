// The bar that a person sees along the top of an app, however it was put there.

import { hitTest, largeHeight, rectOf, viewport } from '../dom/geometry.js';
import { allElements, isWithin, nearest, parentOf } from '../dom/tree.js';
import { isClear, isRendered } from '../dom/visibility.js';
import { isScrollLocked, isScroller, mayScroll, staysPut } from './pinning.js';

/**
 * A box in which an app's content scrolls. A menu or a code sample that may scroll is not one.
 * @param {Element} box
 */
export function isPane(box) {
  return mayScroll(box) && isRendered(box) && rectOf(box).height >= viewport().layoutViewport.height / 3;
}

/**
 * The header of a page that does not scroll and keeps its field in place. The top of what scrolls is none.
 * @param {Element} field
 */
export function headerAbove(field) {
  const { width, height } = viewport().layoutViewport;
  const scrolls = document.documentElement.scrollHeight > Math.max(height, largeHeight()) + 2 && !isScrollLocked();
  if (scrolls || !staysPut(field)) return null;
  let header = null;
  for (let box = hitTest(width / 2, 12); box && rectOf(box).height <= height / 3; box = parentOf(box)) {
    if (rectOf(box).y <= 12 && rectOf(box).width >= width / 2) header = box;
  }
  return header && !isWithin(field, header) && looksLikeBar(header) && !isContent(header) ? header : null;
}

/** @param {Element} row */
function looksLikeBar(row) {
  const { backgroundColor, borderBottomWidth, boxShadow } = getComputedStyle(row);
  const standsOut = !isClear(backgroundColor) || parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none';
  return standsOut || [row, ...allElements(row)].some((part) => part.matches('header, nav, button, [role=banner], [role=button]'));
}

/**
 * Whether the row is in the pane that scrolls, or would with more in it. One that has a pane of its own beside the row
 * is only a frame for that.
 * @param {Element} row
 */
function isContent(row) {
  const pane = nearest(parentOf(row), mayScroll);
  return pane !== null && (isScroller(pane) || !allElements(pane).some((box) => isPane(box) && !isWithin(row, box)));
}
