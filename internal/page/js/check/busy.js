// Knowing when a page has finished reacting. A page that moves its bar 300 ms after the focus looks settled in
// between, so the short timers and the requests that it starts in answer to an event are counted until they end.

import { rectOf, viewport } from '../dom/geometry.js';
import { endingAnimations, movesBox } from '../dom/motion.js';
import { activeElement } from '../dom/tree.js';
import { encode } from '../runtime/json.js';
import { nextFrame, still } from '../runtime/waiting.js';

const longestReactionMs = 600;
const longestChain = 3; // a timer that keeps setting another is a clock, not a reaction

/**
 * Puts a function in place of a property, and returns what undoes that unless the page has since put in its own.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} replacement
 */
function intercept(owner, name, replacement) {
  const original = owner[name];
  let active = true;
  /** @this {unknown} @param {any[]} args */
  function wrapper(...args) {
    return active ? replacement(original, this, args) : original.apply(this, args);
  }
  Reflect.set(owner, name, wrapper);
  return () => {
    active = false;
    if (owner[name] === wrapper) Reflect.set(owner, name, original);
  };
}

/** Starts counting. `stops` end it. */
export function trackReactions() {
  /** @type {Set<unknown>} */
  const pending = new Set();
  let chain = 0;
  const isReacting = () => (chain ? chain < longestChain : window.event !== undefined);
  const stops = [
    intercept(window, 'setTimeout', (original, _, [handler, ms, ...rest]) => {
      if (typeof handler !== 'function' || ms > longestReactionMs || !isReacting()) return original.call(window, handler, ms, ...rest);
      const link = chain + 1;
      const run = () => {
        pending.delete(timer);
        chain = link;
        try {
          handler.apply(window, rest);
        } finally {
          chain = 0;
        }
      };
      const timer = original.call(window, run, ms);
      pending.add(timer);
      return timer;
    }),
    intercept(window, 'clearTimeout', (original, _, [timer]) => {
      pending.delete(timer);
      return original.call(window, timer);
    }),
    intercept(window, 'fetch', (original, _, args) => {
      const request = original.apply(window, args);
      if (!isReacting()) return request;
      pending.add(request);
      return request.finally(() => pending.delete(request));
    }),
    intercept(XMLHttpRequest.prototype, 'send', (original, request, args) => {
      if (isReacting()) {
        pending.add(request);
        request.addEventListener('loadend', () => pending.delete(request));
      }
      return original.apply(request, args);
    }),
  ];
  return { pending, stops };
}

/** Whether an animation that will soon end is moving or fading anything. */
export function isAnythingAnimating() {
  return endingAnimations().some(
    ({ effect }) => effect instanceof KeyframeEffect && effect.getKeyframes().some((frame) => movesBox(frame) || 'opacity' in frame),
  );
}

/** @typedef {{quietMs: number, busyMs: number, keyboardMs: number, secondLookMs: number}} CheckTiming */

/**
 * Waits until the page has stopped reacting and the viewport and the element hold still, for `busyMs` at most.
 * @param {Element | null} element
 * @param {Set<unknown>} pending
 * @param {CheckTiming} timing
 */
export async function settleAround(element, pending, { quietMs, busyMs }) {
  // A page that scrolls by itself hides the focused field meanwhile, so that Safari does not.
  const isPutAside = () => element !== null && element === activeElement() && !rectOf(element).height;
  const read = () => [viewport(), element && rectOf(element), (pending.size > 0 || isAnythingAnimating() || isPutAside()) && performance.now()];
  // On a busy machine the quiet time can pass without a frame, and pages do their placing in frames.
  const frames = async () => {
    await nextFrame(busyMs);
    await nextFrame(busyMs);
  };
  const drawn = frames();
  await still(read, quietMs, busyMs + quietMs);
  const settled = encode(read());
  await drawn;
  if (encode(read()) !== settled) await still(read, quietMs, busyMs + quietMs);
}
