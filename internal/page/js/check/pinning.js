// What scrolls, and what stays where it is.

import { isTextField } from '../dom/fields.js';
import { rectOf, viewport } from '../dom/geometry.js';
import { isWithin, nearest, parentOf } from '../dom/tree.js';
import { underWay } from './state.js';

/**
 * Whether the element, or an ancestor, is fixed, or is sticky and now stuck.
 * @param {Element} element
 */
export function isPinned(element) {
  return nearest(element, (box) => getComputedStyle(box).position === 'fixed' || isStuck(box)) !== null;
}

/** @param {Element} element */
function isStuck(element) {
  const { position, top, bottom } = getComputedStyle(element);
  if (!position.endsWith('sticky')) return false;
  const scroller = nearest(parentOf(element), isScroller);
  const { layoutViewport, visualViewport } = viewport();
  const port = scroller ? rectOf(scroller) : { y: -visualViewport.offsetTop, height: layoutViewport.height };
  const box = rectOf(element);
  const gapBelow = port.y + port.height - box.y - box.height;
  return Math.abs(box.y - port.y - parseFloat(top)) < 2 || Math.abs(gapBelow - parseFloat(bottom)) < 2;
}

/**
 * Whether the element is a box of its own that the user can scroll up and down.
 * @param {Element} element
 */
export function isScroller(element) {
  if (element === document.documentElement || element === document.scrollingElement) return false;
  return element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/**
 * Whether scrolling leaves the element where it is.
 * @param {Element} element
 */
export function staysPut(element) {
  return isPinned(element) || Boolean(underWay.check?.shell && isWithin(element, underWay.check.shell));
}

/** @param {Element} element */
export function mayScroll(element) {
  return !isTextField(element) && element !== document.documentElement && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** @param {Element} element */
export function isPinnedItself(element) {
  return getComputedStyle(element).position === 'fixed' || isStuck(element);
}

export function isScrollLocked() {
  return [document.documentElement, document.body].some((box) => box && /hidden|clip/.test(getComputedStyle(box).overflowY));
}

/**
 * The dialog that holds the field, whether it says that it is one or is merely fixed.
 * @param {Element} field
 */
export function dialogAround(field) {
  return (
    nearest(field, (box) => box.matches('dialog, [role=dialog], [role=alertdialog]')) ??
    nearest(field, (box) => getComputedStyle(box).position === 'fixed')
  );
}
