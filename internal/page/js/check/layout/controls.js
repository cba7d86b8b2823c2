// The controls of a page, and how far scrolling can move them.

import { actionRoles, roleOf } from '../../aria/roles.js';
import { largeHeight, rectOf, topModal, viewport } from '../../dom/geometry.js';
import { isInHiddenBox, seenThrough } from '../../dom/sight.js';
import { allElements, isWithin, nearest } from '../../dom/tree.js';
import { clipsContent, containerOf, isRendered } from '../../dom/visibility.js';
import { clientRect } from '../../dom/zoom.js';
/** @import { Rect } from '../../dom/geometry.js' */

/**
 * @typedef {object} Control
 * @property {Element} element
 * @property {Rect} box what the user looks at, in the layout viewport
 * @property {{up: number, down: number, sideways: boolean}} travel
 */

/**
 * Client coordinates move with a pan; those of the layout viewport do not.
 * @param {Rect} box
 * @returns {Rect}
 */
export function inLayout(box) {
  const { offsetLeft, offsetTop } = viewport().visualViewport;
  return { ...box, x: box.x + offsetLeft, y: box.y + offsetTop };
}

/** @param {'overflowX' | 'overflowY'} overflow */
export function isPageLocked(overflow) {
  const [root, body] = [document.documentElement, document.body ?? document.documentElement].map((box) => getComputedStyle(box));
  return /hidden|clip/.test((root.overflow === 'visible' ? body : root)[overflow]);
}

/**
 * The control's words, or else its content: padding that keeps those clear of an edge is the usual fix.
 * @param {Element} control
 */
function faceOf(control) {
  const walker = document.createTreeWalker(control, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let text; !control.matches('select, textarea') && (text = walker.nextNode());) {
    range.selectNodeContents(text);
    const line = range.getClientRects()[0];
    if (line?.width > 1 && text.parentElement && rectOf(text.parentElement).width > 1 && text.nodeValue?.trim())
      return clientRect(line, text.parentElement);
  }
  const { x, y, width, height } = rectOf(control);
  const [top, right, bottom, left] = ['top', 'right', 'bottom', 'left'].map(
    (side) => parseFloat(getComputedStyle(control).getPropertyValue('padding-' + side)) || 0,
  );
  return { x: x + left, y: y + top, width: Math.max(width - left - right, 1), height: Math.max(height - top - bottom, 1) };
}

/**
 * Whether a box that clips only stands for the screen, and takes from a control what Safari's bar would.
 * @param {Element} outer
 * @param {Rect} control
 */
function cutsAsTheBarDoes(outer, control) {
  const { y, height } = inLayout(rectOf(outer));
  const endsWithScreen = Math.abs(y + height - viewport().layoutViewport.height) <= 2;
  const isBehindBar = control.y + control.height > rectOf(outer).y + height && inLayout(control).y < largeHeight();
  return endsWithScreen && isBehindBar && /hidden|clip/.test(getComputedStyle(outer).overflowY);
}

/**
 * How far scrolling can move an element, or null if a box around it cuts it off for good.
 * @param {Element} element
 */
function travelOf(element) {
  const travel = { up: 0, down: 0, sideways: false };
  /** @param {Element} scroller @param {number} height */
  const add = (scroller, height) => {
    travel.up += Math.max(scroller.scrollHeight - height - scroller.scrollTop, 0);
    travel.down += scroller.scrollTop;
  };
  let box = /** @type {Rect | null} */ (rectOf(element));
  let outermost = element;
  for (let outer = containerOf(element); box && outer; outer = containerOf((outermost = outer))) {
    if (!clipsContent(outer)) continue;
    const { overflowX, overflowY } = getComputedStyle(outer);
    if (/auto|scroll/.test(overflowY)) add(outer, outer.clientHeight);
    travel.sideways ||= /auto|scroll/.test(overflowX) && outer.scrollWidth > outer.clientWidth + 1;
    if (!cutsAsTheBarDoes(outer, box)) box = seenThrough(box, outer);
  }
  const scrolls = getComputedStyle(outermost).position !== 'fixed' && !isPageLocked('overflowY');
  if (scrolls && document.scrollingElement) add(document.scrollingElement, viewport().layoutViewport.height);
  return box && travel;
}

/**
 * The controls that a user is meant to see.
 * @returns {Control[]}
 */
export function visibleControls() {
  const modal = topModal();
  return allElements().flatMap((element) => {
    if (!actionRoles.has(roleOf(element)) || !isRendered(element) || rectOf(element).width < 4) return [];
    if (isInHiddenBox(element) || nearest(element, (box) => box.hasAttribute('inert')) || (modal && !isWithin(element, modal)))
      return [];
    const travel = travelOf(element);
    return travel ? [{ element, travel, box: inLayout(faceOf(element)) }] : [];
  });
}

/**
 * Controls by the element that is at fault for them, if there is one.
 * @param {Control[]} controls
 * @param {(control: Control) => Element | null} blame
 */
export function byCulprit(controls, blame) {
  /** @type {Map<Element, Control[]>} */
  const groups = new Map();
  for (const control of controls) {
    const culprit = blame(control);
    if (culprit) (groups.get(culprit) ?? groups.set(culprit, []).get(culprit))?.push(control);
  }
  return [...groups];
}
