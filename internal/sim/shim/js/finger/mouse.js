// A page hears of the mouse only after a tap. The simulator marks those events with the Meta key. All others are hidden:
// the moves that put :hover back after a touch, WebKitGTK's own after a scroll, and the button that stands in for a finger.
import { adjust, afterTask, listen, native, wrap } from "../base/natives.js";
import { creditWatch } from "./causes.js";
import { cross, hide, listenInEveryRoot } from "./crossing.js";
import { isMouseSuppressed, touchedElement } from "./pointer.js";
import { commitsTap } from "./potential.js";

/** Whether a trusted event is one of those. @type {(event: MouseEvent) => boolean} */
const isTaps = native(MouseEvent.prototype, "metaKey");
adjust(MouseEvent.prototype, "metaKey", (held, event) => held && !event.isTrusted);
wrap(MouseEvent.prototype, "getModifierState", (event, args, original) => original(...args) && !event.isTrusted);

// Its moves come with the second button down.
const buttonsOf = native(MouseEvent.prototype, "buttons");
const isMove = (/** @type {Event} */ event) => event.isTrusted && event instanceof MouseEvent && buttonsOf(event) === 4;
for (const name of ["button", "buttons"]) adjust(MouseEvent.prototype, name, (value, event) => (isMove(event) ? 0 : value));
adjust(UIEvent.prototype, "which", (value, event) => (isMove(event) ? 0 : value));

/** The element that the page was last told the mouse is on. @type {Element | undefined} */
let told;

/** The move that is being sent. `isRight` says that WebKit has it start where the page does. @type {{isRight: boolean} | null} */
let move = null;

/** Called for each move of the mouse, even one that the page does not hear of. @type {((move: MouseMove) => void)[]} */
export const moveFollowers = [];

/** @typedef {{target: Element, isTap: boolean, stays: boolean}} MouseMove `stays` is true on the element where it was */

/** @param {Element | undefined} element @param {MouseEvent} event */
function arrive(element, { clientX, clientY, screenX, screenY }) {
  if (!move?.isRight) cross("mouse", told, element, { view: window, clientX, clientY, screenX, screenY });
  told = element;
}

listenInEveryRoot("mouseout mouseleave mouseover mouseenter", (/** @type {MouseEvent} */ event) => {
  if (!event.isTrusted) return;
  const next = /out|leave/.test(event.type) ? /** @type {Element | null} */ (event.relatedTarget) : touchedElement(event);
  if (!isTaps(event) || !commitsTap(next ?? undefined) || isMouseSuppressed()) return hide(event);
  creditWatch();
  if (!move) {
    const from = event.type === "mouseout" ? touchedElement(event) : event.relatedTarget;
    move = { isRight: (from ?? undefined) === told };
    afterTask(() => (move = null));
  }
  if (!move.isRight) hide(event);
  if (event.type === "mouseover") arrive(touchedElement(event), event);
  if (event.type === "mouseout" && !event.relatedTarget) arrive(undefined, event);
});

listen("mousemove mousedown mouseup", (/** @type {MouseEvent} */ event) => {
  const target = touchedElement(event);
  if (!event.isTrusted || !target) return;
  const isTap = isTaps(event) && commitsTap(target);
  if (event.type === "mousemove") {
    for (const follow of moveFollowers) follow({ target, isTap, stays: target === told });
  }
  if (isTap && !isMouseSuppressed()) return arrive(target, event);
  hide(event);
  event.preventDefault();
});
