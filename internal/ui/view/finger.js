// The one finger that the mouse, the wheel, a touch and the arrow keys all move.

import { part } from '../shared/dom.js';
import { place, touchMark } from '../shared/journal.js';
import { send } from './link.js';
import { isStill, showStill } from './screen.js';
/** @import { Point } from '../shared/journal.js' */

const screen = part('screen');

/** @type {{at: Point, since: number, mark: HTMLElement} | undefined} */
let contact;

/** The part of the screen in which a drag scrolls the page, and presses no key or bar. */
let band = { top: 0.1, bottom: 0.8 };

/** @param {{top: number, bottom: number}} shown */
export function setBand({ top, bottom }) {
  band = { top: top + 0.01, bottom: bottom - 0.01 };
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {Point} at */
function land(at) {
  lift();
  contact = { at, since: performance.now(), mark: screen.appendChild(touchMark(at)) };
  send({ do: 'down', ...at });
}

/** @param {Point} at */
function move(at) {
  if (!contact) return;
  contact.at = at;
  Object.assign(contact.mark.style, place(at));
  send({ do: 'move', ...at, ms: performance.now() - contact.since });
}

function lift() {
  clearTimeout(wheelRest);
  wheelRest = undefined;
  if (!contact) return;
  send({ do: 'up', ...contact.at, ms: performance.now() - contact.since });
  contact.mark.remove();
  contact = undefined;
}

/** @param {Point} at */
export function tap(at) {
  land(at);
  lift();
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const box = screen.getBoundingClientRect();
  return { x: clamp((event.clientX - box.x) / box.width, 0, 1), y: clamp((event.clientY - box.y) / box.height, 0, 1) };
}

/** @type {number | undefined} */
let wheelRest;

/**
 * Scrolls by fractions of the screen with a drag, which starts at a point if there is room for it there.
 * @param {Point} near
 * @param {Point} by
 */
export function scroll(near, by) {
  if (contact && wheelRest === undefined) return; // the mouse holds it
  const [slop, restMs, room] = [0.05, 140, 0.12];
  const lowest = { x: 0.06, y: band.top }; // a drag from the left edge goes back
  const highest = { x: 0.99, y: band.bottom };
  const axis = Math.abs(by.x) > Math.abs(by.y) ? 'x' : 'y';
  const way = -Math.sign(by[axis]);
  const roomFrom = (/** @type {Point} */ at) => (way > 0 ? highest[axis] - at[axis] : at[axis] - lowest[axis]);
  let length = Math.abs(by[axis]);
  if (!contact || roomFrom(contact.at) < 0.005) {
    const start = { x: clamp(near.x, lowest.x, highest.x), y: clamp(near.y, lowest.y, highest.y) };
    start[axis] -= way * Math.max(0, Math.min(Math.max(room, length), highest[axis] - lowest[axis]) - roomFrom(start));
    land(start);
    length = Math.max(length, slop); // or the phone would take it for a tap
  }
  const at = contact?.at ?? near;
  move({ ...at, [axis]: at[axis] + way * Math.min(length, roomFrom(at)) });
  clearTimeout(wheelRest);
  wheelRest = setTimeout(lift, restMs);
}

/** @param {(event: PointerEvent) => void} touched */
export function followPointer(touched) {
  const isLive = () => part('veil').hidden || part('veil').classList.contains('booting');
  screen.addEventListener('pointerdown', (event) => {
    if (!isLive() || !event.isPrimary || event.button !== 0) return;
    if (isStill()) return showStill();
    screen.setPointerCapture(event.pointerId);
    land(pointOf(event));
    touched(event);
  });
  screen.addEventListener('mousedown', (event) => isLive() && event.preventDefault()); // which would take the focus from the keys
  screen.addEventListener('pointermove', (event) => screen.hasPointerCapture(event.pointerId) && move(pointOf(event)));
  screen.addEventListener('lostpointercapture', lift);
  screen.addEventListener('contextmenu', (event) => contact && event.preventDefault());
  screen.addEventListener('wheel', (event) => {
    if (!isLive() || isStill() || event.ctrlKey || !(event.deltaX || event.deltaY)) return;
    event.preventDefault();
    const unit = [1, 20, screen.clientHeight][event.deltaMode];
    scroll(pointOf(event), { x: (unit * event.deltaX) / screen.clientWidth, y: (unit * event.deltaY) / screen.clientHeight });
  }, { passive: false });
}
