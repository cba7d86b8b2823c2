// On iOS a select's menu stands in for the keyboard: it shows for as long as the select has the focus.
import { post, topics } from "../base/frames.js";
import { hooks, listen, tell } from "../base/natives.js";
import { focusedElement } from "./field.js";
import { interacting } from "./interaction.js";
import { isDateField } from "./picker.js";

/** Set while the focus is taken from a select whose menu has closed already. */
let closing = false;

function menuClosed() {
  const element = focusedElement();
  if (element?.contentWindow) return post(element.contentWindow, "menuClosed", null);
  closing = true;
  if (element?.localName === "select" || isDateField(element)) element.blur();
  closing = false;
}

topics.menuClosed = menuClosed;
Object.assign(hooks, { menuClosed });

listen("focusout", (/** @type {Event} */ event) => {
  const [left] = event.composedPath();
  if (!closing && event.isTrusted && (left instanceof HTMLSelectElement || isDateField(left))) tell({ kind: "menu-left" });
});

/** @type {unknown} */
let pressed = null;
listen("mousedown", (/** @type {Event} */ event) => (pressed = event.composedPath()[0]));

// WebKitGTK opens the menu only for a press on the select itself, and iOS for any focus during a touch, as from a label.
// So the simulator presses the space bar there, which the page must not hear.
let opening = false;

listen("focusin", (/** @type {Event} */ event) => {
  const select = event.composedPath()[0];
  opening = select instanceof HTMLSelectElement && select !== pressed && select.size < 2 && !select.multiple && event.isTrusted && interacting();
  if (opening) tell({ kind: "menu-wanted" });
});

listen("keydown keypress keyup", (/** @type {KeyboardEvent} */ event) => {
  if (!opening || !event.isTrusted) return;
  event.stopImmediatePropagation();
  opening = event.type !== "keyup";
});
