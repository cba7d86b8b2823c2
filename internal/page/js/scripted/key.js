// A key of the keyboard, on a phone that takes no touches from outside.

import { activeElement } from '../dom/tree.js';
import { Refusal } from '../runtime/refusal.js';
import { send, spreading } from './events.js';

/** @type {Map<string, [string, number]>} */
const named = new Map([['\n', ['Enter', 13]], ['\b', ['Backspace', 8]]]);

/** @param {string} text one character, a line break or a backspace */
export function scriptKey(text) {
  const field = activeElement();
  if (!field) throw new Refusal('the field has lost the focus');
  const [key, keyCode] = named.get(text) ?? [text, /[a-z\d ]/i.test(text) ? text.toUpperCase().charCodeAt(0) : 0];
  /** @param {string} type @param {number} code */
  const stroke = (type, code) => {
    const codes = { keyCode: code, which: code, charCode: type === 'keypress' ? code : 0 };
    return send(activeElement() ?? field, new KeyboardEvent(type, { ...spreading, key, code: named.has(text) ? key : '', ...codes }));
  };
  if (stroke('keydown', keyCode)) {
    if (text === '\b') document.execCommand('delete');
    else if (stroke('keypress', named.has(text) ? keyCode : text.charCodeAt(0))) insert(text);
  }
  stroke('keyup', keyCode);
}

/**
 * WebKit acts on a scripted textInput event as on a key's. Unlike insertText, a line break in it submits a form.
 * @param {string} text
 */
function insert(text) {
  const event = /** @type {any} */ (document.createEvent('TextEvent'));
  event.initTextEvent('textInput', true, true, window, text);
  activeElement()?.dispatchEvent(event);
}
