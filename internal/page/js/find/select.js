// From a selector to elements. ` >>> ` steps into a shadow root or an iframe.

import { accessibleName } from '../aria/names.js';
import { roleOf } from '../aria/roles.js';
import { childFrame, isFrameElement } from '../dom/frames.js';
import { elementById, idOf } from '../dom/ids.js';
import { allElements, isWithin, parentOf, shadowOf } from '../dom/tree.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { documentToken } from '../runtime/signal.js';
import { excerpt } from '../runtime/text.js';
import { bestMatches, locatorOf, rankOf } from './locators.js';
/** @import { ChildFrame } from '../dom/frames.js' */

/** @typedef {{selector?: string, index?: number, document?: string, id?: number}} Target */
/** @typedef {{frame: ChildFrame, selector: string}} InsideFrame */

/**
 * Splits at the first `>>>` that is outside quotes.
 * @param {string} selector
 * @returns {[string, string | undefined]}
 */
function splitAtBoundary(selector) {
  const tokens = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|>>>/gs;
  for (let token; (token = tokens.exec(selector)); ) {
    if (token[0] === '>>>') return [selector.slice(0, token.index), selector.slice(tokens.lastIndex)];
  }
  return [selector, undefined];
}

/**
 * What a plain selector matches under a root; failing that, inside its open shadow roots.
 * @param {ParentNode} root
 * @param {string} selector
 */
function matchesUnder(root, selector) {
  const locator = locatorOf(selector);
  if (locator) return bestMatches(root, locator);
  let found;
  try {
    found = [...root.querySelectorAll(selector)];
  } catch {
    throw new Refusal(`${quote(selector.trim())} is not a valid CSS selector, nor text=, label=, placeholder=, testid= or role=`);
  }
  return found.length ? found : allElements(root).filter((element) => element.matches(selector));
}

/**
 * The elements that a selector matches in this frame, or the iframe that it leads into.
 * @param {string} selector
 * @param {ParentNode} [root]
 * @returns {Element[] | InsideFrame}
 */
export function select(selector, root = document) {
  const [first, rest] = splitAtBoundary(selector);
  const found = matchesUnder(root, first);
  if (rest === undefined) return found;
  /** @type {Element[]} */
  let inner = [];
  for (const host of found) {
    if (isFrameElement(host)) return { frame: childFrame(host), selector: rest };
    const within = locatorOf(first) || locatorOf(rest) ? host : shadowOf(host);
    const below = within ? select(rest, within) : [];
    if (!Array.isArray(below)) return below;
    inner = inner.concat(below);
  }
  return [...new Set(inner)];
}

/**
 * @param {Target} target
 * @returns {Element | InsideFrame}
 */
export function resolve({ selector, index = 0, document: token, id = 0 }) {
  if (selector === undefined) {
    if (token !== documentToken) throw new Refusal('its page has been left or reloaded', 'gone');
    const element = elementById(id);
    if (!element) throw new Refusal('it has been removed from the page', 'gone');
    return element;
  }
  const found = select(selector);
  if (!Array.isArray(found)) return found;
  if (!found.length) throw new Refusal('no element matches', 'missing');
  if (index >= found.length) throw new Refusal(`index ${index} is too high: ${found.length} match, counted from 0`);
  return found[index];
}

/**
 * All that a selector matches beside its first match, which may have been reached through iframes or by a ref.
 * @param {string} selector
 * @param {Element} first
 */
export function fellowMatches(selector, first) {
  if (selector.trim().startsWith('@')) return [first];
  // The steps that led into this frame mean nothing in it, so drop steps until the first match is the known one.
  for (let rest = /** @type {string | undefined} */ (selector); rest; rest = splitAtBoundary(rest)[1]) {
    const matches = select(rest);
    if (Array.isArray(matches) && matches[0] === first) return matches;
  }
  return [first];
}

/**
 * What a selector with a locator in it matches in this frame, and how well.
 * @param {string} selector
 * @param {Element} first
 */
export function locate(selector, first) {
  let last = selector;
  for (let rest; (rest = splitAtBoundary(last)[1]) !== undefined; ) last = rest;
  const locator = locatorOf(last);
  const mostNamed = 8;
  const matches = fellowMatches(selector, first);
  const names = matches.slice(0, mostNamed).map((match) => tellApart(match, matches));
  return { rank: locator ? rankOf(first, locator) : 0, ids: matches.map(idOf), names };
}

/**
 * Names a match, with the words around it that the others do not share, such as those of its row.
 * @param {Element} match
 * @param {Element[]} matches
 */
function tellApart(match, matches) {
  // Alone in the only frame, it cannot be ambiguous, and its name is never read.
  if (matches.length === 1 && window.parent === window && !document.querySelector('iframe, frame')) return '';
  const role = roleOf(match);
  const own = excerpt(match.textContent, 60);
  let around = match;
  /** @param {Element} box */
  const holdsAnother = (box) => matches.some((other) => other !== match && isWithin(other, box));
  for (let outer = parentOf(match); outer && outer !== document.body && !holdsAnother(outer); outer = parentOf(outer)) around = outer;
  const context = excerpt(around.textContent, 60);
  const name = `${role || match.localName} ${quote(excerpt(accessibleName(match, role), 60) || own)}`;
  return context === own ? name : `${name} in ${quote(context)}`;
}
