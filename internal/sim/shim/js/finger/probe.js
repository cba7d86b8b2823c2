// Before its first touch the simulator sends one with the Meta key, to learn whether this WebKit makes pointer events of it.
import { listen, native, tell } from "../base/natives.js";
import { hide } from "./crossing.js";

const isMarked = { pointer: native(MouseEvent.prototype, "metaKey"), touch: native(TouchEvent.prototype, "metaKey") };
const typeOf = native(PointerEvent.prototype, "pointerType");

/** @type {number | undefined} */
let pointerId;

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
