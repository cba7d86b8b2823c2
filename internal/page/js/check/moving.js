// Moving on with the keyboard up: by a drag, or by the Next arrow above the keys.

import { isTextField } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { band, centerOf, hitTest } from '../dom/geometry.js';
import { activeElement, nearest } from '../dom/tree.js';
import { inertPoint } from '../input/focus.js';
import { until } from '../runtime/waiting.js';
import { settleAround } from './busy.js';
import { isScroller } from './pinning.js';
import { currentCheck, startChecking, stopChecking, underWay } from './state.js';
/** @import { CheckTiming } from './busy.js' */

/**
 * Whether the page stops a drag, or takes back what one would scroll.
 * @param {CheckTiming} timing
 */
export async function isPanLocked(timing) {
  const { x, y } = inertPoint() ?? centerOf(band());
  const under = hitTest(x, y);
  if (nearest(under, (box) => /none|^pan-x$/.test(getComputedStyle(box).touchAction))) return true;
  const touches = [{ target: under, clientX: x, clientY: y, pageX: x, pageY: y + window.scrollY }];
  const move = Object.assign(new Event('touchmove', { bubbles: true, cancelable: true, composed: true }), { touches, changedTouches: touches });
  if (under && !under.dispatchEvent(move)) return true;
  const from = window.scrollY;
  window.scrollBy({ top: 8, behavior: 'instant' });
  await settleAround(null, currentCheck().pending, timing);
  const locked = window.scrollY <= from;
  window.scrollTo({ top: from, behavior: 'instant' });
  return locked;
}

/** Where a finger can take hold of the page itself: on no control, and if possible in no scroller, which would take the drag. */
export function gripPoint() {
  const { width, height } = band();
  const points = [];
  for (let y = height - 6; y > height / 3; y -= 16) points.push({ x: 4, y }, { x: width / 2, y });
  /** @param {Element} box */
  const isControl = (box) => isTextField(box) || isFrameElement(box) || box.matches('a, button, input, select, label, [role=slider], [draggable=true]');
  const free = points.filter(({ x, y }) => !nearest(hitTest(x, y), isControl));
  return free.find(({ x, y }) => !nearest(hitTest(x, y), isScroller)) ?? free[0] ?? null;
}

/** @param {{lifeMs: number}} args */
export function beforeNext({ lifeMs }) {
  underWay.check = startChecking(activeElement() ?? document.documentElement, lifeMs);
}

/**
 * Waits for the focus to move on and for the page to react, and tells whether it moved.
 * @param {CheckTiming} timing
 */
export async function afterNext(timing) {
  const { field, pending } = currentCheck();
  const moved = await until(() => activeElement() !== field, timing.keyboardMs);
  await settleAround(activeElement(), pending, timing);
  stopChecking();
  return moved;
}
