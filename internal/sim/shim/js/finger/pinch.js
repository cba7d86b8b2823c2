// Two fingers zoom the top page, unless the page that they touch takes them for itself.
import { afterTask, defineProperty, dispatch, hooks, hypot, listen, tell } from "../base/natives.js";
import { pinchLimits, placeAt, zoomAround } from "../view/fitting.js";
import { clamp } from "../view/model.js";
import { view } from "../view/state.js";
import { allowsTouchAction, cancelPointer, touchedElement } from "./pointer.js";

class GestureEvent extends UIEvent {
  scale = 1;
  rotation = 0;
}
defineProperty(window, "GestureEvent", { value: GestureEvent, configurable: true, writable: true });

/** @type {{target: Element, span: number, scale: number, isTaken?: boolean} | null} */
let pinch = null;

/** @param {TouchList} touches */
function spanOf(touches) {
  return hypot(touches[0].screenX - touches[1].screenX, touches[0].screenY - touches[1].screenY);
}

/** @param {string} type @param {NonNullable<typeof pinch>} gesture */
function announce(type, gesture) {
  const event = new GestureEvent(type, { bubbles: true, cancelable: true, composed: true });
  event.scale = gesture.scale;
  if (!dispatch(gesture.target, event)) leaveToPage(gesture);
}

/** @param {NonNullable<typeof pinch>} gesture */
function leaveToPage(gesture) {
  gesture.isTaken = true;
  tell({ kind: "prevented" });
}

listen("touchstart touchmove touchend", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted) return;
  const target = touchedElement(event);
  afterTask(() => {
    if (pinch && event.defaultPrevented) pinch.isTaken = true;
    if (pinch && !pinch.isTaken && event.type === "touchmove") cancelPointer(pinch.target);
  });
  if (event.touches.length < 2) {
    if (pinch) announce("gestureend", pinch);
    pinch = null;
  } else if (pinch) {
    pinch.scale = spanOf(event.touches) / pinch.span;
    defineProperty(event, "scale", { value: pinch.scale });
    announce("gesturechange", pinch);
  } else if (target) {
    pinch = { target, span: spanOf(event.touches), scale: 1 };
    if (!allowsTouchAction(target, /manipulation|pinch-zoom/)) leaveToPage(pinch);
    announce("gesturestart", pinch);
  }
});

/** @type {{scale: number, place: Point, onScreen: Point, limits: number[]} | undefined} */
let zooming;

/** The simulator gives the middle of the fingers in points from the page's corner, and then how far they have spread. */
hooks.beginPinch = (/** @type {number} */ x, /** @type {number} */ y) => {
  zooming = { scale: view.scale, place: placeAt({ x, y }), onScreen: { x, y }, limits: pinchLimits() };
};
hooks.pinch = (/** @type {number} */ spread) => {
  if (zooming) zoomAround(clamp(zooming.scale * spread, zooming.limits[0], zooming.limits[1]), zooming.place, zooming.onScreen);
};
