// Moving on with the keyboard up: by a drag, or by the Next arrow above the keys.

import { isTextField } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { band, hitTest } from '../dom/geometry.js';
import { activeElement, nearest } from '../dom/tree.js';
import { until } from '../runtime/waiting.js';
import { settleAround } from './busy.js';
import { isScroller } from './pinning.js';
import { currentCheck, startChecking, stopChecking, underWay } from './state.js';
/** @import { CheckTiming } from './busy.js' */

/**
 * Where a finger can take hold of the page itself: on no control, and if possible in no scroller, which would take the drag.
 * @param {{down: number, through: boolean}} drag with `through`, scrollers in the way are first sent to their ends
 */
export function gripPoint({ down, through }) {
  const { width, height } = band();
  const points = [];
  for (let y = height - 6; y > height / 3; y -= 16) points.push({ x: 4, y }, { x: width / 2, y });
  /** @param {Element} box */
  const isControl = (box) =>
    isTextField(box) || isFrameElement(box) || box.matches('a, button, input, select, label, [role=slider], [draggable=true]');
  const free = points.filter(({ x, y }) => !nearest(hitTest(x, y), isControl));
  const grip = free.find(({ x, y }) => !nearest(hitTest(x, y), isScroller)) ?? free[0];
  if (!grip || !through) return grip ?? null;
  nearest(hitTest(grip.x, grip.y), (box) => {
    if (!isScroller(box)) return;
    currentCheck().scrolls.unshift([box, box.scrollLeft, box.scrollTop]);
    box.scrollTo({ top: down < 0 ? box.scrollHeight : 0, behavior: 'instant' });
  });
  return grip;
}

/**
 * Scrolls the page, and tells where it was.
 * @param {{top?: number}} to by default its end
 */
export function movePage({ top = document.documentElement.scrollHeight }) {
  const from = window.scrollY;
  window.scrollTo({ top, behavior: 'instant' });
  return from;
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
