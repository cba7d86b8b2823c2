// The timers that a page sets as it starts, by which it may yet draw a form or go elsewhere.

import { listenToTimers } from '../runtime/timers.js';

// A timer that goes on for longer or more often than this is a clock.
const longestMs = 3000;
const mostRounds = 5;

/** When each timer will have run. @type {Map<unknown, number>} */
const dueTimes = new Map();
/** How often each function has been set, with each delay. @type {Map<string, number>} */
const rounds = new Map();

let watching = false;

/**
 * @param {unknown} timer
 * @param {unknown[]} args those of setTimeout or setInterval
 * @param {boolean} repeats
 */
function noteTimer(timer, [handler, delay], repeats) {
  const ms = Math.max(Number(delay) || 0, 1);
  const allowed = Math.min(Math.floor(longestMs / ms), mostRounds);
  if (!allowed || rounds.size > 1000) return;
  const key = `${ms} ${String(handler).slice(0, 200)}`;
  const round = (rounds.get(key) ?? 0) + 1;
  rounds.set(key, round);
  if (round <= allowed) dueTimes.set(timer, performance.now() + ms * (repeats ? allowed : 1));
}

export function watchTimers() {
  if (watching) return;
  watching = true;
  listenToTimers((name, args, timer) => {
    if (name.startsWith('set')) noteTimer(timer, args, name === 'setInterval');
    else if (name.startsWith('clear')) dueTimes.delete(args[0]);
  });
}

export function awaitsTimers() {
  return [...dueTimes.values()].some((due) => due > performance.now());
}
