// Writing in a field, and taking it back.

import { activeElement } from '../dom/tree.js';
import { pause } from '../runtime/waiting.js';
import { currentCheck, textIn } from './state.js';

const lineOfWords = 'it is a line to fill the field till it is full ';
// More than the check writes.
const mostLines = 64;

/** @param {Element} field */
export function takeBackTyping(field) {
  const check = currentCheck();
  const { text } = check;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (field.value === text) return;
    // The prototype's setter, because React ignores a change made through the one that it puts on the element.
    const prototype = field instanceof HTMLInputElement ? HTMLInputElement.prototype : HTMLTextAreaElement.prototype;
    Reflect.set(prototype, 'value', text, field);
    field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType: 'deleteContentBackward' }));
  } else if (activeElement() === field) {
    // An editor's line breaks are elements, which its text does not show.
    for (let extra = textIn(field).length - text.length + check.breaks; extra > 0; extra--) document.execCommand('delete');
    check.breaks = 0;
  }
}

/** Empties the field of our typing, and tells whether the return key would now have nothing to send. */
export function startWriting() {
  const { field } = currentCheck();
  takeBackTyping(field);
  return !textIn(field).trim() && !field.querySelector('img, video, table');
}

/**
 * Notes line breaks that the keys have made in an editor, for taking them back.
 * @param {{lines: number}} args
 */
export function countBreaks({ lines }) {
  const check = currentCheck();
  check.breaks = Math.min(check.breaks + lines, mostLines);
}

/**
 * Adds lines with no key, where the return key might send what the field holds.
 * @param {{lines: number, wrapped: boolean}} args wrapped lines are words that run on
 */
export async function addLines({ lines, wrapped }) {
  const check = currentCheck();
  const { field } = check;
  for (let line = 0; line < lines && activeElement() === field; line++) {
    const before = field.innerHTML;
    if (wrapped) document.execCommand('insertText', false, lineOfWords);
    else document.execCommand(field instanceof HTMLTextAreaElement ? 'insertLineBreak' : 'insertParagraph');
    await pause(0);
    if (!wrapped && field.innerHTML !== before) check.breaks++;
  }
}
