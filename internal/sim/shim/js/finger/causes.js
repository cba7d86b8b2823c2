// Which changes are a tap's doing. iOS watches a page for a tenth of a second. A touch takes far longer on a busy machine,
// and what a page shows by itself meanwhile, such as a dialog that is fading in, must not hold back the click.
import { afterTask, native } from "../base/natives.js";
import { bodyElement, rootElement, upFrom } from "../base/tree.js";

const observe = native(MutationObserver.prototype, "observe");
const animationsOf = native(Document.prototype, "getAnimations");

/** What has changed during the touch, and whether in answer to it. @type {Map<Node, boolean> | null} */
let changed = null;
/** Those that were under way before the touch. @type {Animation[]} */
let earlierAnimations = [];
let answers = 0;
let isWatching = false;

const isAnswering = () => answers > 0 || isWatching;

/** @param {Node} node */
function note(node) {
  // Pages keep flags and custom properties on these two, which says nothing of what is inside.
  if (isAnswering() || (node !== rootElement() && node !== bodyElement())) changed?.set(node, changed.get(node) || isAnswering());
}

const observer = new MutationObserver((records) => {
  for (const { type, target, addedNodes } of records) {
    if (type === "attributes") note(target);
    else addedNodes.forEach(note);
  }
});

/** One that :hover has just asked for has no start yet, and one that never ends shows nothing new. @param {Animation} animation */
function isUnderWay({ startTime, playState, effect }) {
  return startTime !== null && playState === "running" && effect?.getComputedTiming().endTime !== Infinity;
}

export function followChanges() {
  changed = new Map();
  isWatching = false;
  earlierAnimations = animationsOf(document).filter(isUnderWay);
  observe(observer, document, { subtree: true, childList: true, attributes: true });
}

export function stopFollowingChanges() {
  changed = null;
  earlierAnimations = [];
  observer.disconnect();
}

/** What changes in this task answers the touch. */
export function creditTask() {
  answers++;
  afterTask(() => answers--);
}

/** So does all that changes from the mouse's move on. */
export function creditWatch() {
  isWatching = true;
}

/** Something that showed already may become clickable, as when a page hydrates. @param {unknown} target */
export function noteListener(target) {
  if (changed && !isAnswering() && target instanceof Element) note(target);
}

/** The nearest change around an element decides. With none, :hover has shown it. @param {Element} element */
export function isTapsDoing(element) {
  const animated = earlierAnimations.filter((one) => one.playState !== "idle").map((one) => /** @type {any} */ (one.effect)?.target);
  const nearest = [...upFrom(element)].find((box) => changed?.has(box) || animated.includes(box));
  return !nearest || changed?.get(nearest) === true;
}
