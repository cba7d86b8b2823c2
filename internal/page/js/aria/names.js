// Accessible names, after https://www.w3.org/TR/accname-1.2/.

import { drawnChildren } from '../dom/tree.js';
import { excerpt } from '../runtime/text.js';
import { controlValue, roleOf, rolesNamedByContent } from './roles.js';

const maxNameLength = 160;

/**
 * The name that attributes and labels give.
 * @param {Element} element
 * @param {boolean} referenced references are followed one step only
 * @returns {string}
 */
export function authoredName(element, referenced) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = referenced ? null : element.getAttribute('aria-labelledby');
  const labelledBy = (ids?.split(/\s+/) ?? []).flatMap((id) => root.getElementById(id) ?? []);
  const fromIds = labelledBy.map((label) => authoredName(label, true) || contentText(label, element)).join(' ');
  return fromIds.trim() || element.getAttribute('aria-label')?.trim() || nativeName(element);
}

/** @param {Element} element */
function nativeName(element) {
  const input = /** @type {HTMLInputElement} */ (element);
  // Finding a control's labels searches the whole document, and a button with words has no need of one.
  const labels = element.localName === 'button' && element.textContent?.trim() ? [] : [...(input.labels ?? [])];
  const fromLabels = labels.map((label) => contentText(label, element)).join(' ');
  if (fromLabels.trim()) return fromLabels;
  switch (element.localName) {
    case 'input':
      if (/^(button|submit|reset)$/.test(input.type)) return input.value || { submit: 'Submit', reset: 'Reset' }[input.type] || '';
      return input.type === 'image' ? input.alt : '';
    case 'img':
    case 'area':
      return element.getAttribute('alt') ?? '';
    case 'option':
    case 'optgroup':
      return element.getAttribute('label') ?? '';
    case 'fieldset':
    case 'table':
    case 'figure':
    case 'svg':
      return [...element.children].find((child) => child.matches('legend, caption, figcaption, title'))?.textContent ?? '';
  }
  return '';
}

/**
 * @param {Element} element
 * @param {string} pseudo
 */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (style.display === 'none' || style.visibility !== 'visible') return '';
  // Icon fonts draw from the private use area, which says nothing to a reader.
  const text = /^"([^"\\]*)"$/.exec(style.content)?.[1].replace(/[\ue000-\uf8ff]/g, '') ?? '';
  return text && style.display !== 'inline' ? ` ${text} ` : text;
}

/**
 * The text that the content of an element gives to a name.
 * @param {Element} element
 * @param {Element} named left out, since a field inside its own label does not name itself
 * @returns {string}
 */
function contentText(element, named) {
  let text = generatedText(element, '::before');
  for (const child of drawnChildren(element)) {
    if (text.length > 4 * maxNameLength) break;
    if (child instanceof Text) text += child.data.replace(/\s+/g, ' ');
    if (!(child instanceof Element) || child === named || child.getAttribute('aria-hidden') === 'true') continue;
    const { display, visibility } = getComputedStyle(child);
    if (display === 'none' || visibility !== 'visible' || child.matches('style, script')) continue;
    const part = child.matches('input, textarea, select')
      ? (controlValue(child, roleOf(child)) ?? '')
      : authoredName(child, true) || contentText(child, named) || child.getAttribute('title') || '';
    text += /^(inline|contents)$/.test(display) && child.localName !== 'br' ? part : ` ${part} `;
  }
  return text + generatedText(element, '::after');
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function accessibleName(element, role) {
  const name =
    authoredName(element, false) ||
    (rolesNamedByContent.has(role) ? contentText(element, element).trim() : '') ||
    element.getAttribute('title') ||
    element.getAttribute('placeholder') ||
    element.getAttribute('aria-placeholder');
  return excerpt(name, maxNameLength);
}
