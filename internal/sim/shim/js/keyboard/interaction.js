// iOS's "the user is interacting" flag, which holds only while an input event is being handled.
import { afterTask, hooks, isTop, listen, parentWindow, startTimer } from "../base/natives.js";

let isHandling = false;

/** Any later task may call this, since it is no event's. */
export function endInteraction() {
  isHandling = false;
}

function interact() {
  isHandling = true;
  afterTask(endInteraction);
  // The click may be handled before a timer that the page sets at the press, but this one still comes before that.
  startTimer(endInteraction);
}

/** The flag is the page's, so a frame shares it with those of its own origin above it. @returns {boolean} */
export function interacting() {
  try {
    return isHandling || (!isTop && parentWindow.__simulator?.interacting() === true);
  } catch {
    return false;
  }
}

Object.assign(hooks, { interact, interacting });

listen("pointerdown pointerup touchstart touchend mousedown mouseup click keydown keypress keyup", (event) => {
  if (event.isTrusted) interact();
});

// A press that opens a menu is never released.
const LONGEST_CLICK_MS = 1000;

/** @type {(() => void)[] | null} */
let afterMouseUp = null;

/**
 * On iOS a click's press and release are one task. Here they are two, and a page that moved between them would lose it.
 * @param {() => void} action
 */
export function outsideClick(action) {
  if (afterMouseUp) afterMouseUp.push(action);
  else action();
}

function endClick() {
  const waiting = afterMouseUp ?? [];
  afterMouseUp = null;
  for (const action of waiting) action();
}

listen("mousedown", (event) => {
  if (!event.isTrusted) return;
  const waiting = (afterMouseUp ??= []);
  startTimer(() => waiting === afterMouseUp && endClick(), LONGEST_CLICK_MS);
});
listen("mouseup", (event) => event.isTrusted && afterTask(endClick));
