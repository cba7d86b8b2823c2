// A page's pointers are fingers. The pointer events of the mouse, which follows a tap, are hidden here.
import { adjust, dispatch, listen, native, styleOf } from "../base/natives.js";
import { upFrom } from "../base/tree.js";
import { cross, hide, listenInEveryRoot } from "./crossing.js";

const NativePointerEvent = PointerEvent;
const typeOf = native(PointerEvent.prototype, "pointerType");
const hasCapture = native(Element.prototype, "hasPointerCapture");
const buttonOf = native(MouseEvent.prototype, "button");
const buttonsOf = native(MouseEvent.prototype, "buttons");

/** The button as which the simulator sends a finger to a WebKit whose touches make no pointer events. */
export const STAND_IN_BUTTON = 2;
/** The width of a fingertip. Libraries take a pointer with no width for a screen reader's. */
export const FINGER_WIDTH = 40;

/**
 * The fingers of the present touch, or of the last one, by pointerId. `over` is unset once the page has lost a finger.
 * @type {Map<number, {down: PointerEvent, last: PointerEvent, over?: Element, captor?: Element, lifted?: boolean, cancelled?: boolean}>}
 */
export const fingers = new Map();

/** @param {Event} event @returns {Element | undefined} */
export function touchedElement(event) {
  return event.composedPath().find((node) => node instanceof Element);
}

/** Whether touch-action leaves a gesture to the browser. @param {Element} target @param {RegExp} allowing the values that do */
export function allowsTouchAction(target, allowing) {
  for (const element of upFrom(target)) {
    const { touchAction, overflowY } = styleOf(element);
    if (touchAction !== "auto" && !allowing.test(touchAction)) return false;
    if (/auto|scroll/.test(overflowY)) break;
  }
  return true;
}

/** @param {MouseEvent} event */
export function isStandIn(event) {
  return buttonOf(event) === STAND_IN_BUTTON || buttonsOf(event) === STAND_IN_BUTTON;
}

/** What an event that is made here takes from a real one of the same finger. @param {PointerEvent} event */
export function likeness({ pointerId, isPrimary, clientX, clientY, screenX, screenY }) {
  const size = { width: FINGER_WIDTH, height: FINGER_WIDTH };
  return { pointerType: "touch", view: window, pointerId, isPrimary, clientX, clientY, screenX, screenY, ...size };
}

/** A page loses its pointers when the fingers start to scroll, zoom or carry something. @param {Element} touched */
export function cancelPointer(touched) {
  for (const finger of fingers.values()) {
    if (finger.lifted || finger.cancelled) continue;
    const [target, init] = [finger.over ?? touched, likeness(finger.last)];
    finger.cancelled = true;
    finger.over = undefined;
    dispatch(target, new NativePointerEvent("pointercancel", { ...init, bubbles: true, composed: true }));
    cross("pointer", target, undefined, init);
  }
}

/** A cancelled pointerdown leaves a tap only its click: see dispatchPointerEventIfNeeded in WebCore/dom/Element.cpp. */
export function isMouseSuppressed() {
  return [...fingers.values()].some(({ down }) => down.defaultPrevented);
}

/** @param {PointerEvent} event */
function isFinger(event) {
  return typeOf(event) === "touch" || isStandIn(event);
}

listen("pointerdown", (/** @type {PointerEvent} */ event) => {
  if (!event.isTrusted) return;
  if (!isFinger(event)) return hide(event);
  if (isStandIn(event) || [...fingers.values()].every((finger) => finger.lifted)) fingers.clear();
  fingers.set(event.pointerId, { down: event, last: event, over: touchedElement(event) });
});

listen("pointermove pointerup", (/** @type {PointerEvent} */ event) => {
  if (!event.isTrusted) return;
  const finger = isFinger(event) ? fingers.get(event.pointerId) : undefined;
  if (!finger) return hide(event);
  // A busy WebKitGTK 2.54 has sent a move of a captured finger to the element under it.
  const isAstray = finger.captor?.isConnected && finger.captor !== touchedElement(event) && hasCapture(finger.captor, event.pointerId);
  if (isAstray && event.type === "pointermove") return hide(event);
  // WebKitGTK reports a move of each finger whenever one of them does anything.
  const rests = event.type === "pointermove" && event.screenX === finger.last.screenX && event.screenY === finger.last.screenY;
  finger.last = event;
  finger.lifted = event.type === "pointerup";
  if (finger.cancelled || rests) hide(event);
  else if (typeOf(event) === "touch") finger.over = touchedElement(event);
});

listen("gotpointercapture", (/** @type {PointerEvent} */ event) => {
  const finger = event.isTrusted ? fingers.get(event.pointerId) : undefined;
  if (finger) finger.captor = touchedElement(event);
});

// A finger that began in another frame, or whose pointerup was lost, must not outlast its touch.
listen("touchend", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted || event.touches.length > 0) return;
  for (const finger of fingers.values()) finger.lifted = true;
});

listenInEveryRoot("pointerover pointerenter pointerout pointerleave", (/** @type {PointerEvent} */ event) => {
  if (event.isTrusted && (typeOf(event) !== "touch" || fingers.get(event.pointerId)?.cancelled)) hide(event);
});

/** @param {boolean} native @param {PointerEvent} event */
function isPrimary(native, event) {
  if (!event.isTrusted || typeOf(event) !== "touch") return native;
  // WebKitGTK goes by the order of a hash table. A pointerover comes before the finger is known here.
  const [first] = fingers.keys();
  return event.pointerId === first || (!fingers.has(event.pointerId) && [...fingers.values()].every((finger) => finger.lifted));
}

adjust(PointerEvent.prototype, "isPrimary", isPrimary);
adjust(PointerEvent.prototype, "pointerType", (type, event) => (event.isTrusted && type ? "touch" : type));
for (const name of ["width", "height"]) {
  adjust(PointerEvent.prototype, name, (length, event) => (event.isTrusted && isFinger(event) ? FINGER_WIDTH : length));
}
