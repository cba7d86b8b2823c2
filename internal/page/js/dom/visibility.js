// Whether a user can see an element.

import { intersection, rectOf } from './geometry.js';
import { nearest, parentOf } from './tree.js';
/** @import { Rect } from './geometry.js' */

/**
 * Whether the element takes up room and is not hidden by style, wherever it is scrolled to.
 * @param {Element} element
 */
export function isRendered(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && getComputedStyle(element).visibility === 'visible';
}

/**
 * Whether no style hides the element. Unlike isRendered, this holds for one that is empty.
 * @param {Element} element
 * @returns {boolean}
 */
export function isDisplayed(element) {
  const { display, visibility } = getComputedStyle(element);
  if (display === 'contents') return [...element.children].some(isDisplayed);
  return element.getClientRects().length > 0 && visibility === 'visible';
}

/**
 * The part of a client box in an element that the scrolling or clipping boxes around it let through.
 * @param {Rect | null} box
 * @param {Element} element
 */
export function unclippedPart(box, element) {
  /** @param {Element} inner */
  const container = (inner) => {
    const { position } = getComputedStyle(inner);
    if (position === 'fixed') return null;
    return nearest(parentOf(inner), (outer) => position !== 'absolute' || getComputedStyle(outer).position !== 'static');
  };
  for (let outer = container(element); box && outer; outer = container(outer)) {
    const { overflow, display } = getComputedStyle(outer);
    const isViewport = outer === document.body || outer === document.documentElement;
    if (!isViewport && overflow !== 'visible' && !/^(inline|contents)$/.test(display)) box = intersection(box, rectOf(outer));
  }
  return box;
}

/** @param {Element} element */
export function isFadedOut(element) {
  return nearest(element, (box) => Number(getComputedStyle(box).opacity) < 0.05) !== null;
}

/** @param {string} colour a computed one */
export function opacityOf(colour) {
  return Number(/(?:^rgba\(.*,|\/)\s*([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/** @param {string} colour */
export function isClear(colour) {
  return opacityOf(colour) === 0;
}
