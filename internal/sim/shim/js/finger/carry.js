// What a finger moves besides the page: an element that is draggable, and the thumb of a slider. WebKitGTK does both
// in full only for a mouse, so the events that are sent here are not trusted.
import { NativeEvent, dispatch, listen } from "../base/natives.js";
import { matches, upFrom } from "../base/tree.js";
import { cancelPointer, touchedElement } from "./pointer.js";

// iOS lifts an element under a finger that has rested this long.
const LIFT_MS = 500;

/** @type {{source: Element, since: number, data?: DataTransfer, over?: Element, accepted?: boolean} | null} */
let carried = null;

/** @type {{input: HTMLInputElement, value: string} | null} */
let slider = null;

/** Reports whether the page cancelled the event. @param {string} type @param {Element} target @param {TouchEvent} cause */
function send(type, target, cause) {
  const { clientX, clientY, screenX, screenY } = cause.changedTouches[0];
  const init = { bubbles: true, cancelable: true, composed: true, clientX, clientY, screenX, screenY, dataTransfer: carried?.data };
  return !dispatch(target, new DragEvent(type, init));
}

/** @param {Touch} touch */
function elementUnder({ clientX, clientY }) {
  let element = document.elementFromPoint(clientX, clientY);
  for (let inner; (inner = element?.shadowRoot?.elementFromPoint(clientX, clientY)) && inner !== element; ) element = inner;
  return element ?? undefined;
}

/** @param {NonNullable<typeof carried>} drag @param {TouchEvent} event */
function hover(drag, event) {
  const under = elementUnder(event.changedTouches[0]);
  send("drag", drag.source, event);
  if (under !== drag.over) {
    if (under) send("dragenter", under, event);
    if (drag.over) send("dragleave", drag.over, event);
  }
  drag.over = under;
  drag.accepted = under && send("dragover", under, event);
}

listen("touchstart", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted) return;
  const target = touchedElement(event);
  const source = [...upFrom(target)].find((element) => matches(element, "[draggable=true i]"));
  slider = target instanceof HTMLInputElement && target.type === "range" ? { input: target, value: target.value } : null;
  carried = source && !slider && event.touches.length === 1 ? { source, since: event.timeStamp } : null;
});

listen("touchmove", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted || !carried) return;
  if (!carried.data) {
    carried.data = new DataTransfer();
    if (event.timeStamp - carried.since < LIFT_MS || send("dragstart", carried.source, event)) return void (carried = null);
    cancelPointer(carried.source);
  }
  event.stopImmediatePropagation();
  hover(carried, event);
});

listen("change", (/** @type {Event} */ event) => {
  if (slider && touchedElement(event) === slider.input) slider.value = slider.input.value;
});

listen("touchend", (/** @type {TouchEvent} */ event) => {
  if (!event.isTrusted) return;
  if (slider && slider.input.value !== slider.value) dispatch(slider.input, new NativeEvent("change", { bubbles: true }));
  if (carried?.data) {
    hover(carried, event);
    if (carried.over) send(carried.accepted ? "drop" : "dragleave", carried.over, event);
    send("dragend", carried.source, event);
  }
  carried = slider = null;
});
