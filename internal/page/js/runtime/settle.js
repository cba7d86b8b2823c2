// The one answer to "has the page finished?".

import { viewport } from '../dom/geometry.js';
import { encode } from './json.js';
import { listen } from './presence.js';
import { nextMessage, until } from './waiting.js';

/** A frame that is off screen draws seldom, so frames are waited for only so many times as long as the quiet. */
const quietsForFrames = 32;

let viewportMovedAt = -Infinity;

export function followViewport() {
  const moved = () => (viewportMovedAt = performance.now());
  for (const type of ['resize', 'scroll']) listen(type, moved, window.visualViewport);
}

/**
 * Whether the viewport has only just moved, so that the keyboard, a pan or a zoom may be on its way.
 * @param {number} quietMs
 */
export function isViewportMoving(quietMs) {
  return performance.now() - viewportMovedAt < quietMs;
}

/**
 * @typedef {object} Stillness
 * @property {number} quietMs how long nothing may change
 * @property {number} ms the longest wait
 * @property {() => unknown} [read] what must stay the same, besides the viewport
 * @property {() => unknown} [busy] whether something is under way that may yet change the page
 * @property {number} [since] when the last change was, if that is known
 * @property {number} [frames] how many must pass with no change
 */

/**
 * Waits until the page holds still, and tells whether it came to. Time alone proves nothing: on a busy machine the quiet
 * passes between two frames, and the keyboard and a page's own placing both move a step with each frame.
 * @param {Stillness} stillness
 */
export async function settle({ quietMs, ms, read = () => null, busy = () => false, since = performance.now(), frames = 2 }) {
  const end = performance.now() + ms;
  const state = () => encode([viewport(), read()]);
  let last = state();
  let drawn = 0;
  let request = 0;
  const countFrames = () => {
    request = requestAnimationFrame(() => {
      drawn++;
      countFrames();
    });
  };
  const isStill = () => {
    const now = state();
    if (now !== last || busy()) {
      last = now;
      since = performance.now();
      drawn = 0;
      return false;
    }
    const heldMs = performance.now() - since;
    return heldMs >= quietMs && (drawn >= frames || document.hidden || heldMs >= quietsForFrames * quietMs);
  };
  if (frames) countFrames();
  try {
    while (await until(isStill, end - performance.now())) {
      await nextMessage(4 * quietMs);
      if (isStill()) return true;
    }
    return false;
  } finally {
    cancelAnimationFrame(request);
  }
}
