// Whether a tap has made something clickable appear, in which case iOS leaves it at hovering. This follows
// WebCore/page/cocoa/ContentChangeObserver.cpp, but compares what shows before and after.
import { afterTask, apply, native, startTimer, styleOf, wrap } from "../base/natives.js";
import { afterFrame, clock, letTimersRun } from "../base/pacing.js";
import { above, elementsIn, isClear, layoutBox, matches, rootElement, upFrom } from "../base/tree.js";
import { endInteraction } from "../keyboard/interaction.js";
import { creditTask, isTapsDoing } from "./causes.js";
import { takesClicks } from "./responding.js";

const WATCH_MS = 32;
const LONGEST_TIMER_MS = 400;
const LONGEST_TRANSITION_MS = 300;
const OFF_SCREEN = -999;

const isRendered = native(Element.prototype, "checkVisibility");
const animationsOf = native(Document.prototype, "getAnimations");

/** Whether a box hides all that is in it, by having no size or by being pushed off the page. @param {Element} element */
function hidesContent(element) {
  const { x, y } = layoutBox(element);
  const [width, height] = [x.end - x.start, y.end - y.start];
  if (width > 1 && height > 1 && x.end > 0 && y.end > 0) return false;
  const style = styleOf(element);
  if (element === rootElement() || style.display === "contents") return false;
  if (width <= 1 || height <= 1) return style.overflow !== "visible" && !matches(element, "body");
  const [left, top] = [parseFloat(style.left), parseFloat(style.top)];
  return left <= OFF_SCREEN || -left >= width || -top >= height;
}

/** The clickable elements that show. @param {Set<Element>} [except] are not looked at */
export function clickablesShown(except) {
  /** @type {Map<Element, boolean>} */
  const known = new Map();
  /** @param {Element | null} box @returns {boolean} */
  const isHidden = (box) => {
    if (!box) return false;
    if (!known.has(box)) known.set(box, isHidden(above(box)) || isClear(box) || hidesContent(box));
    return known.get(box) === true;
  };
  /** @param {Element} element */
  const shows = (element) => {
    if (!isRendered(element, { checkVisibilityCSS: true }) || isHidden(element)) return false;
    const { x, y } = layoutBox(element);
    return x.end - x.start > 1 && y.end - y.start > 1;
  };
  const isClickable = (/** @type {Element} */ element) => element instanceof HTMLIFrameElement || takesClicks(element);
  return new Set(elementsIn(document).filter((element) => !except?.has(element) && isClickable(element) && shows(element)));
}

/**
 * The short timers that the page has set in answer to the touch or the mouse.
 * @type {Map<number, {due: number, over: Promise<unknown>, end: () => void}>}
 */
const timers = new Map();
/** Set during a task whose timers are observed. @type {object | null} */
let answering = null;
/** While one of those timers runs, how much of the watch would be left on an idle machine. */
let watchLeft = -1;

/** Has the watch wait for the timers that the page sets in this task. */
export function observeTimers() {
  const task = {};
  answering = task;
  afterTask(() => answering === task && stopObservingTimers());
  creditTask();
}

/** On a busy machine the next event can come before the task that would say this. */
export function stopObservingTimers() {
  answering = null;
}

/** Has it wait only for those that are due within the watch. */
export function observeShortTimers() {
  watchLeft = WATCH_MS;
  afterTask(() => (watchLeft = -1));
  creditTask();
}

export function forgetTimers() {
  timers.clear();
}

wrap(window, "setTimeout", (_self, args, original) => {
  const [handler, delay, ...rest] = args;
  if (typeof handler !== "function" || (!answering && watchLeft < 0)) return original(...args);
  const ms = Number(delay) || 0;
  const isNested = !answering;
  if (ms > (isNested ? watchLeft : LONGEST_TIMER_MS)) return original(...args);
  const left = (isNested ? watchLeft : WATCH_MS) - Math.max(ms, 1);
  let end = () => {};
  const over = new Promise((resolve) => (end = () => resolve(undefined)));
  const run = () => {
    endInteraction();
    watchLeft = left;
    creditTask();
    try {
      apply(handler, window, rest);
    } finally {
      watchLeft = -1;
      end();
    }
  };
  const id = original(run, ms);
  timers.set(id, { due: clock() + ms, over, end });
  return id;
});

for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (_self, args, original) => {
    timers.get(args[0])?.end();
    return original(...args);
  });
}

/** @param {Set<Element>} before */
function revealedSince(before) {
  return [...clickablesShown(before)].filter(isTapsDoing);
}

/** @typedef {CSSTransition & {effect: KeyframeEffect}} Transition */

/** Those that are running. Ask before any slow work, during which one may end. @returns {Transition[]} */
export function transitions() {
  return animationsOf(document).filter((/** @type {any} */ animation) => animation.transitionProperty && animation.effect?.target);
}

/**
 * What has appeared with no transition. WebKitGTK starts one as the finger lands, and iOS only now.
 * @param {Set<Element>} before @param {Transition[]} running
 */
export function revealedAtOnce(before, running) {
  const fading = running
    .filter(({ transitionProperty }) => ["opacity", "visibility", "left", "max-height", "height"].includes(transitionProperty))
    .map(({ effect }) => effect.target);
  return revealedSince(before).filter((element) => ![...upFrom(element)].some((box) => fading.includes(box)));
}

/** @param {Transition} transition */
function lengthOf({ effect }) {
  return Number(effect.getComputedTiming().endTime);
}

/**
 * What has appeared once the watch, and the timers and transitions that extend it, are over.
 * @param {Set<Element>} before @param {Transition[]} running
 */
export async function revealedSoon(before, running) {
  /** @param {Element | null} box */
  const holdsNews = (box) => box && [box, ...box.querySelectorAll("*")].some((inner) => !before.has(inner) && takesClicks(inner));
  const watched = running
    .filter(({ transitionProperty }) => ["opacity", "left"].includes(transitionProperty))
    .filter((transition) => lengthOf(transition) <= LONGEST_TRANSITION_MS && holdsNews(transition.effect.target));
  const watchMs = Math.max(WATCH_MS, ...watched.map(lengthOf));
  letTimersRun(Math.max(clock() + watchMs, ...[...timers.values()].map(({ due }) => due)));
  await Promise.allSettled([new Promise((end) => startTimer(end, WATCH_MS)), ...watched.map(({ finished }) => finished)]);
  // This also reaches the timers that these set.
  for (const { over } of timers.values()) await over;
  // A transition's last style comes with a frame. A framework draws what a timer has changed in the next task.
  await new Promise((end) => (watched.length ? afterFrame : afterTask)(() => end(undefined)));
  return revealedSince(before);
}
