// CSS zoom. WebKit gives the boxes of a zoomed element in that element's own pixels, and touches in the viewport's.

import { parentOf } from './tree.js';
/** @import { Rect } from './geometry.js' */

/** Each element's zoom, remembered until the running script ends. @type {Map<Element, number> | null} */
let knownZooms = null;
/** @type {boolean | undefined} */
let boxesLackZoom;

/**
 * The zoom of the element and its ancestors together.
 * @param {Element | null} element
 */
export function zoomOf(element) {
  if (!knownZooms) {
    knownZooms = new Map();
    queueMicrotask(() => (knownZooms = null));
  }
  const unknown = [];
  for (; element && !knownZooms.has(element); element = parentOf(element)) unknown.push(element);
  let zoom = (element && knownZooms.get(element)) || 1;
  for (const box of unknown.reverse()) knownZooms.set(box, (zoom *= Number(getComputedStyle(box).zoom) || 1));
  return zoom;
}

/** The standard has the zoom in a box, and WebKit is to follow, so this is measured. */
function measureWhetherBoxesLackZoom() {
  const probe = document.createElement('ios-safari-marker');
  probe.style.cssText = 'all: initial !important; position: fixed !important; width: 10px !important';
  document.documentElement.append(probe);
  const plain = probe.getBoundingClientRect().width;
  probe.style.setProperty('zoom', '4', 'important');
  const zoomed = probe.getBoundingClientRect().width;
  probe.remove();
  return zoomed < 2 * plain;
}

/**
 * The zoom that the DOM leaves out of an element's boxes. It does not reach the pixels in an iframe either.
 * @param {Element} element
 */
export function zoomLeftOut(element) {
  const zoom = zoomOf(element);
  return zoom !== 1 && (boxesLackZoom ??= measureWhetherBoxesLackZoom()) ? zoom : 1;
}

/**
 * A box of the element, or of its text, where a touch would find it.
 * @param {Rect} box as the DOM gives it
 * @param {Element} element
 * @returns {Rect}
 */
export function clientRect({ x, y, width, height }, element) {
  const zoom = zoomLeftOut(element);
  if (zoom === 1) return { x, y, width, height };
  // It is the place in the document that was divided, before the scroll was taken off.
  const { pageLeft, pageTop } = /** @type {VisualViewport} */ (window.visualViewport);
  return { x: (x + pageLeft) * zoom - pageLeft, y: (y + pageTop) * zoom - pageTop, width: width * zoom, height: height * zoom };
}
