import { nearest } from '../dom/tree.js';

/**
 * The attributes from which iOS chooses a field's keyboard, as keyboard.Attributes.
 * See _updateTextInputTraits in WebKit's WKContentViewInteraction.mm.
 * @param {Element} field
 */
export function keyboardAttributesOf(field) {
  const form = /** @type {HTMLInputElement} */ (field).form;
  /** @param {string} name */
  const own = (name) => field.getAttribute(name) ?? '';
  /** @param {string} name */
  const inherited = (name) => field.getAttribute(name) ?? form?.getAttribute(name) ?? '';
  return {
    type: field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement ? field.type : 'contenteditable',
    inputMode: own('inputmode'),
    pattern: own('pattern'),
    enterKeyHint: own('enterkeyhint'),
    autocapitalize: inherited('autocapitalize'),
    autocorrect: inherited('autocorrect'),
    spellcheck: nearest(field, (box) => box.hasAttribute('spellcheck'))?.getAttribute('spellcheck') ?? '',
    readOnly: /** @type {HTMLInputElement} */ (field).readOnly === true,
    name: own('name'),
    id: own('id'),
    title: own('title'),
    formAction: form?.getAttribute('action') ?? '',
  };
}
