// The calibration marker: a barcode that the host finds in a screenshot. Stripes, unlike a colour, stand out on any
// page and survive its filters. Every style is set through the CSSOM, which no content security policy blocks.

import { band, centerOf, intersection, rectOf, topModal, viewport } from '../dom/geometry.js';
import { allElements, parentOf } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { zoomOf } from '../dom/zoom.js';
import { encode } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { later } from '../runtime/waiting.js';
import { isVeiled, liftVeil, updateVeil } from './veil.js';
/** @import { Point } from '../dom/geometry.js' */

/** @type {HTMLElement | null} */
export let marker = null;
let drawnAt = '';
/** Set once a marker has moved while it was up, as on a page that scrolls by itself. */
let pageMoves = false;

/**
 * @param {HTMLElement} element
 * @param {Record<string, string>} styles
 */
export function forceStyles(element, styles) {
  for (const name of Object.keys(styles)) element.style.setProperty(name, styles[name], 'important');
}

/**
 * @param {number[]} stripes widths in units, white first
 * @param {number} width
 * @param {number} height
 */
function buildMarker(stripes, width, height) {
  const element = document.createElement('ios-safari-marker');
  forceStyles(element, {
    all: 'initial', position: 'absolute', left: '0', top: '0', width: width + 'px', height: height + 'px',
    display: 'flex', 'z-index': '2147483647', 'pointer-events': 'none', 'transform-origin': '0 0',
    direction: 'ltr', // "all" leaves it out
  });
  const root = element.attachShadow({ mode: 'closed' });
  stripes.forEach((units, i) => {
    const stripe = root.appendChild(document.createElement('div'));
    forceStyles(stripe, { flex: `${units} 0 0`, background: i % 2 ? '#000' : '#fff' });
  });
  return element;
}

/**
 * Inserts the marker where it moves nothing: a new child can change which rules such as :last-child apply.
 * @param {Element} host
 * @param {HTMLElement} element
 */
function insertUnnoticed(host, element) {
  const neighbours = [host, ...host.children].slice(0, 50);
  const layout = () => encode(neighbours.map(rectOf));
  const before = layout();
  for (const parent of neighbours) {
    for (const next of [null, parent.firstChild]) {
      parent.insertBefore(element, next);
      if (layout() === before && isRendered(element)) return;
    }
  }
  host.append(element);
}

/**
 * Brings the marker to a client position, undoing its ancestors' transforms, which also apply to a fixed box.
 * @param {HTMLElement} element
 * @param {Point} corner
 */
function placeMarker(element, corner) {
  forceStyles(element, { zoom: '' + 1 / zoomOf(parentOf(element)) });
  let undo = new DOMMatrix();
  for (let box = element.hasAttribute('popover') ? null : parentOf(element); box; box = parentOf(box)) {
    const { a, b, c, d } = new DOMMatrix(getComputedStyle(box).transform);
    undo = undo.multiply(new DOMMatrix([a, b, c, d, 0, 0]).inverse());
  }
  forceStyles(element, { transform: undo.toString() });
  const now = rectOf(element);
  forceStyles(element, { transform: `${undo} translate(${corner.x - now.x}px, ${corner.y - now.y}px)` });
}

/**
 * Only a later popover is drawn above one that is open, and only the top layer shows through the veil.
 * @param {HTMLElement} element
 */
function bringToTop(element) {
  if (!('showPopover' in element)) return liftVeil(); // not in Safari 16.5
  if (!isVeiled() && !allElements().some((other) => other.matches('[popover]:popover-open'))) return; // not in Safari 16.5
  element.setAttribute('popover', 'manual');
  element.showPopover(); // not in Safari 16.5
}

/**
 * @param {{stripes: number[], lifeMs: number}} args
 */
export function drawMarker({ stripes, lifeMs }) {
  marker?.remove();
  if (!(document.documentElement instanceof HTMLElement)) throw new Refusal('this document is not HTML');
  const modal = topModal();
  const area = (modal && intersection(rectOf(modal), band())) ?? band();
  // Stripes of whole pixels keep their proportions however far the page is zoomed.
  const [room, units] = [Math.round(area.width * 0.7), stripes.reduce((sum, stripe) => sum + stripe)];
  const width = Math.max(room - (room % units), units <= area.width ? units : room);
  const height = Math.round(Math.min(width / 12, area.height / 2));
  const drawn = buildMarker(stripes, width, height);
  insertUnnoticed(modal ?? document.documentElement, drawn);
  // A fixed box starts compositing, which costs a plain page on the simulator 80 MB. Only that escapes a clip or a scroll.
  if (pageMoves || drawn.parentNode !== document.documentElement) forceStyles(drawn, { position: 'fixed' });
  bringToTop(drawn);
  const center = centerOf(area);
  placeMarker(drawn, { x: Math.round(center.x - width / 2), y: Math.round(center.y - height / 2) });
  marker = drawn;
  drawnAt = encode(rectOf(drawn));
  // In case the host dies before it can remove it.
  later(() => drawn.remove(), lifeMs);
  return { rect: rectOf(drawn), viewport: viewport() };
}

/** Removes the marker, and tells where it was at the end. */
export function removeMarker() {
  const last = { rect: marker && rectOf(marker), viewport: viewport() };
  pageMoves ||= encode(last.rect) !== drawnAt;
  marker?.remove();
  marker = null;
  updateVeil();
  return last;
}
