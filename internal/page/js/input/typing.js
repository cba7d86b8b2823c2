// Witnessing the keys that the host types, and keeping a stray one from doing harm.

import { isSecret, masked, wantsKeyboard } from '../dom/fields.js';
import { activeElement } from '../dom/tree.js';
import { signal } from '../runtime/signal.js';
import { later } from '../runtime/waiting.js';
import { keyboardAttributesOf } from './attributes.js';
import { isInput } from './provenance.js';

/** @typedef {{ticket: number, whole: string, quietMs: number, ms: number}} TypingOptions */

/** The keys that cannot be taken back, as keyboard.Typist names them. */
const finalKeys = new Map([['Enter', '\n'], ['Backspace', '\b']]);

let allowedKey = '';
let stopTyping = () => {};

/** The field that was last typed in, for as long as it keeps the focus. @type {Element | null} */
let typedField = null;

/** @param {Element} field */
function fieldText(field) {
  return field.matches('input, textarea') ? /** @type {HTMLInputElement} */ (field).value : /** @type {HTMLElement} */ (field).innerText;
}

/**
 * What decides which keys a field's keyboard shows.
 * @param {Element} field
 */
function keyboardOpening(field) {
  const resumed = field === typedField;
  if (!resumed) field.addEventListener('blur', () => field === typedField && (typedField = null), { once: true });
  typedField = field;
  const secret = isSecret(field);
  const before = fieldText(field).slice(0, /** @type {HTMLInputElement} */ (field).selectionStart ?? undefined);
  return { attributes: keyboardAttributesOf(field), before: secret ? '' : before.slice(-8), secret, resumed };
}

/**
 * Signals each key once the page has dealt with it, until endTyping or a long silence.
 * @param {TypingOptions} options
 * @param {Element} field
 */
export function startTyping({ ticket, whole, quietMs, ms }, field) {
  stopTyping();
  allowedKey = '';
  const opening = keyboardOpening(field);
  let text = '';
  let textBefore = '';
  let timer = later(() => stopTyping(), ms);

  const report = () => {
    const now = activeElement();
    const left = !now || !wantsKeyboard(now);
    const inserted = fieldText(field) !== textBefore;
    const holds = typedValue(field, whole);
    signal('key', { ticket, text, inserted, holds, left, opened: left || now === field ? undefined : keyboardOpening((field = now)) });
    text = '';
    schedule(() => stopTyping(), ms);
  };
  /** @param {() => void} action @param {number} delay */
  const schedule = (action, delay) => {
    clearTimeout(timer);
    timer = later(action, delay);
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    const final = finalKeys.get(event.key);
    if (!final && [...event.key].length !== 1) return;
    if (!text) textBefore = fieldText(field);
    text += final ?? event.key;
    if (final && final !== allowedKey) swallow(event);
    // The return key may end the document before it is released.
    if (final === '\n' && final === allowedKey && !field.matches('textarea, [contenteditable]')) report();
    else schedule(report, quietMs);
  };
  // The .com key sends four keys, and a field that is given the focus gets its keyboard a moment later.
  const keyup = () => text && schedule(report, '.com'.startsWith(text) || activeElement() !== field ? quietMs : 0);
  /** A touch that reaches the page was meant for a keyboard that has gone. @param {Event} event */
  const touch = (event) => {
    swallow(event);
    if (event.type === 'touchend') signal('key', { ticket, text: '', left: true });
  };

  /** @type {Record<string, (event: any) => void>} */
  const handlers = { keydown, keyup, touchstart: touch, touchend: touch, pointerdown: touch, pointerup: touch };
  /** @param {Event} event */
  const witness = (event) => isInput(event) && handlers[event.type](event);
  for (const type of Object.keys(handlers)) window.addEventListener(type, witness, { capture: true, passive: false });
  stopTyping = () => {
    clearTimeout(timer);
    for (const type of Object.keys(handlers)) window.removeEventListener(type, witness, true);
  };
  return { opening, holds: typedValue(field, whole) };
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * What a field holds, and whether the whole text is in it.
 * @param {Element} field
 * @param {string} whole
 */
function typedValue(field, whole) {
  const text = fieldText(field).replaceAll('\u00a0', ' ');
  return { value: text && isSecret(field) ? masked : text.slice(-200), intact: text.includes(whole) };
}

/**
 * Puts at the caret what no key gives by itself, as the row of accents over a held key or the emoji keyboard would.
 * @param {{text: string, whole: string}} args
 */
export function insertKeyless({ text, whole }) {
  document.execCommand('insertText', false, text);
  const field = activeElement();
  return field && wantsKeyboard(field) ? { holds: typedValue(field, whole), opened: keyboardOpening(field) } : { left: true };
}

/** @param {string} key */
export function allowKey(key) {
  allowedKey = key;
}

export function endTyping() {
  stopTyping();
}
