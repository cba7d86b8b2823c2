// The fill tool: setting a control as a script would, in the way that frameworks notice.

import { isSecret, isTextField, masked, shownValue } from '../dom/fields.js';
import { closePicker } from '../dom/picker.js';
import { mention, selectorOf } from '../dom/selector.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';
import { until } from '../runtime/waiting.js';
import { formats } from './formats.js';

/** @param {Element} control */
function heldBy(control) {
  if (control.matches('input:is([type=checkbox], [type=radio])')) return '' + /** @type {HTMLInputElement} */ (control).checked;
  return shownValue(control) ?? /** @type {HTMLElement} */ (control).innerText.trim();
}

/**
 * @param {Element} control
 * @param {string} what
 */
function refusalOf(control, what) {
  return new Refusal(`${selectorOf(control)} ${what}. It holds ${quote(excerpt(heldBy(control), 200))}`);
}

/**
 * Whether a field holds the value, perhaps in its own spelling.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {string} value
 */
function isSameValue({ type, value: held }, value) {
  if (/^(number|range)$/.test(type) && held && value.trim()) return Number(held) === Number(value);
  /** @param {string} text */
  const spelling = (text) => {
    // A field of one line drops line breaks, as it does when they are pasted.
    if (type !== 'textarea') text = text.replace(/[\r\n]/g, '');
    if (type === 'color') return text.toLowerCase().replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
    if (type === 'email') return text.replace(/\s*,\s*/g, ',');
    return type === 'datetime-local' ? text.replace(' ', 'T').replace(/(T..:..):00(\.0+)?$/, '$1') : text.replace(/\r\n?/g, '\n');
  };
  return spelling(held.trim()) === spelling(value.trim());
}

/**
 * Whether the page let a text in. A mask may have rewritten it, but has not emptied it or put the old one back.
 * @param {string} held
 * @param {string} value
 * @param {string} before
 */
function tookText(held, value, before) {
  /** @param {string} text */
  const bare = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return held.trim() === value.trim() || (bare(held) === bare(value) && bare(held + value) !== '') ||
    (held !== before && (bare(held) !== '' || !bare(value)));
}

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
    throw new Refusal(`${selectorOf(select)} has no option ${quote(value)}; ` +
      `it has ${labels.join(', ')}${options.length > 20 ? ' and more' : ''}`);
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
  return on;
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
  if (field.type === 'file') throw new Refusal(`${selectorOf(field)} is a file input and takes no text: use upload`);
  if (/^(button|submit|reset|image)$/.test(field.type)) {
    throw new Refusal(`${selectorOf(field)} is a ${field.type} input and takes no text`);
  }
  const before = field.value;
  setNativeValue(field, value);
  if (!isSameValue(field, value)) {
    const made = field.value;
    setNativeValue(field, before);
    const why = made && field.type !== 'color'
      ? `it would change that to ${quote(isSecret(field) ? masked : made)}`
      : `that is not a valid ${field.type}`;
    throw refusalOf(field, `is a ${field.type} input, and ${why}${formats.get(field.type) ?? ''}`);
  }
}

/**
 * Sets a control, and gives the test of whether it has kept the value.
 * @param {Element} element
 * @param {string} value
 * @param {boolean} change
 * @returns {() => boolean}
 */
function setControl(element, value, change) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    const on = setChecked(element, value);
    return () => element.checked === on;
  }
  if (element instanceof HTMLSelectElement) {
    chooseOption(element, value);
    const chosen = element.value;
    announceInput(element, change);
    return () => element.value === chosen;
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const before = element.value;
    setText(element, value);
    announceInput(element, change);
    const masks = isTextField(element) && element.type !== 'number';
    return () => (masks ? tookText(element.value, value, before) : isSameValue(element, value));
  }
  if (!(element instanceof HTMLElement && element.isContentEditable)) {
    throw new Refusal(`${mention(element)} is not a field, a select or editable`);
  }
  const before = element.innerText;
  replaceEditableText(element, value);
  return () => tookText(element.innerText, value, before);
}

/** Whether the control that was last filled has kept its value. */
let isKept = () => true;

/** @param {Element} target */
function controlOf(target) {
  return (target instanceof HTMLLabelElement && target.control) || target;
}

/** @param {Element} control */
function filledState(control) {
  const filled = selectorOf(control);
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) return { filled, checked: control.checked };
  return { filled, value: shownValue(control)?.slice(0, 200) ?? excerpt(heldBy(control), 200) };
}

/**
 * It answers at once, because the change may end the document.
 * @param {{value: string, change: boolean, withinLength?: boolean}} args
 * @param {Element} target
 */
export function fill({ value, change, withinLength }, target) {
  const control = controlOf(target);
  const { readOnly, maxLength, type } = /** @type {HTMLInputElement} */ (control);
  const filled = selectorOf(control);
  if (control.matches(':disabled')) throw new Refusal(`${filled} is disabled`);
  if (readOnly === true) throw new Refusal(`${filled} is read-only`);
  // The setter takes more than a user could type.
  if (withinLength && isTextField(control) && type !== 'number' && maxLength >= 0 && value.length > maxLength) {
    throw refusalOf(control, `takes at most ${maxLength} characters (maxlength), not ${value.length}`);
  }
  isKept = setControl(control, value, change);
  closePicker();
  return { ...filledState(control), filled };
}

/**
 * A framework may put its own state back after the events, or take a moment to accept the new one.
 * @param {{ms: number}} args
 * @param {Element} target
 */
export function confirmFill({ ms }, target) {
  const control = controlOf(target);
  if (isKept()) return filledState(control);
  return until(isKept, ms).then((kept) => {
    if (!kept) throw refusalOf(control, 'did not keep the value: the page refused or changed it');
    return filledState(control);
  });
}
