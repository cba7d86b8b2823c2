// Each frame follows its own focus and reports it to the frame above, which adds where the frame is.
import { frameElementOf, outOf, post, topics, windowIn } from "../base/frames.js";
import { afterTask, hooks, isTop, listen, native, parentWindow, random, startTimer, styleOf, tell, wrap } from "../base/natives.js";
import { afterFrame } from "../base/pacing.js";
import { anyStyleUp, hasFocus, layoutBox } from "../base/tree.js";
import { keepingPage, undoWebKitsScroll } from "../view/scrolling.js";
import { attributesOf, caretBox, contextOf, focusedElement, isUnseen, takesInput, takesKeyboard } from "./field.js";
import { interacting, outsideClick } from "./interaction.js";
import { dismissKeyboard, isServing, serve } from "./serving.js";
import { step } from "./stops.js";

// WebKit sends no event when a focused element is removed, or when focus moves inside one shadow root.
const POLL_MS = 40;

/** The focused field, or the frame that holds it. @type {{id: number, element: any, isFrame: boolean, keys?: string} | null} */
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

/** What decides which keys a field has, if any. iOS follows a change while the field has the focus. @param {any} field */
function keysOf(field) {
  return takesKeyboard(field) ? `${field.inputMode} keys` : "";
}

/** @param {any} field */
function takeFocus(field) {
  const id = random();
  hold({ id, element: field, isFrame: false, keys: keysOf(field) });
  // iOS takes the box at this moment, which libraries rely on when they move a field away to prevent the reveal.
  const box = preventingScroll || isUnseen(field) ? undefined : layoutBox(field);
  report({ kind: "focus", id, gesture: interacting(), box, fontSize: parseFloat(styleOf(field).fontSize) });
  const reveal = () => {
    // Others, such as Ionic, shrink it to nothing in their focus handler, and then scroll by themselves.
    const unseen = isUnseen(field);
    outsideClick(() => {
      if (held?.id !== id) return;
      const keyless = !takesKeyboard(field);
      report({ kind: "reveal", id, unseen, keyless, field: attributesOf(field), before: contextOf(field), caret: caretBox(field) });
    });
  };
  // Safari looks again once the page has drawn its reaction.
  afterFrame(reveal);
}

function followFocus() {
  const element = focusedElement();
  if (held && element === held.element && (held.isFrame || takesInput(element))) {
    if (!held.isFrame && held.keys !== keysOf(element)) takeFocus(element);
    return;
  }
  release();
  if (takesInput(element) && hasFocus()) takeFocus(element);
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

// The gesture that starts editing is UIKit's own, so it works even where the page cancels the touch and gets no click.
/** @type {Event | null} */
let touchDown = null;
listen("touchstart touchmove", (event) => (touchDown = event.isTrusted && event.type === "touchstart" ? event : null));
listen("touchend", (event) => {
  if (event.isTrusted && touchDown?.defaultPrevented && held && event.composedPath().includes(held.element)) refocus(held.element);
});

const scrollIfNeeded = native(Element.prototype, "scrollIntoViewIfNeeded");

wrap(HTMLElement.prototype, "focus", (element, args, original) => {
  const before = held;
  preventingScroll = Boolean(args[0]?.preventScroll);
  try {
    if (isTop && takesInput(element) && !preventingScroll) {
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
  afterFrame(reveal);
});

/** Does what a button of the accessory bar does, or reveals the field again, in the frame that has the field. @param {string} name */
function command(name) {
  if (isTop && name === "dismiss") dismissKeyboard();
  if (!held) return;
  if (held.isFrame) return post(windowIn(held.element), "command", name);
  if (name === "reveal") return takeFocus(held.element);
  if (name === "dismiss") return void held.element.blur();
  step(held.element, name === "next");
}

topics.command = command;
Object.assign(hooks, { command });
