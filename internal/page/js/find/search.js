// Finding elements by text or role anywhere in a frame.

import { accessibleName } from '../aria/names.js';
import { controlValue, roleOf, rolesNamedByContent } from '../aria/roles.js';
import { allElements, nearest } from '../dom/tree.js';

const maxMatches = 100;

/** @param {string | null | undefined} text */
function folded(text) {
  return (text ?? '').replace(/\s+/g, ' ').toLowerCase();
}

/**
 * The innermost elements that show the words, or are named by them.
 * @param {Element[]} elements in document order
 * @param {string} words folded
 */
function elementsSaying(elements, words) {
  /** @param {Element} element */
  const says = (element) => {
    if (element.matches('script, style, noscript')) return false;
    const hasOwnName = element.matches('input, textarea, select, img, iframe, [aria-label], [aria-labelledby], [title]');
    const role = hasOwnName ? roleOf(element) : '';
    if (hasOwnName && folded(`${accessibleName(element, role)}\n${controlValue(element, role) ?? ''}`).includes(words)) return true;
    const holds = (/** @type {Node} */ node) => folded(node.textContent).includes(words);
    const isInnermost = (/** @type {Element | ShadowRoot} */ box) => holds(box) && ![...box.children].some(holds);
    return isInnermost(element) || (element.shadowRoot !== null && isInnermost(element.shadowRoot));
  };
  return elements.filter(says);
}

/**
 * What to show for a match: its row or item, since that holds the controls that go with it, or else its control.
 * @param {Element} match
 */
function contextOf(match) {
  const item = nearest(match, (box) => /^(row|listitem|article)$/.test(roleOf(box)));
  if (item && !item.getElementsByTagName('*')[60]) return item;
  return nearest(match, (box) => rolesNamedByContent.has(roleOf(box))) ?? match.closest('option, label')?.closest('select, label') ?? match;
}

/**
 * Elements for a query, which is words, a role, or a role and then words of the name: `button Save`.
 * @param {Element} root
 * @param {string} query
 * @returns {{found: Element[], more: number}}
 */
export function searchFor(root, query) {
  const words = folded(query).trim();
  const [, role, name] = /^(\S*) ?"?(.*?)"?$/.exec(words) ?? [];
  const elements = allElements(root);
  const byRole = elements.filter(
    (element) =>
      roleOf(element) === role && (!name || folded(accessibleName(element, role) || element.textContent).includes(name)),
  );
  /** @type {Set<Element>} */
  const found = new Set();
  const matches = byRole.length ? byRole : elementsSaying(elements, words);
  let looked = 0;
  for (; looked < matches.length && found.size < maxMatches; looked++) {
    const match = matches[looked];
    const shown = byRole.length ? match : contextOf(match);
    if (shown.getClientRects().length && !nearest(shown, (box) => found.has(box))) found.add(shown);
  }
  return { found: [...found], more: matches.length - looked };
}
