// The work that a page has put off: its timers, the frames that it asks for, and its requests.
// Our own timers, and the browser's, use the functions that were kept before.

import { replace } from './presence.js';
import { later } from './waiting.js';

/**
 * A timer that the page has just set. `link` is 1 if an event's handler set it, one more for each timer in a chain
 * from there, and otherwise 0.
 * @typedef {{ms: number, handler: unknown, repeats: boolean, link: number}} Timer
 */

/**
 * How many runs of a timer are worth waiting for. With Infinity it is followed until the page clears it.
 * @typedef {(timer: Timer) => number} Policy
 */

/** This bounds the cost of a page that sets a timer for each of its rows. */
const mostTimers = 1000;

/** @type {Set<Tracker>} */
const trackers = new Set();
/** A page that hardens its built-ins takes the kept ones away, and a tracker's own timer then comes by here too. */
let isTelling = false;

/**
 * @param {object} owner
 * @param {string} name
 * @param {(tracker: Tracker, args: any[], result: unknown) => void} tell
 */
function overhear(owner, name, tell) {
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (original, self, args) => {
    const result = Reflect.apply(original, self, args);
    if (isTelling) return result;
    isTelling = true;
    try {
      for (const tracker of trackers) tell(tracker, args, result);
    } finally {
      isTelling = false;
    }
    return result;
  };
  const original = Reflect.get(owner, name);
  if (typeof original === 'function') replace(owner, name, new Proxy(original, { apply }));
}

/** A page may take its own reference to a function as it loads, so this is done at the start, and once. */
export function wrapTimers() {
  overhear(window, 'setTimeout', (tracker, args, id) => tracker.noteTimer(id, args, false));
  overhear(window, 'setInterval', (tracker, args, id) => tracker.noteTimer(id, args, true));
  overhear(window, 'clearTimeout', (tracker, [id]) => tracker.forgetTimer(id));
  overhear(window, 'clearInterval', (tracker, [id]) => tracker.forgetTimer(id));
  overhear(window, 'requestAnimationFrame', (tracker) => (tracker.wantsFrame = true));
}

/** Follows what the page puts off from now on, until it is stopped. */
export class Tracker {
  /** @param {Policy} policy */
  constructor(policy) {
    this.policy = policy;
    /** @type {Map<unknown, {set: number, ms: number, due: number, link: number, ours?: number}>} */
    this.timers = new Map();
    /** @type {Set<object>} */
    this.requests = new Set();
    this.wantsFrame = false;
    trackers.add(this);
  }

  stop() {
    trackers.delete(this);
    for (const id of this.timers.keys()) this.forgetTimer(id);
  }

  /** Whether a request is unanswered, or a timer has yet to run. @param {number} [dueBy] leaves out later timers */
  isBusy(dueBy = Infinity) {
    return this.requests.size > 0 || [...this.timers.values()].some(({ due }) => due <= dueBy);
  }

  /** The link that a timer would be if the page set it now. */
  nextLink() {
    // The timer that is running is the one that is due and not yet forgotten. The clock is rounded to a millisecond.
    const now = performance.now() + 1;
    if (window.event) return 1;
    for (const { due, link } of this.timers.values()) if (link && due <= now) return link + 1;
    return 0;
  }

  /**
   * @param {unknown} id
   * @param {unknown[]} args those of setTimeout or setInterval
   * @param {boolean} repeats
   */
  noteTimer(id, [handler, delay], repeats) {
    if (this.timers.size >= mostTimers) return;
    const timer = { ms: Math.max(Number(delay) || 0, 0), handler, repeats, link: this.nextLink() };
    const runs = this.policy(timer);
    if (!runs) return;
    // Timers run in order, so ours ends just after the page's. Wrapping its handler would put us in the page's stack traces.
    const lasts = runs === Infinity ? runs : runs * timer.ms;
    const ours = lasts === Infinity ? undefined : later(() => this.timers.delete(id), lasts);
    const set = performance.now();
    this.timers.set(id, { set, ms: timer.ms, due: set + lasts, link: timer.link, ours });
  }

  /** @param {unknown} id */
  forgetTimer(id) {
    clearTimeout(this.timers.get(id)?.ours);
    this.timers.delete(id);
  }
}

// These are times that pages take by their own clock, whatever the device.
const longestStartMs = 3000;
const mostStartRounds = 5;

/** The timers that a page sets as it starts, by which it may yet draw a form or go elsewhere. @type {Tracker | undefined} */
let start;

export function trackStart() {
  /** How often each function has been set, with each delay. @type {Map<string, number>} */
  const rounds = new Map();
  start ??= new Tracker(({ ms, handler, repeats }) => {
    const allowed = Math.min(Math.floor(longestStartMs / ms), mostStartRounds);
    if (!allowed || rounds.size > mostTimers) return 0;
    const key = `${ms} ${String(handler).slice(0, 200)}`;
    const round = (rounds.get(key) ?? 0) + 1;
    rounds.set(key, round);
    if (round > allowed) return 0;
    return repeats ? allowed : 1;
  });
}

export function isStarting() {
  return Boolean(start?.isBusy());
}
