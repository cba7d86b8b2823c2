// Witnessing a touch, and signalling it to the host. Events that the page makes itself do not count.

import { actsOn } from '../dom/reach.js';
import { mention } from '../dom/selector.js';
import { nearest } from '../dom/tree.js';
import { currentWatch } from '../outline/watch.js';
import { documentToken, signal } from '../runtime/signal.js';
import { later } from '../runtime/waiting.js';
import { tapOnlyHovered } from '../tab/mishaps.js';
import { isInput } from './provenance.js';
/** @import { AimOptions } from './aim.js' */

const touchEvents = ['pointerdown', 'touchstart', 'pointerup', 'touchend', 'touchcancel', 'mousemove', 'mousedown', 'mouseup', 'click'];

const takesClicks = 'a[href], button, input, select, textarea, label, summary, [onclick], [role=button]';

let stopWatchingTouch = () => {};

/**
 * Whether the mouse has moved after the finger lifted, and not been pressed. iOS leaves a tap at that while it watches for
 * something clickable to appear, and for good if something does. See WebKit's ContentChangeObserver.cpp.
 * @param {Event[]} events
 */
function isHovering(events) {
  const last = events.at(-1);
  const hit = last?.type === 'mousemove' && events.some((event) => event.type === 'touchend') ? last.target : null;
  return hit instanceof Element && !hit.closest(':disabled');
}

/**
 * Whether a touch was a tap that a click must follow, however late. iOS sends none to an element that looks inert, nor
 * after a touch that the page has cancelled. See nodeRespondingToClickEvents in WebKit's FrameIOS.mm.
 * @param {Event[]} events
 * @param {Element} hit
 */
function isClickDue(events, hit) {
  const [start, end] = ['touchstart', 'touchend'].map(
    (type) => /** @type {TouchEvent | undefined} */ (events.find((event) => event.type === type)),
  );
  if (!start || !end || start.defaultPrevented || end.defaultPrevented || events.some((event) => event.type === 'mouseup')) return false;
  const [from, to] = [start.changedTouches[0], end.changedTouches[0]];
  const isTap = end.timeStamp - start.timeStamp < 500 && Math.hypot(to.screenX - from.screenX, to.screenY - from.screenY) < 10;
  return isTap && (isHovering(events) || nearest(hit, (box) => box.matches(takesClicks)) !== null);
}

/**
 * @param {Element} element
 * @param {AimOptions} options
 */
export function watchTouch(element, { ticket, quietMs, ms }) {
  stopWatchingTouch();
  const report = { ticket, document: documentToken, reached: false, over: false, on: '', clickedInstead: '', point: { x: 0, y: 0 } };
  /** @type {Event[]} */
  const events = [];
  let timer = later(() => stopWatchingTouch(), 2 * ms);
  const finish = () => {
    const hovered = isHovering(events);
    if (hovered) tapOnlyHovered(element);
    signal('touch', { ...report, over: true, hovered });
    stopWatchingTouch();
  };
  /** @param {Event} event */
  const witness = (event) => {
    if (!isInput(event)) return;
    // The mouse follows the finger, so one that comes first is late from the tap before.
    if (events.length === 0 && /^(mouse|click)/.test(event.type)) return;
    // A timer that is set during the mouse's move would hold the click back.
    if (event.type === 'mousemove') return void events.push(event);
    const hit = /** @type {Element} */ (event.composedPath()[0]);
    const reached = actsOn(hit, element);
    if (!report.reached && (reached || !report.on)) {
      const { clientX: x, clientY: y } = /** @type {TouchEvent} */ (event).changedTouches?.[0] ?? event;
      signal('touch', Object.assign(report, { reached, on: reached ? '' : mention(hit), point: { x, y } }));
    }
    events.push(event);
    currentWatch?.noteTouch(event, hit);
    if (event.type === 'click' && !reached && !hit.contains(element)) report.clickedInstead = mention(hit);
    if (event.type === 'click') return finish();
    if (!/up|end|cancel/.test(event.type)) return;
    clearTimeout(timer);
    timer = later(() => (timer = later(finish, isClickDue(events, hit) ? 16 * quietMs : 0)), 4 * quietMs);
  };
  for (const type of touchEvents) window.addEventListener(type, witness, { capture: true, passive: true });
  stopWatchingTouch = () => {
    clearTimeout(timer);
    for (const type of touchEvents) window.removeEventListener(type, witness, true);
  };
}
