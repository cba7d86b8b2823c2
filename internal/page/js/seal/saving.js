// The timers by which a page saves what was typed: one that it sets after a key, or one that comes round.

import { listen } from '../runtime/presence.js';
import { listenToTimers } from '../runtime/timers.js';
import { pause, until } from '../runtime/waiting.js';

// A page that saves later than this is not waited for.
const longestMs = 5000;
// A framework may set its timer a few frames after the key.
const answerMs = 300;

let lastInput = -Infinity;
/** @type {Map<unknown, {set: number, ms: number, repeats: boolean}>} */
const timers = new Map();

export function followSaving() {
  listen('input', () => (lastInput = performance.now()));
  listenToTimers((name, [first, delay], timer) => {
    const now = performance.now();
    const repeats = name === 'setInterval';
    if (name.startsWith('clear')) timers.delete(first);
    else if (delay <= longestMs && (repeats || now < lastInput + answerMs)) timers.set(timer, { set: now, ms: Math.max(delay, 1), repeats });
  });
}

/** When each of those timers will have run since the last key. */
function savedBy() {
  let latest = 0;
  for (const [timer, { set, ms, repeats }] of timers) {
    const rounds = repeats ? Math.ceil((lastInput - set) / ms) : 1;
    const due = set + rounds * ms;
    latest = Math.max(latest, due);
    if (!repeats && due < performance.now()) timers.delete(timer);
  }
  return latest;
}

/** Waits until the page has had its chance to save the last key. With nothing to wait for it gives no promise. */
export function awaitSaving() {
  const isSaved = () => savedBy() < performance.now();
  // Timers run in order, so after one of ours those that were due have run.
  return isSaved() ? undefined : until(isSaved, longestMs + answerMs).then(() => pause(50));
}
