import { allElements, isWithin, shadowOf } from './tree.js';
import { clientRect } from './zoom.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Rect */

/** The element whose client size is the layout viewport's. */
function viewportElement() {
  return document.compatMode === 'BackCompat' && document.body ? document.body : document.documentElement;
}

/** The layout viewport at its tallest since it last changed its width, which is as it was before any focus. */
let tallest = { width: 0, height: 0 };

/**
 * From iOS 27.3 a page can have the keyboard shorten its layout too, and the two viewports then do not differ.
 * See WebKit's pull requests 70058 and 71390.
 * @param {{width: number, height: number}} layout
 */
function shortening(layout) {
  if (layout.width !== tallest.width || layout.height >= tallest.height) tallest = layout;
  const isResized =
    tallest !== layout && window.parent === window && document.querySelector('meta[name=viewport i][content*=resizes-content i]');
  return isResized ? tallest.height - layout.height : 0;
}

/** One reading of this frame's viewports. */
export function viewport() {
  const { width, height, offsetLeft, offsetTop, pageLeft, pageTop, scale } = /** @type {VisualViewport} */ (
    window.visualViewport
  );
  const root = viewportElement();
  const layout = { width: root?.clientWidth ?? 0, height: root?.clientHeight ?? 0 };
  return {
    layoutViewport: layout,
    shortenedBy: shortening(layout) || undefined,
    visualViewport: { width, height, offsetLeft, offsetTop, pageLeft, pageTop, scale },
    inner: { width: window.innerWidth, height: window.innerHeight },
    scroll: { x: window.scrollX, y: window.scrollY },
  };
}

const measuredHeight = { layout: '', large: 0 };

/** What 100vh is, which on iOS is the height with Safari's bars collapsed. */
export function largeHeight() {
  const { width, height } = viewport().layoutViewport;
  const layout = `${width}x${height}`;
  if (measuredHeight.layout !== layout) Object.assign(measuredHeight, { layout, large: pixelsOf('100vh') });
  return measuredHeight.large;
}

/**
 * A length as this page resolves it, read with no change to the DOM. The whole page is then painted again.
 * @param {string} length
 */
export function pixelsOf(length) {
  const probe = document.documentElement.animate({ outlineOffset: [length, length] }, { fill: 'both' });
  const pixels = parseFloat(getComputedStyle(document.documentElement).outlineOffset);
  probe.cancel();
  return pixels;
}

/**
 * The visible part of this frame in client coordinates. On iOS those already include the pan.
 * @returns {Rect}
 */
export function band() {
  const { width, height } = /** @type {VisualViewport} */ (window.visualViewport);
  return { x: 0, y: 0, width, height };
}

/** @param {Element} element */
export function rectOf(element) {
  return clientRect(element.getBoundingClientRect(), element);
}

/**
 * @param {Rect} a
 * @param {Rect} b
 * @returns {Rect | null}
 */
export function intersection(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : null;
}

/**
 * @param {Rect} box
 * @param {Point} point
 */
export function holdsPoint(box, { x, y }) {
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/**
 * @param {Rect} box
 * @returns {Point}
 */
export function centerOf(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * The element that a touch at a client point would reach, through shadow roots.
 * @param {number} x
 * @param {number} y
 */
export function hitTest(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (shadowOf(hit)) {
    const inner = shadowOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

// Safari's own bars change the height by less; the shortest keyboard takes more. The same test as in Go.
const leastKeyboardPoints = 120;

export function isKeyboardUp() {
  const { layoutViewport: layout, visualViewport: visual, shortenedBy = 0 } = viewport();
  return (((layout.height + shortenedBy) * visual.width) / layout.width - visual.height) * visual.scale >= leastKeyboardPoints;
}

/** Only what is inside the topmost modal dialog is drawn above that dialog. */
export function topModal() {
  const modals = allElements().filter((element) => element.localName === 'dialog' && element.matches(':modal'));
  const { x, y } = centerOf(band());
  // Everything under the topmost one is inert, so any point hits that dialog or its backdrop.
  return modals.find((modal) => isWithin(hitTest(x, y), modal)) ?? modals.pop();
}

/**
 * The part of this frame that the keyboard lies over, in client coordinates.
 * @returns {Rect | null}
 */
export function keyboardArea() {
  const visible = band();
  const { layoutViewport: layout, shortenedBy = 0 } = viewport();
  return isKeyboardUp() ? { ...visible, y: visible.height, height: layout.height + shortenedBy - visible.height } : null;
}

/**
 * Whether the keyboard hides more than a sliver of a box. The same test as Go's BehindKeyboard.
 * @param {Rect} box
 * @param {Rect | null} keyboard
 */
export function isBehindKeyboard(box, keyboard) {
  return keyboard !== null && box.y + box.height > keyboard.y + 2;
}
