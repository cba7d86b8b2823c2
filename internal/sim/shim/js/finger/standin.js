// All that a WebKitGTK needs whose touches make no pointer events, as before 2.52. The simulator sends it the first
// finger as the mouse's third button too, which gives a trusted pointerdown, pointermove and pointerup. The rest of a
// finger's pointer events are made here. Nothing here acts until that button comes.
import { adjust, dispatch, listen, native, wrap } from "../base/natives.js";
import { cross, hide } from "./crossing.js";
import { STAND_IN_BUTTON, fingers, isStandIn, likeness, touchedElement } from "./pointer.js";

const NativePointerEvent = PointerEvent;
const capture = native(Element.prototype, "setPointerCapture");
const MOUSE_ID = 1;
const SECOND_ID = 2;

/** The identifier of the second finger's touch. @type {number | undefined} */
let second;

listen("pointerdown pointermove pointerup", (/** @type {PointerEvent} */ event) => {
  const [finger, target] = [fingers.get(MOUSE_ID), touchedElement(event)];
  if (!event.isTrusted || !isStandIn(event) || !finger || !target) return;
  const isDown = event.type === "pointerdown";
  cross("pointer", isDown ? undefined : finger.over, target, { ...likeness(event), buttons: event.buttons });
  finger.over = target;
  // https://w3c.github.io/pointerevents/#implicit-pointer-capture
  if (isDown && target.isConnected) capture(target, MOUSE_ID);
});

listen("auxclick contextmenu", (/** @type {MouseEvent} */ event) => {
  if (!event.isTrusted || !isStandIn(event)) return;
  hide(event);
  event.preventDefault();
});

/** @param {string} type @param {Touch} touch */
function secondFingerEvent(type, { clientX, clientY, screenX, screenY }) {
  const pointer = /** @type {PointerEvent} */ ({ pointerId: SECOND_ID, isPrimary: false, clientX, clientY, screenX, screenY });
  const buttons = { button: type === "pointermove" ? -1 : 0, buttons: type === "pointerup" ? 0 : 1 };
  return new NativePointerEvent(type, { ...likeness(pointer), ...buttons, bubbles: true, cancelable: true, composed: true });
}

/** @param {TouchEvent} event */
function landSecondFinger(event) {
  const [touch, target] = [event.changedTouches[0], touchedElement(event)];
  if (!target) return;
  const down = secondFingerEvent("pointerdown", touch);
  second = touch.identifier;
  fingers.set(SECOND_ID, { down, last: down, over: target });
  cross("pointer", undefined, target, { ...likeness(down), buttons: 1 });
  dispatch(target, down);
}

/** @param {TouchEvent} event */
function moveSecondFinger(event) {
  const finger = fingers.get(SECOND_ID);
  if (!finger?.over) return;
  finger.last = secondFingerEvent(event.type === "touchend" ? "pointerup" : "pointermove", event.changedTouches[0]);
  dispatch(finger.over, finger.last);
}

listen("touchstart touchmove touchend", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted || !fingers.has(MOUSE_ID)) return;
  if (event.type === "touchstart") return event.touches.length === 2 ? landSecondFinger(event) : undefined;
  const isSecond = event.changedTouches[0].identifier === second;
  if (isSecond) moveSecondFinger(event);
  const finger = fingers.get(isSecond ? SECOND_ID : MOUSE_ID);
  if (event.type !== "touchend" || !finger) return;
  cross("pointer", finger.over, undefined, likeness(finger.last));
  finger.over = undefined;
});

// WebKit does not know the second finger, which stays with the element that it came down on.
for (const name of ["setPointerCapture", "releasePointerCapture", "hasPointerCapture"]) {
  wrap(Element.prototype, name, (element, args, original) => {
    if (args[0] !== SECOND_ID || !fingers.has(MOUSE_ID) || !fingers.has(SECOND_ID)) return original(...args);
    return name === "hasPointerCapture" ? fingers.get(SECOND_ID)?.over === element : undefined;
  });
}

/** @param {Event} event */
function isRealPointer(event) {
  return event.isTrusted && event instanceof NativePointerEvent;
}

adjust(MouseEvent.prototype, "button", (button, event) => (button === STAND_IN_BUTTON && isRealPointer(event) ? 0 : button));
adjust(MouseEvent.prototype, "buttons", (buttons, event) => (buttons === STAND_IN_BUTTON && isRealPointer(event) ? 1 : buttons));
adjust(UIEvent.prototype, "which", (which, event) => (which === STAND_IN_BUTTON + 1 && isRealPointer(event) ? 1 : which));
