// Where Next and Previous go: along the tab order and through frames, to the next control that has a keyboard or a
// picker and that nothing covers. See nextAssistableElement in WebKit/WebProcess/WebPage/ios/WebPageIOS.mm.
import { frameElementOf, post, topics, windowIn } from "../base/frames.js";
import { hooks, isTop, native, parentWindow, styleOf } from "../base/natives.js";
import { layoutBox, matches, rootElement, rootOf, shadowOf, upFrom } from "../base/tree.js";
import { takesInput } from "./field.js";

const PICKERS = "select, input:is([type=date i], [type=time i], [type=month i], [type=datetime-local i], [type=color i])";

const childrenOf = native(Element.prototype, "children");
const elementsAt = { document: native(Document.prototype, "elementsFromPoint"), shadow: native(ShadowRoot.prototype, "elementsFromPoint") };

/** @param {any} element */
function tabIndexOf(element) {
  return parseInt(element.getAttribute("tabindex")) || 0;
}

/** The elements of one scope of focus, without those of the shadow roots and slots in it. @param {Iterable<Element>} elements @returns {Element[]} */
function inScope(elements) {
  return [...elements].flatMap((element) => (innerScope(element) ? [element] : [element, ...inScope(childrenOf(element))]));
}

/** @param {Element} element @returns {Iterable<Element> | undefined} */
function innerScope(element) {
  if (element instanceof HTMLSlotElement && element.assignedElements().length) return element.assignedElements();
  return shadowOf(element)?.children;
}

/** Every element in the order of the tab key. @param {Iterable<Element>} elements @returns {Element[]} */
function tabOrder(elements) {
  const rank = (/** @type {Element} */ element) => (tabIndexOf(element) > 0 ? tabIndexOf(element) : Number.MAX_SAFE_INTEGER);
  const sorted = inScope(elements).sort((a, b) => rank(a) - rank(b));
  return sorted.flatMap((element) => [element, ...tabOrder(innerScope(element) ?? [])]);
}

/** One that is only scrolled out of sight is not covered. @param {Element} element */
function isCovered(element) {
  const [{ x, y }, root] = [layoutBox(element), rootOf(element)];
  /** @type {Element[]} */
  const stack = elementsAt[root === document ? "document" : "shadow"](root, (x.start + x.end) / 2, (y.start + y.end) / 2);
  return stack.includes(element) && !element.contains(stack[0]);
}

/** @param {any} element */
function isStop(element) {
  const isField = takesInput(element) && !element.readOnly && !element.parentElement?.isContentEditable;
  if (!(isField || matches(element, PICKERS) || windowIn(element)) || tabIndexOf(element) < 0 || matches(element, ":disabled")) return false;
  if (!element.getClientRects().length || styleOf(element).visibility !== "visible") return false;
  const around = [...upFrom(element)];
  const isShutOut = document.querySelector("dialog:modal") && !around.some((box) => matches(box, "dialog:modal"));
  return !isShutOut && !around.some((box) => matches(box, "[inert], details:not([open]) > :not(summary)")) && !isCovered(element);
}

/**
 * Moves the focus on from an element, or from this document's edge. With no stop left, the frame above goes on.
 * @param {Element | undefined} from @param {boolean} forward
 */
export function step(from, forward) {
  const order = tabOrder([rootElement()]);
  if (!forward) order.reverse();
  const stop = /** @type {HTMLElement | undefined} */ (order.slice(from ? order.indexOf(from) + 1 : 0).find(isStop));
  if (!stop) return void (isTop || post(parentWindow, "stepOut", forward));
  if (windowIn(stop)) return post(windowIn(stop), "stepIn", forward);
  hooks.interact();
  stop.focus();
}

topics.stepIn = (forward, source) => source === parentWindow && step(undefined, forward === true);
topics.stepOut = (forward, source) => {
  const frame = frameElementOf(source);
  if (frame) step(frame, forward === true);
};
