// A tap gives no focus to a button or a link that has no tabindex. The focus goes to the nearest element around it that
// takes it, or to none: see isMouseFocusable in WebCore/html/HTMLFormControlElement.cpp and HTMLAnchorElement.cpp.
import { addListener, afterTask, listen, wrap } from "../base/natives.js";
import { hasFocus, matches, upFrom } from "../base/tree.js";
import { focusedElement } from "../keyboard/field.js";
import { hide, listenInEveryRoot } from "./crossing.js";
import { touchedElement } from "./pointer.js";

const TYPES = ["button", "checkbox", "file", "image", "radio", "reset", "submit"].map((type) => `[type=${type} i]`);
const DECLINING = `:is(:any-link, button, input:is(${TYPES})):not([tabindex], :read-write)`;
const FOCUSABLE = ":is(:any-link, button, input, select, textarea, summary, dialog, [tabindex], :read-write):not(:disabled)";

/** A control that is passing the focus on, of which the page must not hear. @type {Element | null} */
let passing = null;

/** The press on such a control, until the page's listeners have had it. @type {{event: Event, finish: () => void} | null} */
let press = null;

/** @param {HTMLElement} control */
function moveFocus(control) {
  const taker = [...upFrom(control)].find((box) => matches(box, FOCUSABLE) && !matches(box, DECLINING));
  if (taker) return /** @type {HTMLElement} */ (taker).focus({ preventScroll: true });
  focusedElement()?.blur?.();
  if (hasFocus() && !focusedElement()?.contentWindow) return;
  // This takes the focus from another frame.
  passing = control;
  control.focus({ preventScroll: true });
  control.blur();
  passing = null;
}

listen("mousedown", (/** @type {MouseEvent} */ event) => {
  const nearest = [...upFrom(touchedElement(event))].find((box) => matches(box, FOCUSABLE));
  if (!event.isTrusted || !nearest || !matches(nearest, DECLINING)) return;
  const finish = () => {
    if (press?.event !== event) return;
    press = null;
    if (event.defaultPrevented) return;
    event.preventDefault();
    moveFocus(/** @type {HTMLElement} */ (nearest));
  };
  press = { event, finish };
  addListener(window, "mousedown", finish, { once: true });
});

// A microtask runs when the listener that stopped the event returns, which is before WebKit moves the focus.
for (const name of ["stopPropagation", "stopImmediatePropagation"]) {
  wrap(Event.prototype, name, (event, _args, original) => {
    if (press && event === press.event) queueMicrotask(press.finish);
    original();
  });
}

// A label passes the focus to its control once the click is over, if that takes it from a mouse.
/** @type {{click: Event, control: HTMLElement} | null} */
let labelled = null;

listen("click", (/** @type {Event} */ event) => {
  const label = event.composedPath().find((node) => node instanceof HTMLLabelElement);
  if (!event.isTrusted || labelled || !label?.control || !matches(label.control, DECLINING)) return;
  labelled = { click: event, control: label.control };
  afterTask(() => (labelled = null));
});

listenInEveryRoot("focus focusin blur focusout", (/** @type {FocusEvent} */ event) => {
  if (passing && touchedElement(event) === passing) return hide(event);
  if (!labelled || labelled.click.eventPhase !== Event.NONE || touchedElement(event) !== labelled.control) return;
  hide(event);
  if (event.type !== "focus") return;
  if (event.relatedTarget instanceof HTMLElement) event.relatedTarget.focus({ preventScroll: true });
  else labelled.control.blur();
});
