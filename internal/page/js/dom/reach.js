// Where a touch reaches an element.

import { band, intersection } from './geometry.js';
import { isWithin, nearest, parentOf, shadowOf } from './tree.js';
import { isFadedOut, isRendered } from './visibility.js';
import { clientRect } from './zoom.js';
/** @import { Point } from './geometry.js' */

/**
 * Whether an input is as narrow as its caret, as one that grows with its text is at first.
 * @param {Element} element
 */
export function isSliver(element) {
  if (!(element instanceof HTMLInputElement) || !/^(text|search)$/.test(element.type)) return false;
  return element.offsetWidth >= 1 && element.offsetWidth < 4 && element.offsetHeight >= 12;
}

/**
 * The element that is seen in this one's place. A library's slider is an input clipped away inside a thumb, and its
 * select is a box around a sliver.
 * @param {Element} element
 */
function drawnAs(element) {
  if (isSliver(element) && !isFadedOut(element)) return nearest(element, (box) => box.clientWidth >= 24) ?? element;
  if (!(element instanceof HTMLInputElement && element.type === 'range')) return element;
  const clipped = [parentOf(element), element].find((box) => box && isClippedAway(getComputedStyle(box)));
  return (clipped && parentOf(clipped)) ?? element;
}

/** @param {CSSStyleDeclaration} style */
function isClippedAway({ clip, clipPath }) {
  return /^rect\((?:[01]px,? ?){4}\)$/.test(clip) || clipPath === 'inset(50%)';
}

/**
 * Whether a touch on `hit` acts on `element`.
 * @param {Element | null} hit
 * @param {Element} element
 */
export function actsOn(hit, element) {
  // A touch inside a closed shadow root is heard as one on its host.
  if (hit && !hit.shadowRoot && shadowOf(hit) && isWithin(element, hit)) return true;
  const drawn = drawnAs(element);
  return nearest(hit, (box) => box === drawn || (box instanceof HTMLLabelElement && box.control === element)) !== null;
}

/**
 * The boxes to touch for an element. A styled checkbox is often hidden, and touched through its label.
 * @param {Element} element
 */
export function touchBoxes(element) {
  const labels = /** @type {HTMLInputElement} */ (element).labels ?? [];
  const standIns = getComputedStyle(element).display === 'contents' || !isRendered(element) ? element.children : [];
  const byLabel = isRendered(element) || element.matches('[type=checkbox], [type=radio], [type=file]');
  return [drawnAs(element), ...standIns, ...(byLabel ? labels : [])]
    .filter(isRendered)
    .flatMap((box) => [...box.getClientRects()].map((line) => clientRect(line, box)));
}

/**
 * Points of the element that are on screen, the best first.
 * @param {Element} element
 * @returns {Point[]}
 */
export function candidatePoints(element) {
  const fractions = [0.5, 0.2, 0.8];
  return touchBoxes(element).flatMap((box) => {
    const shown = intersection(box, band());
    // A sliver at the edge of the screen is too thin to hit for sure.
    if (!shown || shown.height < Math.min(box.height / 2, 8) || shown.width < Math.min(box.width / 2, 8)) return [];
    return fractions.flatMap((down) =>
      fractions.map((across) => ({ x: shown.x + shown.width * across, y: shown.y + shown.height * down })),
    );
  });
}
