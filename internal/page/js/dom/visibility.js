// Whether an element is drawn, and what cuts it off.

import { isVeiled } from '../screen/veil.js';
import { intersection, rectOf } from './geometry.js';
import { nearest, parentOf } from './tree.js';
/** @import { Rect } from './geometry.js' */

export const leastOpacity = 0.05;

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
  for (let outer = containerOf(element); box && outer; outer = containerOf(outer)) {
    if (clipsContent(outer)) box = intersection(box, rectOf(outer));
  }
  return box;
}

/**
 * The next element whose overflow applies to this one.
 * @param {Element} element
 */
export function containerOf(element) {
  const { position } = getComputedStyle(element);
  return nearest(parentOf(element), (outer) => {
    const style = getComputedStyle(outer);
    if (!/absolute|fixed/.test(position) || style.transform !== 'none') return true;
    return position === 'absolute' && style.position !== 'static';
  });
}

/** @param {Element} element */
export function clipsContent(element) {
  const { overflow, display } = getComputedStyle(element);
  const rootStyle = () => getComputedStyle(document.documentElement);
  const isViewport = element === document.documentElement || (element === document.body && rootStyle().overflow === 'visible');
  return !isViewport && overflow !== 'visible' && !/^(inline|contents)$/.test(display);
}

/** @param {Element} element */
export function isFadedOut(element) {
  return nearest(element, (box) => ownOpacity(box) < leastOpacity) !== null;
}

/**
 * An element's opacity as its page has it, whatever we have done to the root.
 * @param {Element} element
 * @param {CSSStyleDeclaration} [style] its computed one
 */
export function ownOpacity(element, style = getComputedStyle(element)) {
  return element === document.documentElement && isVeiled() ? 1 : Number(style.opacity);
}

/** @param {string} colour a computed one */
export function opacityOf(colour) {
  return Number(/(?:^rgba\(.*,|\/)\s*([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/** @param {string} colour */
export function isClear(colour) {
  return opacityOf(colour) === 0;
}
