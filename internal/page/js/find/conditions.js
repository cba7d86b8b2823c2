// What the wait tool looks for.

import { isDisplayed } from '../dom/visibility.js';
import { fellowMatches } from './select.js';
import { showsText } from './text.js';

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
