// iOS's "the user is interacting" flag, which holds only while an input event is being handled.
import { afterTask, hooks, isTop, listen, parentWindow } from "../base/natives.js";

let interactions = 0;

function interact() {
  interactions++;
  afterTask(() => interactions--);
}

/** The flag is the page's, so a frame shares it with those of its own origin above it. @returns {boolean} */
export function interacting() {
  try {
    return interactions > 0 || (!isTop && parentWindow.__simulator?.interacting() === true);
  } catch {
    return false;
  }
}

Object.assign(hooks, { interact, interacting });

listen("pointerdown pointerup touchstart touchend mousedown mouseup keydown keypress keyup", (event) => {
  if (event.isTrusted) interact();
});
