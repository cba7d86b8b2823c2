// Whether a tap has made something clickable appear, in which case iOS leaves it at hovering. This follows
// WebCore/page/cocoa/ContentChangeObserver.cpp, but compares what shows before and after.
import { afterTask, native, startTimer, styleOf, wrap } from "../base/natives.js";
import { elementsIn, isTransparent, layoutBox, matches, rootElement, upFrom } from "../base/tree.js";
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
  /** @param {Element} element */
  const hides = (element) => known.get(element) ?? known.set(element, hidesContent(element)).get(element);
  /** @param {Element} element */
  const shows = (element) => {
    if (!isRendered(element, { checkVisibilityCSS: true }) || isTransparent(element)) return false;
    const { x, y } = layoutBox(element);
    return x.end - x.start > 1 && y.end - y.start > 1 && ![...upFrom(element)].some(hides);
  };
  const isClickable = (/** @type {Element} */ element) => element instanceof HTMLIFrameElement || takesClicks(element);
  return new Set(elementsIn(document).filter((element) => !except?.has(element) && isClickable(element) && shows(element)));
}

/** The short timers that the page has set in answer to the touch or the mouse. @type {Map<number, Promise<void>>} */
const timers = new Map();
/** @type {Map<number, () => void>} */
const endings = new Map();
let answering = 0;

/** Has the watch wait for the timers that the page sets in this task. */
export function observeTimers() {
  answering++;
  afterTask(() => answering--);
}

export function forgetTimers() {
  timers.clear();
  endings.clear();
}

wrap(window, "setTimeout", (_self, args, original) => {
  const id = original(...args);
  if (answering === 0 || args[1] > LONGEST_TIMER_MS) return id;
  // Timers of one delay fire in the order in which they were set.
  timers.set(id, new Promise((end) => endings.set(id, end) && startTimer(end, args[1])));
  return id;
});

wrap(window, "clearTimeout", (_self, args, original) => {
  endings.get(args[0])?.();
  return original(...args);
});

/** The running transitions of some properties. @param {string[]} properties @returns {(Animation & {effect: KeyframeEffect})[]} */
function transitionsOf(properties) {
  const isOne = (/** @type {any} */ animation) => properties.includes(animation.transitionProperty) && animation.effect?.target;
  return animationsOf(document).filter(isOne);
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((end) => startTimer(end, ms));
}

/** What has appeared with no transition. WebKitGTK starts one as the finger lands, and iOS only now. @param {Set<Element>} before */
export function revealedAtOnce(before) {
  const fading = transitionsOf(["opacity", "visibility", "left", "max-height", "height"]).map(({ effect }) => effect.target);
  return [...clickablesShown(before)].filter((element) => ![...upFrom(element)].some((box) => fading.includes(box)));
}

/** What has appeared once the watch, and the timers and transitions that extend it, are over. @param {Set<Element>} before */
export async function revealedSoon(before) {
  /** @param {Element | null} box */
  const holdsNews = (box) => box && [box, ...box.querySelectorAll("*")].some((inner) => !before.has(inner) && takesClicks(inner));
  const transitions = transitionsOf(["opacity", "left"])
    .filter(({ effect }) => Number(effect.getComputedTiming().endTime) <= LONGEST_TRANSITION_MS && holdsNews(effect.target))
    .map(({ finished }) => finished);
  await Promise.allSettled([pause(WATCH_MS), ...transitions, ...timers.values()]);
  // A framework draws what a timer has changed in the next task.
  await new Promise((end) => afterTask(() => end(undefined)));
  return [...clickablesShown(before)];
}
