// Each frame follows its own focus and reports it to the frame above, which adds where the frame is.
import { frameElementOf, outOf, post, topics, windowIn } from "../base/frames.js";
import { afterTask, hooks, isTop, listen, native, parentWindow, random, startTimer, styleOf, tell, wrap } from "../base/natives.js";
import { anyStyleUp, elementsIn, hasFocus, layoutBox } from "../base/tree.js";
import { keepingPage, undoWebKitsScroll } from "../view/scrolling.js";
import { attributesOf, caretBox, contextOf, focusedElement, isUnseen, takesKeyboard } from "./field.js";
import { interacting, outsideClick } from "./interaction.js";
import { isServing, serve } from "./serving.js";

// WebKit sends no event when a focused element is removed, or when focus moves inside one shadow root.
const POLL_MS = 40;
// Safari reveals a field a moment after it is focused, once the page has drawn its reaction.
const REVEAL_MS = 16;

/** The focused field, or the frame that holds it. @type {{id: number, element: any, isFrame: boolean} | null} */
let held = null;
let preventingScroll = false;

/** @param {FocusReport} message */
function report(message) {
  if (isTop) serve(message);
  else post(parentWindow, "report", message);
}

/** @param {Element} element */
function isFixed(element) {
  return anyStyleUp(element, (style) => style.position === "fixed");
}

function release() {
  const id = held?.id;
  held = null;
  if (id !== undefined) outsideClick(() => report({ kind: "blur", id }));
}

/** @param {NonNullable<typeof held>} focus */
function hold(focus) {
  held = focus;
  const poll = () => {
    if (held !== focus) return;
    followFocus();
    startTimer(poll, POLL_MS);
  };
  startTimer(poll, POLL_MS);
}

/** @param {any} field */
function takeFocus(field) {
  const id = random();
  hold({ id, element: field, isFrame: false });
  // iOS takes the box at this moment, which libraries rely on when they move a field away to prevent the reveal.
  const box = preventingScroll || isUnseen(field) ? undefined : layoutBox(field);
  report({ kind: "focus", id, gesture: interacting(), box, fontSize: parseFloat(styleOf(field).fontSize) });
  const reveal = () => {
    // Others, such as Ionic, shrink it to nothing in their focus handler, and then scroll by themselves.
    const unseen = isUnseen(field);
    outsideClick(() => held?.id === id && report({ kind: "reveal", id, unseen, field: attributesOf(field), before: contextOf(field), caret: caretBox(field) }));
  };
  startTimer(reveal, REVEAL_MS);
}

function followFocus() {
  const element = focusedElement();
  if (held && element === held.element && (held.isFrame || takesKeyboard(element))) return;
  release();
  if (takesKeyboard(element) && hasFocus()) takeFocus(element);
}

/** A gesture on a field that is focused already brings the keyboard that it did not get before. @param {any} element */
function refocus(element) {
  if (interacting() && held && held.element === element && !held.isFrame && !(isTop && isServing())) takeFocus(element);
}

topics.report = (/** @type {FocusReport} */ message, source) => {
  const frame = message.id === held?.id ? held.element : frameElementOf(source);
  if (!frame) return;
  if (message.kind === "focus") hold({ id: message.id, element: frame, isFrame: true });
  if (message.kind === "blur" && message.id === held?.id) held = null;
  report({ ...message, fixed: isFixed(frame), box: outOf(frame, message.box), caret: outOf(frame, message.caret) });
};

listen("focus focusin", followFocus);
listen("focusout", () => afterTask(followFocus));
listen("pagehide", release);
listen("mouseup", (event) => {
  if (!event.isTrusted) return;
  const before = held;
  followFocus();
  const touched = event.composedPath();
  if (held && held === before && touched.includes(held.element)) refocus(held.element);
});

const scrollIfNeeded = native(Element.prototype, "scrollIntoViewIfNeeded");

wrap(HTMLElement.prototype, "focus", (element, args, original) => {
  const before = held;
  preventingScroll = Boolean(args[0]?.preventScroll);
  try {
    if (isTop && takesKeyboard(element) && !preventingScroll) {
      // On iOS focus() leaves the scrolling of the page to the keyboard, so with no keyboard there is none.
      keepingPage(() => scrollIfNeeded(element, false));
      original({ ...args[0], preventScroll: true });
    } else {
      original(...args);
    }
    followFocus();
    if (held === before) refocus(element);
  } finally {
    preventingScroll = false;
  }
});

let lastContext = "";
listen("input selectionchange", () => {
  if (!held || held.isFrame) return;
  const context = `${held.id} ${contextOf(held.element)}`;
  if (context !== lastContext) tell({ kind: "caret", before: contextOf(held.element) });
  lastContext = context;
});

// An edit that the page cancels, to make it by script, gives no such event and is not revealed.
listen("input", (event) => {
  const edited = held;
  if (!event.isTrusted || !edited || edited.isFrame || edited.element.localName === "input") return;
  // WebKitGTK would centre the caret in the whole layout viewport, of which the keyboard and the pan hide a part.
  if (isTop) undoWebKitsScroll();
  const reveal = () => held === edited && report({ kind: "edit", id: edited.id, fixed: isFixed(edited.element), caret: caretBox(edited.element) });
  startTimer(reveal, REVEAL_MS);
});

/** Does what a button of the accessory bar does, or reveals the field again, in the frame that has the field. @param {string} name */
function command(name) {
  if (!held) return;
  if (held.isFrame) return post(windowIn(held.element), "command", name);
  if (name === "reveal") return takeFocus(held.element);
  if (name === "dismiss") return void held.element.blur();
  /** @param {any} element */
  const isStop = (element) => takesKeyboard(element) && element.offsetHeight > 0 && !element.parentElement?.isContentEditable;
  const fields = /** @type {HTMLElement[]} */ (elementsIn(document).filter(isStop));
  fields[fields.indexOf(held.element) + (name === "next" ? 1 : -1)]?.focus();
}

topics.command = command;
Object.assign(hooks, { command });
