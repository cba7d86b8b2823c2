// The events of a pointer or the mouse as it passes from one element to another: out, leave, over and enter.
import { addListener, dispatch, listen, wrap } from "../base/natives.js";
import { upFrom } from "../base/tree.js";

const KINDS = { pointer: PointerEvent, mouse: MouseEvent };

/** Keeps an event from the page. @param {Event} event */
export function hide(event) {
  event.stopImmediatePropagation();
}

/**
 * Is `listen` for events that may not get out of a shadow root. The listener can hear one event several times.
 * @param {string} types @param {(event: any) => void} listener
 */
export function listenInEveryRoot(types, listener) {
  listen(types, listener);
  wrap(Element.prototype, "attachShadow", (_host, args, original) => {
    const root = original(...args);
    for (const type of types.split(" ")) addListener(root, type, listener, true);
    return root;
  });
}

/**
 * Sends those events where WebKit's own would be wrong.
 * @param {keyof typeof KINDS} kind @param {Element | undefined} from @param {Element | undefined} to @param {PointerEventInit} init
 */
export function cross(kind, from, to, init) {
  if (from === to) return;
  const [left, entered] = [[...upFrom(from)], [...upFrom(to)]];
  /** @param {Element} target @param {string} name @param {Element | undefined} relatedTarget */
  const send = (target, name, relatedTarget) => {
    const spreads = name === "out" || name === "over";
    const event = new KINDS[kind](kind + name, { ...init, relatedTarget, bubbles: spreads, composed: spreads, cancelable: spreads });
    dispatch(target, event);
  };
  if (from) send(from, "out", to);
  for (const element of left) if (!entered.includes(element)) send(element, "leave", to);
  if (to) send(to, "over", from);
  for (const element of entered.reverse()) if (!left.includes(element)) send(element, "enter", from);
}
