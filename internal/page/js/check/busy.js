// Knowing when a page has finished reacting. A page that moves its bar 300 ms after the focus looks settled in
// between, so the short timers and the requests that it starts in answer to an event are counted until they end.

import { rectOf } from '../dom/geometry.js';
import { endingAnimations, movesBox } from '../dom/motion.js';
import { activeElement } from '../dom/tree.js';
import { Tracker } from '../runtime/pending.js';
import { settle } from '../runtime/settle.js';

const longestReactionMs = 600;
const longestChain = 3; // a timer that keeps setting another is a clock, not a reaction

/** @param {number} link */
const isReaction = (link) => link > 0 && link <= longestChain;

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
  const pending = new Tracker(({ ms, repeats, link }) => Number(!repeats && ms <= longestReactionMs && isReaction(link)));
  const { requests } = pending;
  const stops = [
    () => pending.stop(),
    intercept(window, 'fetch', (original, _, args) => {
      const request = original.apply(window, args);
      if (!isReaction(pending.nextLink())) return request;
      requests.add(request);
      return request.finally(() => requests.delete(request));
    }),
    intercept(XMLHttpRequest.prototype, 'send', (original, request, args) => {
      if (isReaction(pending.nextLink())) {
        requests.add(request);
        request.addEventListener('loadend', () => requests.delete(request));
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
 * @param {Tracker | null} pending
 * @param {CheckTiming} timing
 */
export function settleAround(element, pending, { quietMs, busyMs }) {
  // A page that scrolls by itself hides the focused field meanwhile, so that Safari does not.
  const isPutAside = () => element !== null && element === activeElement() && !rectOf(element).height;
  const busy = () => pending?.isBusy() || isAnythingAnimating() || isPutAside();
  return settle({ read: () => element && rectOf(element), busy, quietMs, ms: busyMs + quietMs });
}
