// The timers by which a page saves what was typed: one that it sets after a key, or one that comes round.

import { Tracker } from '../runtime/pending.js';
import { listen } from '../runtime/presence.js';
import { pause, until } from '../runtime/waiting.js';

// A page that saves later than this is not waited for.
const longestMs = 5000;
// A framework may set its timer a few frames after the key.
const answerMs = 300;

let lastInput = -Infinity;
/** @type {Tracker | undefined} */
let tracker;

export function followSaving() {
  listen('input', () => (lastInput = performance.now()));
  tracker = new Tracker(({ ms, repeats }) => {
    if (ms > longestMs) return 0;
    return repeats ? Infinity : Number(performance.now() < lastInput + answerMs);
  });
}

/** When each of those timers will have run since the last key. */
function savedBy() {
  let latest = 0;
  for (const { set, ms, due } of tracker?.timers.values() ?? []) {
    const period = Math.max(ms, 1);
    const nextRound = set + Math.ceil((lastInput - set) / period) * period;
    latest = Math.max(latest, due === Infinity ? nextRound : due);
  }
  return latest;
}

/** Waits until the page has had its chance to save the last key. With nothing to wait for it gives no promise. */
export function awaitSaving() {
  const isSaved = () => savedBy() < performance.now();
  // Timers run in order, so after one of ours those that were due have run.
  return isSaved() ? undefined : until(isSaved, longestMs + answerMs).then(() => pause(50));
}
