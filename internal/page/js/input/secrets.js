// Tells the host what goes into a password, card or code field, by whatever means, so that the host can mask it where
// the page repeats it.

import { isSecret } from '../dom/fields.js';
import { idOf } from '../dom/ids.js';
import { focusTargetOf } from '../dom/tree.js';
import { listen } from '../runtime/presence.js';
import { documentToken, signal } from '../runtime/signal.js';

export function followSecrets() {
  for (const type of ['keydown', 'input', 'change', 'focusout']) listen(type, reportEditedField);
  listen('submit', reportSubmittedFields);
}

/** @param {Event} event */
function reportEditedField(event) {
  const isEdit = event.type === 'input' || (event.type === 'keydown' && /** @type {KeyboardEvent} */ (event).key !== 'Enter');
  reportSecret(focusTargetOf(event), !isEdit);
}

/**
 * A script or a password manager may have filled these with no event.
 * @param {Event} event
 */
function reportSubmittedFields({ target }) {
  if (!(target instanceof HTMLFormElement)) return;
  for (const field of target.querySelectorAll('input')) reportSecret(field, true);
}

/**
 * @param {EventTarget} field
 * @param {boolean} final whether the person is done with the value, and not in the middle of typing it
 */
function reportSecret(field, final) {
  if (!(field instanceof HTMLInputElement)) return;
  const boxes = boxesWith(field);
  if (!boxes.some(isSecret)) return;
  const value = boxes.map((box) => box.value).join('');
  const name = field.type === 'password' ? 'password' : boxes[0].name || boxes[0].id;
  signal('secret', { field: `${documentToken} ${idOf(boxes[0])}`, name, value: value.slice(0, 4096), final });
}

/**
 * A code is often typed into a row of boxes, of one character each.
 * @param {HTMLInputElement} field
 */
function boxesWith(field) {
  const row = field.maxLength === 1 ? (field.form ?? field.parentElement?.parentElement) : null;
  return row ? [...row.querySelectorAll('input')].filter((box) => box.maxLength === 1) : [field];
}
