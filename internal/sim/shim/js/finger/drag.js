// A drag scrolls what is under the finger. What one scroller cannot take goes to the next, and at last to the top page.
import { frameElementOf, post, topics } from "../base/frames.js";
import { abs, addListener, afterTask, hooks, isTop, listen, native, parentWindow, round, styleOf, tell, wrap } from "../base/natives.js";
import { isLocked, rootElement, upFrom, viewportOverflowSource } from "../base/tree.js";
import { layoutStart } from "../view/state.js";
import { catchPage, scrollTopPage, springBack } from "./elastic.js";
import { glide, stopGliding } from "./momentum.js";
import { allowsTouchAction, cancelPointer, touchedElement } from "./pointer.js";
/** @import { Sample } from "./momentum.js" */

/**
 * `axes` has a 1 for each axis that may scroll, once scrolling has begun. `scroller` is what has last moved, if not the page.
 * @type {{target: Element, path: Sample[], blocked: boolean, axes?: Point, scroller?: Element} | null}
 */
let drag = null;

const PANNING = { x: /manipulation|pan-(x|left|right)/, y: /manipulation|pan-(y|up|down)/ };

const scrollElementBy = native(Element.prototype, "scrollBy");
const scrollViewBy = native(window, "scrollBy");

/** Scrolls one element, and returns what is left for those around it. @param {Element} element @param {Point} delta */
function scrollElement(element, { x, y }) {
  const style = styleOf(element);
  const takesX = /auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth;
  const takesY = /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight;
  if (!takesX && !takesY) return { x, y };
  const { scrollLeft, scrollTop } = element;
  scrollElementBy(element, { left: takesX ? x : 0, top: takesY ? y : 0, behavior: "instant" });
  return {
    x: takesX && style.overscrollBehaviorX !== "auto" ? 0 : x - (element.scrollLeft - scrollLeft),
    y: takesY && style.overscrollBehaviorY !== "auto" ? 0 : y - (element.scrollTop - scrollTop),
  };
}

/** Reports whether there may be room to go on. @param {Point} delta @param {boolean} byFinger */
function scrollPage(delta, byFinger) {
  if (isTop) return scrollTopPage(delta, byFinger);
  const was = layoutStart();
  scrollViewBy(window, { left: isLocked("x") ? 0 : delta.x, top: isLocked("y") ? 0 : delta.y, behavior: "instant" });
  const now = layoutStart();
  post(parentWindow, "drag", { x: delta.x - (now.x - was.x), y: delta.y - (now.y - was.y), byFinger });
  return true;
}

/** Gives the innermost element that has moved. @param {Element | undefined} touched @param {Point} delta @param {boolean} byFinger */
function scrollFrom(touched, delta, byFinger) {
  const viewport = [rootElement(), viewportOverflowSource()];
  /** @type {Element | undefined} */
  let moved;
  for (const element of upFrom(touched)) {
    const left = viewport.includes(element) ? delta : scrollElement(element, delta);
    if (left.x !== delta.x || left.y !== delta.y) moved ??= element;
    delta = left;
    if (styleOf(element).position === "fixed") break;
  }
  // A scroller keeps the fractions of a pixel that it cannot show.
  if (!moved || abs(delta.x) >= 1 || abs(delta.y) >= 1) scrollPage(delta, byFinger);
  return moved;
}

/** Lets go of the top page, and reports whether that springs back. */
function letGo() {
  if (!isTop) post(parentWindow, "letGo", null);
  return isTop && springBack();
}

topics.drag = ({ x, y, byFinger }, source) => scrollFrom(frameElementOf(source), { x, y }, byFinger);
topics.letGo = letGo;

/** A finger that came down past the page's end is on the scroll view alone. @param {number} x @param {number} y */
function dragPage(x, y) {
  catchPage();
  stopGliding();
  scrollTopPage({ x, y }, true);
}

Object.assign(hooks, { dragPage, letGo });

/** The screen is the one thing that does not move under the finger. @param {TouchEvent} event @returns {Sample} */
function sampleOf({ changedTouches, timeStamp }) {
  // A page scrolls by whole pixels, and would lose a fraction at every move.
  return { x: round(changedTouches[0].screenX), y: round(changedTouches[0].screenY), time: timeStamp };
}

/** @type {Event | null} */
let lastMove = null;

/** @param {TouchEvent} event */
function onTouchMove(event) {
  const finger = drag;
  if (!finger || !event.isTrusted || event === lastMove) return;
  lastMove = event;
  const [from, to] = [finger.path[finger.path.length - 1], sampleOf(event)];
  finger.path.push(to);
  const delta = { x: from.x - to.x, y: from.y - to.y };
  afterTask(() => {
    if (!finger.axes) {
      const axes = { x: +allowsTouchAction(finger.target, PANNING.x), y: +allowsTouchAction(finger.target, PANNING.y) };
      finger.blocked ||= event.defaultPrevented || !axes[abs(delta.x) > abs(delta.y) ? "x" : "y"];
      if (finger.blocked) return;
      finger.axes = axes;
      cancelPointer(finger.target);
    }
    finger.scroller = scrollFrom(finger.target, { x: delta.x * finger.axes.x, y: delta.y * finger.axes.y }, true);
  });
}

/** @param {TouchEvent} event */
function onTouchEnd(event) {
  const finger = drag;
  if (!event.isTrusted) return;
  drag = null;
  afterTask(() => {
    if (letGo() || !finger?.axes) return;
    const { axes, scroller } = finger;
    // WebKit has taken such a scroller to its next snap point already.
    if (styleOf(scroller ?? rootElement()).scrollSnapType !== "none") return;
    // Momentum stays with what was moving, and does not pass to the scroller around it.
    glide(finger.path, event.timeStamp, ({ x, y }) => {
      const delta = { x: x * axes.x, y: y * axes.y };
      if (!scroller) return scrollPage(delta, false);
      const left = scrollElement(scroller, delta);
      return left.x !== delta.x || left.y !== delta.y;
    });
  });
}

listen("touchstart", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted) return;
  catchPage();
  // A touch that stops a flick is no tap: see LayoutTests/fast/scrolling/ios/click-events-during-momentum-scroll-in-main-frame.html.
  if (stopGliding()) tell({ kind: "prevented" });
  const target = touchedElement(event);
  drag = target && event.touches.length === 1 ? { target, path: [sampleOf(event)], blocked: false } : null;
  if (!drag) return;
  // A touch stays with its target even when a list recycles it, and its events then reach no window.
  addListener(target, "touchmove", onTouchMove, { capture: true, passive: true });
  addListener(target, "touchend", onDetachedEnd, { capture: true, passive: true, once: true });
});
listen("touchmove", onTouchMove);
listen("touchend touchcancel", onTouchEnd);

/** @param {TouchEvent} event */
function onDetachedEnd(event) {
  if (drag) onTouchEnd(event);
}

wrap(Event.prototype, "preventDefault", (event, _args, original) => {
  original();
  if (!event.isTrusted || !event.defaultPrevented) return;
  if (!/^touch(start|end)$/.test(event.type) && !(event.type === "touchmove" && event.touches.length > 1)) return;
  if (drag) drag.blocked = true;
  tell({ kind: "prevented" });
});
