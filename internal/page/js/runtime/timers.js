// Hearing of the timers that the page sets. Ours, and the browser's own, use the functions that were kept before.

import { replace } from './presence.js';
import { nextFrame, pause, until } from './waiting.js';

/** @typedef {(name: string, args: any[], result: unknown) => void} TimerListener */

/** @type {Set<TimerListener>} */
const timerListeners = new Set();

/** A page may take its own reference to a function as it loads, so this is done at the start, and once. */
export function wrapTimers() {
  for (const name of ['setTimeout', 'setInterval', 'clearTimeout', 'clearInterval', 'requestAnimationFrame']) {
    /** @type {ProxyHandler<Function>['apply']} */
    const apply = (original, self, args) => {
      const result = Reflect.apply(original, self, args);
      for (const listener of timerListeners) listener(name, args, result);
      return result;
    };
    const original = Reflect.get(window, name);
    if (typeof original === 'function') replace(window, name, new Proxy(original, { apply }));
  }
}

/**
 * @param {TimerListener} listener
 * @returns {() => void} what stops it
 */
export function listenToTimers(listener) {
  timerListeners.add(listener);
  return () => void timerListeners.delete(listener);
}

/** The timers and frames that the page has asked for from now on, and still awaits. */
export class PendingWork {
  constructor() {
    /** When each will have run. @type {Map<unknown, number>} */
    this.dueTimes = new Map();
    this.wantsFrame = false;
    this.stop = listenToTimers((name, [first, delay], timer) => {
      if (name === 'requestAnimationFrame') this.wantsFrame = true;
      else if (name.startsWith('set')) this.dueTimes.set(timer, performance.now() + (Number(delay) || 0));
      else this.dueTimes.delete(first);
    });
  }

  /**
   * Waits for that work, and for what it asks for in turn, unless it is due later than `ms` from now.
   * @param {() => unknown} enough ends the wait early
   * @param {number} ms
   */
  async finish(enough, ms) {
    const end = performance.now() + ms;
    // A page that draws for ever asks for a frame in each.
    for (let frames = 3; !enough() && performance.now() < end; ) {
      const due = [...this.dueTimes].filter(([, time]) => time <= end);
      if (due.length) {
        await until(() => enough() || due.every(([timer, time]) => !this.dueTimes.has(timer) || time <= performance.now()), ms);
        // Timers run in order, so after one of ours those that were due have run.
        await pause(1);
        for (const [timer] of due) this.dueTimes.delete(timer);
      } else if (this.wantsFrame && frames-- > 0) {
        this.wantsFrame = false;
        await nextFrame(end - performance.now());
      } else return;
    }
  }
}
