// Leaving the text of a tab that lives on as it was found.

import { selectorOf } from '../dom/selector.js';
import { select } from '../find/select.js';
import { nextFrame, pause } from '../runtime/waiting.js';
import { awaitSaving } from '../seal/saving.js';
import { answerHeld, currentSeal } from '../seal/seal.js';

/** @param {Element} field @returns {field is HTMLInputElement | HTMLTextAreaElement} */
function hasValue(field) {
  return field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
}

/**
 * Whether an editor has nothing but its one empty line. A list with an empty item, or a picture, is something.
 * @param {Element} editor
 */
function isBlank(editor) {
  const others = ':not(p, div, span, br)';
  const words = [...editor.childNodes].map((line) => wordsOf(line)).join('');
  const isOneLine = editor.querySelectorAll('br').length <= 1 && editor.children.length <= 1;
  return isOneLine && !words.replace(/[\u200b\ufeff]/g, '') && !editor.querySelector(others);
}

/**
 * The text of a node, less that of a placeholder which the editor draws in itself.
 * @param {Node} node
 * @returns {string}
 */
function wordsOf(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const isPlaceholder = node.matches('[contenteditable=false][aria-hidden=true], [data-slate-placeholder]');
  return isPlaceholder ? '' : [...node.childNodes].map(wordsOf).join('');
}

/** What a field holds, in a form that is the same for any two that are empty. @param {Element} field */
export function contentOf(field) {
  if (hasValue(field)) return field.value;
  return isBlank(field) ? '' : field.innerHTML;
}

/** @type {{field: Element, selector: string, content: string, markup: string}[]} */
const edited = [];

/** @param {unknown} _ @param {Element} field */
export function describeContent(_, field) {
  return { holdsText: contentOf(field) !== '', isEditor: !hasValue(field) };
}

/**
 * Notes that the page is about to hear our keys in this field.
 * @param {{putBack: boolean}} args
 * @param {Element} field
 */
export function beginEditing({ putBack }, field) {
  const seal = currentSeal();
  if (seal) seal.edited = true;
  if (putBack) edited.push({ field, selector: selectorOf(field), content: contentOf(field), markup: field.innerHTML });
}

/**
 * What React would put in the field at its next render.
 * @param {Element} field
 */
function renderedValue(field) {
  const props = Object.keys(field).find((key) => key.startsWith('__reactProps$'));
  return props && Reflect.get(field, props)?.['value'];
}

/**
 * Puts back what the page has changed in answer to the taking back, as a mask does, and lists the fields that still differ.
 * @param {{frameMs: number}} args
 */
export async function putTextBack({ frameMs }) {
  const fields = edited.splice(0).map((was) => {
    const replacement = was.field.isConnected ? undefined : select(was.selector);
    return { ...was, field: (Array.isArray(replacement) && replacement[0]) || was.field };
  });
  const differing = () => fields.filter(({ field, content }) => field.isConnected && contentOf(field) !== content);
  for (const { field, content, markup } of differing()) {
    // With no event, since the page would answer it as it did before.
    if (hasValue(field)) Reflect.set(field, 'value', content);
    else field.innerHTML = markup;
  }
  if (fields.length > 0) await nextFrame(frameMs);
  const remembered = fields.filter(({ field, content }) => ![undefined, null, content].includes(renderedValue(field)?.toString()));
  return [...new Set([...differing(), ...remembered])].map(({ selector }) => selector);
}

/** Lets the page try to save what it has heard, and answers it, so that nothing is left for it to send later. */
export async function drainSaving() {
  for (let round = 0; round < 3; round++) {
    await awaitSaving();
    const seal = currentSeal();
    if (!seal?.waiting.length) return;
    answerHeld();
    await pause(50);
  }
}
