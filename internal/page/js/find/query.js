// The dom tool.

import { isSecret, masked, shownValue } from '../dom/fields.js';
import { band, intersection, rectOf, viewport } from '../dom/geometry.js';
import { isRendered } from '../dom/visibility.js';
import { excerpt } from '../runtime/text.js';
import { fellowMatches } from './select.js';

/** @param {Element} element */
export function attributesOf(element) {
  /** @type {Record<string, string>} */
  const attributes = Object.create(null);
  for (const { name, value } of element.attributes) attributes[name] = name === 'value' && isSecret(element) ? masked : value;
  return attributes;
}

/**
 * outerHTML without secrets: React copies a field's value into its attribute.
 * @param {Element} element
 */
function shownHTML(element) {
  let html = element.outerHTML;
  for (const field of [element, ...element.querySelectorAll('input[value]')].filter(isSecret)) {
    html = html.split(field.outerHTML).join(field.outerHTML.replace(/ value="[^"]+"/, ` value="${masked}"`));
  }
  return html;
}

/**
 * @param {Element} element
 * @param {string} what
 */
function domItem(element, what) {
  const rect = rectOf(element);
  const words = element instanceof HTMLElement ? element.innerText : element.textContent;
  return {
    tag: element.localName,
    text: what === 'text' ? words : excerpt(words, 200),
    html: what === 'html' ? shownHTML(element) : undefined,
    value: shownValue(element),
    attrs: attributesOf(element),
    rect,
    visible: isRendered(element),
    inViewport: intersection(rect, band()) !== null,
  };
}

/**
 * Describes what the last step of a selector matches, or with no selector the one element given.
 * @param {{selector: string, what: string, limit: number}} args
 * @param {Element} first
 */
export function query({ selector, what, limit }, first) {
  const found = fellowMatches(selector, first);
  return { count: found.length, items: found.slice(0, limit).map((element) => domItem(element, what)), viewport: viewport() };
}
