// What the wait tool looks for.

import { shownValue } from '../dom/fields.js';
import { allElements } from '../dom/tree.js';
import { isDisplayed } from '../dom/visibility.js';
import { excerpt } from '../runtime/text.js';
import { fellowMatches } from './select.js';

/**
 * @param {Element} root
 * @param {string} text
 */
function showsText(root, text) {
  /** @param {string | null} words */
  const plain = (words) => excerpt(words, Infinity).toLowerCase();
  /** @param {Node} node */
  const wordsOf = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (!isDisplayed(node)) return '';
    return node instanceof HTMLElement ? node.innerText : node.textContent;
  };
  const wanted = plain(text);
  if (plain(wordsOf(root)).includes(wanted)) return true;
  // innerText stops at shadow roots, and leaves out what fields and input buttons show.
  return [root, ...allElements(root)].some((element) => {
    const parts = element.shadowRoot ? [...element.shadowRoot.childNodes].map(wordsOf).join(' ') : shownValue(element);
    return parts && !element.matches('[type=checkbox], [type=radio], select') && plain(parts).includes(wanted) && isDisplayed(element);
  });
}

/**
 * @param {{selector: string, text: string}} args
 * @param {Element} first
 */
export function inspectMatches({ selector, text }, first) {
  const displayed = fellowMatches(selector, first).filter(isDisplayed);
  return { displayed: displayed.length > 0, hasText: !text || displayed.some((element) => showsText(element, text)) };
}

/** @param {string} text */
export function pageShowsText(text) {
  return !!document.documentElement && showsText(document.documentElement, text);
}
