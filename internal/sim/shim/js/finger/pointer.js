// A page sees one pointer, the finger. The simulator sends it as the mouse's third button, whose mouse events are
// hidden here, and follows a tap with the first button, whose pointer events are.
import { adjust, dispatch, listen, native, styleOf } from "../base/natives.js";
import { upFrom } from "../base/tree.js";

const NativePointerEvent = PointerEvent;
const buttonOf = native(MouseEvent.prototype, "button");
const buttonsOf = native(MouseEvent.prototype, "buttons");
const FINGER = 2;

/** The finger's pointerdown, until it is lifted or starts to scroll. @type {PointerEvent | null} */
let pointerDown = null;

/** @param {MouseEvent} event */
function isFinger(event) {
  return buttonOf(event) === FINGER || buttonsOf(event) === FINGER;
}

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

/** A page loses the pointer when the finger starts to scroll. @param {Element} target */
export function cancelPointer(target) {
  const init = { bubbles: true, composed: true, isPrimary: true, pointerType: "touch", pointerId: pointerDown?.pointerId };
  if (pointerDown) dispatch(target, new NativePointerEvent("pointercancel", init));
  pointerDown = null;
}

listen("pointerdown pointermove pointerup", (event) => {
  if (!event.isTrusted) return;
  if (event.type === "pointerdown" && isFinger(event)) pointerDown = event;
  if (!pointerDown || !isFinger(event)) event.stopImmediatePropagation();
  else if (event.type === "pointerup") pointerDown = null;
});

listen("mousedown mousemove mouseup auxclick contextmenu", (event) => {
  if (!event.isTrusted || !isFinger(event)) return;
  event.stopImmediatePropagation();
  event.preventDefault();
});

/** @param {Event} event */
function isRealPointer(event) {
  return event.isTrusted && event instanceof NativePointerEvent;
}

adjust(PointerEvent.prototype, "pointerType", (type, event) => (event.isTrusted && type ? "touch" : type));
adjust(MouseEvent.prototype, "button", (button, event) => (button === FINGER && isRealPointer(event) ? 0 : button));
adjust(MouseEvent.prototype, "buttons", (buttons, event) => (buttons === FINGER && isRealPointer(event) ? 1 : buttons));
adjust(UIEvent.prototype, "which", (which, event) => (which === FINGER + 1 && isRealPointer(event) ? 1 : which));
