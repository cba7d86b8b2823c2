// A finger that rests on plain text selects the word, and a tap elsewhere drops the selection.
import { listen, startTimer, styleOf } from "../base/natives.js";
import { matches, upFrom } from "../base/tree.js";
import { focusedElement, takesKeyboard } from "../keyboard/field.js";
import { touchedElement } from "./pointer.js";

const REST_MS = 500;
// These have a menu or an action of their own.
const NOT_TEXT = ":any-link, button, input, select, textarea, label, [draggable=true i], :read-write";

/** The start of a touch that has not moved, nor selected anything yet. @type {TouchEvent | null} */
let resting = null;

/** @param {Element} target @param {Touch} touch */
function selectWord(target, { clientX, clientY }) {
  const isText = ![...upFrom(target)].some((box) => matches(box, NOT_TEXT)) && styleOf(target).webkitUserSelect !== "none";
  const caret = isText && !takesKeyboard(focusedElement()) ? document.caretRangeFromPoint(clientX, clientY) : null;
  if (!caret) return;
  /** @type {any} */ (caret).expand("word");
  const { left, right, top, bottom } = caret.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top || clientY > bottom) return;
  getSelection()?.setBaseAndExtent(caret.startContainer, caret.startOffset, caret.endContainer, caret.endOffset);
}

listen("touchstart touchmove touchend", (/** @type {TouchEvent} */ event) => {
  const target = touchedElement(event);
  if (!event.isTrusted || !target) return;
  const isTap = event.type === "touchend" && resting && !resting.defaultPrevented;
  const isElsewhere = ![...upFrom(target)].some((box) => matches(box, NOT_TEXT)) && !takesKeyboard(focusedElement());
  if (isTap && isElsewhere && getSelection()?.type === "Range") getSelection()?.removeAllRanges();
  resting = event.type === "touchstart" && event.touches.length === 1 ? event : null;
  if (!resting) return;
  startTimer(() => {
    if (resting !== event || event.defaultPrevented) return;
    resting = null;
    selectWord(target, event.touches[0]);
  }, REST_MS);
});
