// Watching a frame across an action, until it has finished reacting.

import { wantsKeyboard } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { isKeyboardUp } from '../dom/geometry.js';
import { endingAnimations, isInViewTransition } from '../dom/motion.js';
import { activeElement, nearest } from '../dom/tree.js';
import { Tracker } from '../runtime/pending.js';
import { Refusal } from '../runtime/refusal.js';
import { settle } from '../runtime/settle.js';
import { later, nextFrame, until } from '../runtime/waiting.js';
import { Baseline, survey } from './baseline.js';
import { keepLook } from './looks.js';
/** @import { Look } from './looks.js' */

/** @type {Watch | null} */
export let currentWatch = null;

class Watch {
  /** @param {number} lifeMs */
  constructor(lifeMs) {
    this.lifeMs = lifeMs;
    this.pending = new Tracker(() => 1);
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
  async finish({ quietMs, slideMs, ms }) {
    const start = this.touchedAt || performance.now();
    if (this.touchedAt && window.parent === window && !nearest(activeElement(), isFrameElement)) {
      await until(() => wantsKeyboard(activeElement()) === isKeyboardUp(), slideMs);
      if (isKeyboardUp() || this.before.keyboardWasUp) await settle({ quietMs, ms: slideMs });
    }
    if (this.touchedAt && this.opensTab()) await until(() => document.hidden, slideMs);
    this.touchedAt = 0;
    await this.awaitPending(12 * quietMs);
    const busy = () => endingAnimations().length || isInViewTransition();
    const since = Math.max(start, this.before.lastMutation);
    // A diff reads the DOM, which needs no frame.
    return settle({ read: () => this.before.lastMutation, busy, quietMs: quietMs / 3, ms, since, frames: 0 });
  }

  /**
   * Until the page changes, a timer that the action set, such as a debounce, is likely to bring the real answer.
   * @param {number} ms leaves out what is due later
   */
  async awaitPending(ms) {
    const { pending, before } = this;
    const end = performance.now() + ms;
    const isOver = () => before.lastMutation || !pending.isBusy(end);
    // A page that draws for ever asks for a frame in each.
    for (let frames = 3; await until(isOver, end + ms - performance.now()); frames--) {
      if (before.lastMutation || !pending.wantsFrame || !frames) return;
      pending.wantsFrame = false;
      await nextFrame(end - performance.now());
    }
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
  const settled = await watch.finish(args);
  const { now, ...found } = watch.before.compare();
  keepLook(args.look, now);
  return { ...found, settled };
}
