// Selectors that name an element as a user would: text=, label=, placeholder=, testid= and role=.

import { accessibleName, authoredName } from '../aria/names.js';
import { roleOf } from '../aria/roles.js';
import { isInOpenMenu } from '../dom/picker.js';
import { touchBoxes } from '../dom/reach.js';
import { isInHiddenBox } from '../dom/sight.js';
import { allElements, drawnChildren } from '../dom/tree.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';

/** How well an element matches. One that is drawn beats any that is not. */
const fit = { none: 0, partly: 1, butForCase: 2, exactly: 3, drawn: 10 };

/** @typedef {(element: Element) => number} Locator */

/** @param {string} written a value, with or without quotes */
function unquoted(written) {
  return /^(["'])((?:\\.|(?!\1).)*)\1$/s.exec(written)?.[2].replace(/\\(.)/g, '$1') ?? written;
}

/**
 * @param {string} written
 * @param {string} step the whole locator, for a message
 * @returns {(...texts: (string | null | undefined)[]) => number} how well the best of some texts fits
 */
function fitTo(written, step) {
  const wanted = excerpt(unquoted(written.trim()), Infinity);
  if (!wanted) throw new Refusal(`${quote(step)} says nothing to look for`);
  const lower = wanted.toLowerCase();
  /** @param {string} text */
  const fitOf = (text) =>
    text === wanted ? fit.exactly
    : text.toLowerCase() === lower ? fit.butForCase
    : text.toLowerCase().includes(lower) ? fit.partly
    : fit.none;
  return (...texts) => Math.max(fit.none, ...texts.map((text) => (text ? fitOf(excerpt(text, Infinity)) : fit.none)));
}

/**
 * Matches the innermost elements that hold the text.
 * @param {ReturnType<typeof fitTo>} fitOf
 * @returns {Locator}
 */
function byText(fitOf) {
  /** @type {Map<Node, string>} */
  const known = new Map();
  /** @param {Node} node @returns {string} */
  const textOf = (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (node instanceof HTMLInputElement) return /^(button|submit|reset)$/.test(node.type) ? node.value : '';
    if (node.matches('script, style, noscript, head, title, textarea')) return '';
    if (!known.has(node)) known.set(node, node.localName === 'br' ? ' ' : [...drawnChildren(node)].map(textOf).join(''));
    return known.get(node) ?? '';
  };
  /** @param {Node} node @returns {boolean} a slot has no box, so its text counts as its parent's */
  const holds = (node) =>
    (node instanceof HTMLSlotElement ? [...drawnChildren(node)].some(holds) : node instanceof Element && fitOf(textOf(node)) > fit.none);
  return (element) => {
    const own = element instanceof HTMLSlotElement ? fit.none : fitOf(textOf(element));
    return own && ![...drawnChildren(element)].some(holds) ? own : fit.none;
  };
}

/**
 * @param {string} written such as button[name="Save"]
 * @param {string} step
 * @returns {Locator}
 */
function byRole(written, step) {
  const [, given, name] = /^\s*([\w-]+)\s*(?:\[\s*name\s*=(.*)\])?\s*$/is.exec(written) ?? [];
  if (!given || /["']\s*\]\s*\[/.test(name ?? '')) {
    throw new Refusal(`${quote(step)} is not of the form role=button or role=button[name="Save"]`);
  }
  const role = given.toLowerCase().replace(/^img$/, 'image');
  const fitOf = name === undefined ? null : fitTo(name, step);
  return (element) => (roleOf(element) !== role ? fit.none : fitOf ? fitOf(accessibleName(element, role)) : fit.exactly);
}

/**
 * The locator that a step of a selector is; undefined for CSS.
 * @param {string} step
 * @returns {Locator | undefined}
 */
export function locatorOf(step) {
  const [, kind, written] = /^\s*(text|label|placeholder|testid|role)\s*=(.*)$/is.exec(step) ?? [];
  if (!kind) return undefined;
  if (kind.toLowerCase() === 'role') return byRole(written, step);
  const fitOf = fitTo(written, step);
  switch (kind.toLowerCase()) {
    case 'text':
      return byText(fitOf);
    case 'placeholder':
      return (element) => fitOf(element.getAttribute('placeholder'), element.getAttribute('aria-placeholder'));
    case 'testid':
      return (element) => (fitOf(element.getAttribute('data-testid')) === fit.exactly ? fit.exactly : fit.none);
  }
  return (element) => {
    const label = element.matches('input, textarea, select, meter, progress, output, [aria-label], [aria-labelledby]')
      ? authoredName(element, false)
      : '';
    // A label often ends in a colon, or in the star of a required field.
    return fitOf(label, label.replace(/[\s:*]+$/, ''));
  };
}

/**
 * @param {Element} element
 * @param {Locator} locator
 */
export function rankOf(element, locator) {
  const rank = locator(element);
  if (rank && isInOpenMenu(element)) return rank + fit.drawn;
  return rank && touchBoxes(element).length && !isInHiddenBox(element) ? rank + fit.drawn : rank;
}

/**
 * The elements under a root, and in its open shadow roots, that match best.
 * @param {ParentNode} root
 * @param {Locator} locator
 */
export function bestMatches(root, locator) {
  const elements = allElements(root);
  const ranks = elements.map((element) => rankOf(element, locator));
  const best = ranks.reduce((most, rank) => Math.max(most, rank), fit.partly);
  const matches = new Set(elements.filter((_, i) => ranks[i] === best));
  // A component often repeats an attribute on the control in its shadow root, which is the one to act on.
  for (const match of [...matches]) {
    const tree = match.getRootNode();
    if (tree instanceof ShadowRoot) matches.delete(tree.host);
  }
  return [...matches];
}
