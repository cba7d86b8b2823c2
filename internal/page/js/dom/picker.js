// The phone's own pickers: a select's menu, and the choosers of a date, a colour or a file. No script can see one, so
// input/pickers.js tells from the touches which is open.

import { activeElement } from './tree.js';

/** @typedef {{control: HTMLInputElement | HTMLSelectElement, opener: Element}} Picker */

/** @type {Picker | null} */
let latest = null;

/** @param {Picker | null} picker */
export function setPicker(picker) {
  latest = picker;
}

/** @param {Event} blur */
export function forgetPickerOf(blur) {
  if (blur.composedPath()[0] === latest?.control && !openPicker()) latest = null;
}

/** Every picker but the file chooser lasts as long as its control has the focus. */
export function openPicker() {
  return latest && (latest.control.type === 'file' || latest.control === activeElement()) ? latest : null;
}

/** @param {Element} element */
export function isInOpenMenu(element) {
  return element instanceof HTMLOptionElement && element.closest('select') === openPicker()?.control;
}

/** Closes it with no answer. */
export function closePicker() {
  const control = openPicker()?.control;
  latest = null;
  if (control?.type === 'file') control.dispatchEvent(new Event('cancel', { bubbles: true }));
  else control?.blur();
}
