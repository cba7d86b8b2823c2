// Witnessing a touch, and signalling it to the host. Events that the page makes itself do not count.

import { actsOn } from '../dom/reach.js';
import { mention } from '../dom/selector.js';
import { currentWatch } from '../outline/watch.js';
import { documentToken, signal } from '../runtime/signal.js';
import { later } from '../runtime/waiting.js';
import { isInput } from './provenance.js';
/** @import { AimOptions } from './aim.js' */

const touchEvents = ['pointerdown', 'touchstart', 'pointerup', 'touchend', 'touchcancel', 'mousedown', 'mouseup', 'click'];

let stopWatchingTouch = () => {};

/**
 * @param {Element} element
 * @param {AimOptions} options
 */
export function watchTouch(element, { ticket, quietMs, ms }) {
  stopWatchingTouch();
  const report = { ticket, document: documentToken, reached: false, over: false, on: '', point: { x: 0, y: 0 } };
  let timer = later(() => stopWatchingTouch(), 2 * ms);
  const finish = () => {
    signal('touch', { ...report, over: true });
    stopWatchingTouch();
  };
  /** @param {Event} event */
  const witness = (event) => {
    if (!isInput(event)) return;
    const hit = /** @type {Element} */ (event.composedPath()[0]);
    const reached = actsOn(hit, element);
    if (!report.reached && (reached || !report.on)) {
      const { clientX: x, clientY: y } = /** @type {TouchEvent} */ (event).changedTouches?.[0] ?? event;
      signal('touch', Object.assign(report, { reached, on: reached ? '' : mention(hit), point: { x, y } }));
    }
    currentWatch?.noteTouch(event, hit);
    if (event.type === 'click') return finish();
    if (!/up|end|cancel/.test(event.type)) return;
    // iOS sends no click to an element that looks inert, nor after a cancelled touchend.
    clearTimeout(timer);
    timer = later(finish, 4 * quietMs);
  };
  for (const type of touchEvents) window.addEventListener(type, witness, { capture: true, passive: true });
  stopWatchingTouch = () => {
    clearTimeout(timer);
    for (const type of touchEvents) window.removeEventListener(type, witness, true);
  };
}
