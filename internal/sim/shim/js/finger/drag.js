// A drag scrolls what is under the finger. What one scroller cannot take goes to the next, and at last to the top page.
import { frameElementOf, post, topics } from "../base/frames.js";
import { abs, addListener, afterTask, isTop, listen, native, parentWindow, styleOf, tell, wrap } from "../base/natives.js";
import { isLocked, rootElement, upFrom, viewportOverflowSource } from "../base/tree.js";
import { followSwipe } from "../view/bars.js";
import { byPanning } from "../view/scrolling.js";
import { AXES, layoutStart, showFrom, visibleStart } from "../view/state.js";
import { allowsTouchAction, cancelPointer, touchedElement } from "./pointer.js";

/** @type {{target: Element, x: number, y: number, blocked: boolean, scrolling: boolean} | null} */
let drag = null;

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

/** @param {Point} delta */
function scrollFrame(delta) {
  const was = layoutStart();
  scrollViewBy(window, { left: isLocked("x") ? 0 : delta.x, top: isLocked("y") ? 0 : delta.y, behavior: "instant" });
  const now = layoutStart();
  post(parentWindow, "drag", { x: delta.x - (now.x - was.x), y: delta.y - (now.y - was.y) });
}

/** @param {Point} delta */
function scrollTopPage(delta) {
  const [x, y] = AXES.map((axis) => (isLocked(axis) ? byPanning(axis, visibleStart(axis) + delta[axis]) : visibleStart(axis) + delta[axis]));
  showFrom({ x, y });
  if (!isLocked("y") || delta.y < 0) followSwipe(delta.y);
}

/** @param {Element | undefined} touched @param {Point} delta */
function scrollFrom(touched, delta) {
  const viewport = [rootElement(), viewportOverflowSource()];
  for (const element of upFrom(touched)) {
    if (!viewport.includes(element)) delta = scrollElement(element, delta);
    if (styleOf(element).position === "fixed") break;
  }
  (isTop ? scrollTopPage : scrollFrame)(delta);
}

topics.drag = (delta, source) => scrollFrom(frameElementOf(source), delta);

/** @type {Event | null} */
let lastMove = null;

/** @param {TouchEvent} event */
function onTouchMove(event) {
  const finger = drag;
  if (!finger || !event.isTrusted || event === lastMove) return;
  lastMove = event;
  // The screen is the one thing that does not move under the finger.
  const { screenX, screenY } = event.changedTouches[0];
  const delta = { x: finger.x - screenX, y: finger.y - screenY };
  [finger.x, finger.y] = [screenX, screenY];
  afterTask(() => {
    if (!finger.scrolling) {
      const panning = abs(delta.x) > abs(delta.y) ? /manipulation|pan-(x|left|right)/ : /manipulation|pan-(y|up|down)/;
      finger.blocked ||= event.defaultPrevented || !allowsTouchAction(finger.target, panning);
      if (finger.blocked) return;
      finger.scrolling = true;
      cancelPointer(finger.target);
    }
    scrollFrom(finger.target, delta);
  });
}

listen("touchstart", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted) return;
  const { screenX, screenY } = event.changedTouches[0];
  const target = touchedElement(event);
  drag = target && event.touches.length === 1 ? { target, x: screenX, y: screenY, blocked: false, scrolling: false } : null;
  // A touch stays with its target even when a list recycles it, and its events then reach no window.
  if (drag) addListener(target, "touchmove", onTouchMove, { capture: true, passive: true });
});
listen("touchmove", onTouchMove);

wrap(Event.prototype, "preventDefault", (event, _args, original) => {
  original();
  if (!event.isTrusted || !event.defaultPrevented) return;
  if (!/^touch(start|end)$/.test(event.type) && !(event.type === "touchmove" && event.touches.length > 1)) return;
  if (drag) drag.blocked = true;
  tell({ kind: "prevented" });
});
