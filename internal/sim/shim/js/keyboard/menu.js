// On iOS a select's menu stands in for the keyboard: it shows for as long as the select has the focus.
import { post, topics } from "../base/frames.js";
import { hooks, listen, tell } from "../base/natives.js";
import { focusedElement } from "./field.js";
import { interacting } from "./interaction.js";

/** Set while the focus is taken from a select whose menu has closed already. */
let closing = false;

function menuClosed() {
  const element = focusedElement();
  if (element?.contentWindow) return post(element.contentWindow, "menuClosed", null);
  closing = true;
  if (element?.localName === "select") element.blur();
  closing = false;
}

topics.menuClosed = menuClosed;
Object.assign(hooks, { menuClosed });

listen("focusout", (/** @type {Event} */ event) => {
  if (!closing && event.isTrusted && event.composedPath()[0] instanceof HTMLSelectElement) tell({ kind: "menu-left" });
});

// WebKitGTK opens the menu only for a press on the select itself, and not on its label.
listen("click", (/** @type {Event} */ event) => {
  const select = /** @type {any} */ (event.composedPath()[0]);
  if (select instanceof HTMLSelectElement && interacting() && !select.matches(":active, :open")) select.showPicker?.();
});
