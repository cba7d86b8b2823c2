// The fill tool: setting a control as a script would, in the way that frameworks notice.

import { shownValue } from '../dom/fields.js';
import { mention, selectorOf } from '../dom/selector.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';

/**
 * React watches the element's own property and ignores a change made through it, so use the prototype's setter.
 * @param {Element} element
 * @param {string} value
 */
function setNativeValue(element, value) {
  const native = element instanceof HTMLTextAreaElement ? HTMLTextAreaElement : HTMLInputElement;
  Object.getOwnPropertyDescriptor(native.prototype, 'value')?.set?.call(element, value);
}

/**
 * @param {Element} element
 * @param {boolean} change
 */
function announceInput(element, change) {
  element.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType: 'insertReplacementText' }));
  if (change) element.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function chooseOption(select, value) {
  const options = [...select.options];
  /** @param {string} text */
  const loose = (text) => text.trim().toLowerCase();
  const option =
    options.find((o) => o.value === value) ??
    options.find((o) => o.label === value) ??
    options.find((o) => loose(o.label) === loose(value) || loose(o.value) === loose(value));
  if (!option) {
    const labels = options.slice(0, 20).map((o) => quote(o.label));
    throw new Refusal(`${selectorOf(select)} has no option ${quote(value)}; it has ${labels.join(', ')}${options.length > 20 ? ' and more' : ''}`);
  }
  if (option.matches(':disabled')) throw new Refusal(`the option ${quote(option.label)} is disabled`);
  select.selectedIndex = option.index;
}

/**
 * A click is the one change to a checkbox that every framework listens for.
 * @param {HTMLInputElement} box
 * @param {string} value
 */
function setChecked(box, value) {
  const on = /^(true|on|yes|1|checked)$/i.test(value.trim());
  if (!on && !/^(false|off|no|0|unchecked|)$/i.test(value.trim())) {
    throw new Refusal(`${selectorOf(box)} is a ${box.type}: give true or false, not ${quote(value)}`);
  }
  if (box.type === 'radio' && box.checked && !on) throw new Refusal('a radio button is cleared by choosing another');
  if (box.checked !== on) box.click();
}

/**
 * Editors keep their own model of the text, and follow only real editing commands.
 * @param {HTMLElement} editable
 * @param {string} value
 */
function replaceEditableText(editable, value) {
  editable.focus({ preventScroll: true });
  window.getSelection()?.selectAllChildren(editable);
  if (!document.execCommand(value ? 'insertText' : 'delete', false, value)) {
    throw new Refusal(`${selectorOf(editable)} did not accept the text`);
  }
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
function setText(field, value) {
  if (/^(file|button|submit|reset|image)$/.test(field.type)) throw new Refusal(`${selectorOf(field)} is a ${field.type} input and takes no text`);
  const before = field.value;
  setNativeValue(field, value);
  if (value.trim() && !field.value) {
    setNativeValue(field, before);
    throw new Refusal(`${selectorOf(field)} is a ${field.type} input, and that is not a valid ${field.type}`);
  }
}

/**
 * @param {{value: string, change: boolean}} args
 * @param {Element} target
 */
export function fill({ value, change }, target) {
  const element = (target instanceof HTMLLabelElement && target.control) || target;
  const filled = selectorOf(element);
  if (element.matches(':disabled')) throw new Refusal(`${filled} is disabled`);
  if (/** @type {HTMLInputElement} */ (element).readOnly) throw new Refusal(`${filled} is read-only`);
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    setChecked(element, value);
    return { filled, checked: element.checked };
  }
  if (element instanceof HTMLSelectElement) chooseOption(element, value);
  else if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) setText(element, value);
  else if (element instanceof HTMLElement && element.isContentEditable) {
    replaceEditableText(element, value);
    return { filled, value: excerpt(element.innerText, 200) };
  } else throw new Refusal(`${mention(element)} is not a field, a select or editable`);
  announceInput(element, change);
  return { filled, value: shownValue(element)?.slice(0, 200) };
}
