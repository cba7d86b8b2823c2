// The picker of a date or a time shows for as long as its field has the focus, if it got that during a touch.
import { post, topics } from "../base/frames.js";
import { NativeEvent, dispatch, hooks, listen, native, tell, wrap } from "../base/natives.js";
import { matches } from "../base/tree.js";
import { DATE_FIELDS } from "../looks/dates.js";
import { focusedElement } from "./field.js";
import { interacting } from "./interaction.js";

const valueOf = native(HTMLInputElement.prototype, "value");
// React must not hear of the change before its event, so this passes by the setter that it puts on the element.
const setValue = /** @type {Function} */ (Reflect.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set);

/** @param {unknown} target @returns {target is HTMLInputElement} */
export function isDateField(target) {
  return target instanceof HTMLInputElement && matches(target, DATE_FIELDS);
}

/** @param {unknown} field */
function open(field) {
  if (!isDateField(field) || field.readOnly || field !== focusedElement() || !interacting()) return;
  tell({ kind: "picker", picker: { type: field.type, value: valueOf(field), min: field.min, max: field.max } });
}

/** @param {string} value */
function pick(value) {
  const field = focusedElement();
  if (field?.contentWindow) return post(field.contentWindow, "pick", value);
  if (!isDateField(field)) return;
  Reflect.apply(setValue, field, [value]);
  dispatch(field, new NativeEvent("input", { bubbles: true, composed: true }));
  dispatch(field, new NativeEvent("change", { bubbles: true }));
}

topics.pick = (value, source) => source === window.parent && pick(value);
Object.assign(hooks, { pick });

listen("focusin", (/** @type {Event} */ event) => event.isTrusted && open(event.composedPath()[0]));

// This is where WebKitGTK would open a calendar of GTK's.
listen("DOMActivate", (/** @type {Event} */ event) => {
  const [target] = event.composedPath();
  if (!isDateField(target)) return;
  event.preventDefault();
  open(target);
});

wrap(HTMLInputElement.prototype, "showPicker", (field, _args, original) => {
  if (!isDateField(field) || !navigator.userActivation.isActive) return original();
  field.focus();
  open(field);
});
