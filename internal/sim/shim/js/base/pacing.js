// What takes time on iOS is put in order here by frames and tasks, so that a busy machine changes no outcome. A page's
// timer that is due after such a thing would have ended waits for it, however long the frames take. The thing in turn
// waits for the timers that are due before it.
import { afterTask, apply, nextFrame, startTimer, wrap } from "./natives.js";

// A tab that is not on screen draws no frames.
const LONGEST_FRAME_MS = 1000;
// A shorter timer only asks for the next task.
const SHORTEST_WAIT_MS = 4;
// The simulator never says that a touch is over to a document that has been left meanwhile.
const LONGEST_STOP_MS = 4000;

const now = performance.now.bind(performance);

/** What is under way, and when each would start to show on an idle machine. @type {Set<{due: number}>} */
const underWay = new Set();
/** The timers that were started meanwhile, until their time is up. @type {Set<{due: number}>} */
const counting = new Set();
/** The timers that have come due meanwhile, by id. @type {Map<unknown, {due: number, run: () => void}>} */
const waiting = new Map();
/** Whether a timer that is started now may have to wait. */
let mayWait = () => false;

/** Something may start later in the task in which a test passes. @param {() => boolean} test */
export function expectWhen(test) {
  mayWait = test;
}

/** Set while the clock stands still. Timers that are due later wait. @type {{at: number, due: number} | null} */
let stop = null;
let lostMs = 0;

/** The time that it would be if the simulator's own work took none. */
export function clock() {
  return stop ? stop.at : now() - lostMs;
}

/** Until the clock is started again, the timers that the page sets do not run. */
export function stopClock() {
  startClock();
  const mine = { at: clock(), due: clock() };
  stop = mine;
  underWay.add(mine);
  startTimer(() => stop === mine && startClock(), LONGEST_STOP_MS);
}

/** Lets timers run up to a time, though the clock is stopped. @param {number} due */
export function letTimersRun(due) {
  if (stop) stop.due = due;
  startTimer(releaseTimers);
}

export function startClock() {
  if (!stop) return;
  lostMs = now() - stop.at;
  underWay.delete(stop);
  stop = null;
  startTimer(releaseTimers);
}

/** @param {number} due */
function isOvertaking(due) {
  return [...underWay].some((thing) => thing.due < due);
}

/** @param {number} due */
function hasTimerBefore(due) {
  return [...counting, ...waiting.values()].some((timer) => timer.due < due);
}

/** Lets the timers go in their order, each in a task of its own. */
function releaseTimers() {
  const [first] = [...waiting].sort(([, a], [, b]) => a.due - b.due);
  if (!first || isOvertaking(first[1].due)) return;
  waiting.delete(first[0]);
  startTimer(releaseTimers);
  first[1].run();
}

/** @param {() => void} callback */
function atNextFrame(callback) {
  let called = false;
  const once = () => {
    if (called) return;
    called = true;
    callback();
  };
  nextFrame(once);
  startTimer(once, LONGEST_FRAME_MS);
}

/** Calls back once the page's own callbacks for the next frame have run. @param {() => void} callback */
export function afterFrame(callback) {
  atNextFrame(() => afterTask(callback));
}

/**
 * Runs a generator after a time and at least one whole frame, and goes on with it in each frame that follows.
 * @param {number} ms @param {Iterator<unknown>} steps
 * @param {() => void} [afterAsking] runs whenever the frame of a step has been asked for
 */
export function inFrames(ms, steps, afterAsking) {
  const thing = { due: clock() + ms };
  underWay.add(thing);
  const step = () => {
    let done = true;
    try {
      done = steps.next().done === true;
    } finally {
      if (done) end();
      else ask();
    }
  };
  const end = () =>
    startTimer(() => {
      underWay.delete(thing);
      releaseTimers();
    });
  const ask = (next = step) => {
    atNextFrame(next);
    afterAsking?.();
  };
  const firstStep = () => (hasTimerBefore(thing.due) ? ask(firstStep) : step());
  let awaited = 2;
  const start = () => --awaited === 0 && ask(firstStep);
  afterFrame(start);
  startTimer(start, ms);
}

wrap(window, "setTimeout", (_self, args, original) => {
  const [handler, ms, ...rest] = args;
  if (typeof handler !== "function" || !(ms >= SHORTEST_WAIT_MS) || !(underWay.size || mayWait())) return original(...args);
  const timer = { due: clock() + +ms, run: () => apply(handler, window, rest) };
  const id = original(() => (isOvertaking(timer.due) || waiting.size ? wait(id, timer) : timer.run()), ms);
  counting.add(timer);
  startTimer(() => counting.delete(timer), ms);
  return id;
});

for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (_self, args, original) => {
    waiting.delete(args[0]);
    original(...args);
  });
}

/** @param {unknown} id @param {{due: number, run: () => void}} timer */
function wait(id, timer) {
  waiting.set(id, timer);
  releaseTimers();
}
