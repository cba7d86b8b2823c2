// Watching a frame across an action, until it has finished reacting.

import { wantsKeyboard } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { isKeyboardUp, viewport } from '../dom/geometry.js';
import { endingAnimations, isInViewTransition } from '../dom/motion.js';
import { activeElement, nearest } from '../dom/tree.js';
import { Refusal } from '../runtime/refusal.js';
import { PendingWork } from '../runtime/timers.js';
import { later, nextMessage, still, until } from '../runtime/waiting.js';
import { Baseline, survey } from './baseline.js';
import { keepLook } from './looks.js';
/** @import { Look } from './looks.js' */

/** @type {Watch | null} */
export let currentWatch = null;

class Watch {
  /** @param {number} lifeMs */
  constructor(lifeMs) {
    this.lifeMs = lifeMs;
    this.pending = new PendingWork();
    this.touchedAt = 0;
    this.opensTab = () => false;
    this.expiry = later(() => this.end(), lifeMs);
    this.before = new Baseline(survey([]));
  }

  /**
   * @param {Event} event one of those that a touch makes
   * @param {Element} hit
   */
  noteTouch(event, hit) {
    this.touchedAt = performance.now();
    if (event.type === 'click' && nearest(hit, (link) => link.matches('a[href][target="_blank" i]:not([download])'))) {
      this.opensTab = () => !event.defaultPrevented;
    }
  }

  end() {
    this.before.end();
    this.pending.stop();
    clearTimeout(this.expiry);
    if (currentWatch === this) currentWatch = null;
  }

  /**
   * Waits for the page to finish reacting, and tells whether it did.
   * @param {{quietMs: number, slideMs: number, ms: number}} times
   */
  async settle({ quietMs, slideMs, ms }) {
    const start = this.touchedAt || performance.now();
    if (this.touchedAt && window.parent === window && !nearest(activeElement(), isFrameElement)) {
      await until(() => wantsKeyboard(activeElement()) === isKeyboardUp(), slideMs);
      if (isKeyboardUp() || this.before.keyboardWasUp) await still(viewport, quietMs, slideMs);
    }
    if (this.touchedAt && this.opensTab()) await until(() => document.hidden, slideMs);
    this.touchedAt = 0;
    // A timer that the action set, such as a debounce, is likely to bring the real answer.
    await this.pending.finish(() => this.before.lastMutation, 12 * quietMs);
    const isMoving = () => endingAnimations().length || isInViewTransition();
    const isQuiet = () => performance.now() - Math.max(start, this.before.lastMutation) >= quietMs / 3 && !isMoving();
    for (const end = performance.now() + ms; await until(isQuiet, end - performance.now()); ) {
      const seen = this.before.lastMutation;
      await nextMessage(4 * quietMs);
      if (seen === this.before.lastMutation) return true;
      if (performance.now() > end) break;
    }
    return false;
  }
}

/** @param {{lifeMs: number}} args */
export function beginWatch({ lifeMs }) {
  currentWatch?.end();
  currentWatch = new Watch(lifeMs);
  return currentWatch.before.url;
}

/** Starts the watch again after a scroll of our own, so that what the scroll set off is not laid to the action. */
export function restartWatch() {
  if (currentWatch) beginWatch(currentWatch);
}

/**
 * The changes since beginWatch. It can be asked again, until the watch expires.
 * @param {{quietMs: number, slideMs: number, ms: number, look: Look}} args
 */
export async function watchedChanges(args) {
  const watch = currentWatch;
  if (!watch) throw new Refusal('its page has been left or reloaded', 'gone');
  const settled = await watch.settle(args);
  const { now, ...found } = watch.before.compare();
  keepLook(args.look, now);
  return { ...found, settled };
}
