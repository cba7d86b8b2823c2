// From an element to a selector that finds it.

import { quote } from '../runtime/json.js';
import { excerpt } from '../runtime/text.js';
import { isTextField } from './fields.js';

/**
 * A selector that finds this element, and no other, in this frame.
 * @param {Element} element
 * @returns {string}
 */
export function selectorOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const prefix = root instanceof ShadowRoot ? selectorOf(root.host) + ' >>> ' : '';
  /** @param {string} selector */
  const isUnique = (selector) => root.querySelectorAll(selector).length === 1;
  let path = '';
  for (let step = /** @type {Element | null} */ (element); step; step = step.parentElement) {
    const names = namesOf(step);
    const unique = names.find((name) => isUnique(name + path));
    if (unique) return prefix + unique + path;
    path = ' > ' + stepAmongSiblings(step) + path;
    if (isUnique(path.slice(3))) break;
  }
  const whole = path.slice(3);
  // The same path can recur deeper in a shadow root, which has no root element to anchor it.
  return prefix + (isUnique(whole) ? whole : whole.replace(/^\S+/, '$&:not(* *)'));
}

const generated = [
  /[:«_][rR]_?[0-9a-zA-Z]{0,12}[:»]|_[rR]_\w+_/, // React's useId
  /^(mui|ember|ext|yui|gwt|ui-id|mat-input|cdk|rc|react|downshift|headlessui|radix|reka|el-id|ion|v|p[rv]_id|jsx|jss)(?![a-z]).*\d/,
  /^(css|sc|svelte|astro|mantine)-[a-zA-Z0-9]{5,9}(-|$)/,
  /\d[a-zA-Z]+\d|\d{5}|(?=[a-z\d]{8})[a-z]*\d+[a-z]{2}|[b-df-hj-np-tv-xz]{7}/, // a hash, or a random word
  /__(?=[\w-]{5}$).*[A-Z\d]|^_\w+_[a-z\d]{5}_\d+$|^[a-z]{1,2}(?=\w{4,5}$)[A-Z][a-z]*[A-Z]/, // CSS modules and styled-components
];

/**
 * Whether an id or a class looks made by a program, so that the next load or build may have another.
 * @param {string} name
 */
export function isGenerated(name) {
  return generated.some((pattern) => pattern.test(name.slice(0, 100)));
}

/**
 * Short selectors that match the element, the most telling first.
 * @param {Element} element
 */
function namesOf(element) {
  const tag = CSS.escape(element.localName);
  const id = element.getAttribute('id');
  const names = id && !isGenerated(id) ? ['#' + CSS.escape(id)] : [];
  for (const attribute of ['name', 'data-testid', 'aria-label']) {
    const value = element.getAttribute(attribute);
    if (value && /^[\w .:[\]-]{1,40}$/.test(value) && !isGenerated(value)) names.push(`${tag}[${attribute}="${value}"]`);
  }
  for (const name of [...element.classList].filter((name) => !isGenerated(name)).slice(0, 3)) names.push(`${tag}.${CSS.escape(name)}`);
  return [...names, tag];
}

/** @param {Element} element */
function stepAmongSiblings(element) {
  const siblings = [...(element.parentNode?.children ?? [])].filter((other) => other.localName === element.localName);
  const tag = CSS.escape(element.localName);
  return siblings.length > 1 ? `${tag}:nth-of-type(${siblings.indexOf(element) + 1})` : tag;
}

/**
 * The element's selector with its first words, for a message.
 * @param {Element | null} element
 */
export function mention(element) {
  if (!element?.isConnected) return 'nothing';
  const wordless = element === document.documentElement || element === document.body || isTextField(element);
  const words = wordless ? '' : excerpt(element.textContent, 40);
  return selectorOf(element) + (words ? ` (${quote(words)})` : '');
}

/**
 * @param {unknown} _
 * @param {Element} element
 */
export function uniqueSelector(_, element) {
  return selectorOf(element);
}
