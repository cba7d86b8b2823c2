// Writing in a field, and taking it back.

import { band, rectOf } from '../dom/geometry.js';
import { activeElement } from '../dom/tree.js';
import { pause } from '../runtime/waiting.js';
import { caretLine } from './caret.js';
import { contentOf } from './keeping.js';
import { currentCheck } from './state.js';

const lineOfWords = 'it is a line to fill the field till it is full ';

/**
 * No count of backspaces undoes an edit in an editor, so only one that was empty is emptied again. One that holds text is
 * written in only on a copy of the page, which is thrown away.
 * @param {Element} field
 */
export function takeBackTyping(field) {
  const check = currentCheck();
  const { text } = check;
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (field.value === text) return;
    // The prototype's setter, because React ignores a change made through the one that it puts on the element.
    const prototype = field instanceof HTMLInputElement ? HTMLInputElement.prototype : HTMLTextAreaElement.prototype;
    Reflect.set(prototype, 'value', text, field);
    field.dispatchEvent(new InputEvent('input', { bubbles: true, composed: true, inputType: 'deleteContentBackward' }));
  } else if (check.wasBlank && activeElement() === field && contentOf(field)) {
    document.execCommand('selectAll');
    // An editor that keeps a model of its own takes up a selection only when it hears of it.
    document.dispatchEvent(new Event('selectionchange'));
    document.execCommand('delete');
  }
}

/** Empties the field of our typing, and tells whether the return key would now have nothing to send. */
export function startWriting() {
  const { field, wasBlank } = currentCheck();
  takeBackTyping(field);
  return wasBlank;
}

/**
 * Adds lines with no key, where the return key might send what the field holds.
 * @param {{lines: number, wrapped: boolean}} args wrapped lines are words that run on
 */
export async function addLines({ lines, wrapped }) {
  const { field } = currentCheck();
  for (let line = 0; line < lines && activeElement() === field; line++) {
    if (wrapped) document.execCommand('insertText', false, lineOfWords);
    else document.execCommand(field instanceof HTMLTextAreaElement ? 'insertLineBreak' : 'insertParagraph');
    await pause(0);
  }
}

/** The style that makes room in the focused editor, and how much room that is. */
const drawn = { sheet: /** @type {CSSStyleSheet | null} */ (null), height: 0 };

/**
 * Makes an editor as tall as more lines would, and changes nothing in it. Its caret is then revealed, as after an edit.
 * @param {{lines: number}} args
 */
export function drawLines({ lines }) {
  const { field, stops } = currentCheck();
  if (!drawn.sheet) {
    const root = /** @type {Document | ShadowRoot} */ (field.getRootNode());
    const sheet = new CSSStyleSheet();
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    drawn.sheet = sheet;
    stops.push(() => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
      Object.assign(drawn, { sheet: null, height: 0 });
    });
  }
  drawn.height += lines * caretLine(field).height;
  drawn.sheet.replaceSync(`[contenteditable]:focus::before { content: ''; display: block; height: ${drawn.height}px }`);
  const caret = getSelection()?.focusNode;
  const line = caret instanceof Element ? caret : caret?.parentElement;
  if (line && line !== field) line.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  else showEndOf(field);
}

/** @param {Element} field */
function showEndOf(field) {
  field.scrollTop = field.scrollHeight;
  const { y, height } = rectOf(field);
  if (y + height > band().height) field.scrollIntoView({ block: 'end', behavior: 'instant' });
}
