// What the simulator must know of the touches that it sends: when each has come, and what WebKit makes of it.
// Before its first touch the simulator sends one with the Meta key, to learn whether this WebKit makes pointer events of it.
import { listen, native, tell } from "../base/natives.js";
import { hide } from "./crossing.js";

const isMarked = { pointer: native(MouseEvent.prototype, "metaKey"), touch: native(TouchEvent.prototype, "metaKey") };
const typeOf = native(PointerEvent.prototype, "pointerType");

/** @type {number | undefined} */
let pointerId;

// The touch events of an element that has been removed reach no window, but its pointer events do.
listen("touchstart touchmove touchend pointermove pointerup", (/** @type {Event} */ event) => {
  if (event.isTrusted && (event.type.startsWith("touch") || typeOf(event) === "touch")) tell({ kind: "touched" });
});

const POINTER_EVENTS = "pointerover pointerenter pointerdown gotpointercapture pointerup lostpointercapture pointerout pointerleave";

listen(POINTER_EVENTS, (/** @type {PointerEvent} */ event) => {
  if (!event.isTrusted || typeOf(event) !== "touch") return;
  if (isMarked.pointer(event)) pointerId = event.pointerId;
  if (event.pointerId === pointerId) hide(event);
});

listen("touchstart touchend", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted || !isMarked.touch(event)) return;
  hide(event);
  tell({ kind: "probed", native: pointerId !== undefined });
});
