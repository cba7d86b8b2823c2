// The links that a crawl may follow.

import { allElements, nearest } from '../dom/tree.js';
import { excerpt } from '../runtime/text.js';

const mostLinks = 5000;
const mostText = 4000;

// With these, Rails, Turbo, htmx and their like send a form or ask first.
const acting = /^(data-(turbo-|request-)?(method|confirm|remote|modal-confirm|fetch-method)|(data-)?hx-(post|put|patch|delete|confirm))$/;

/** Those in closed menus too, as most of a phone's are. */
export function listLinks() {
  const links = allElements()
    .filter((element) => element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement)
    .filter((link) => link.hasAttribute('href') && /^https?:$/.test(link.protocol));
  return { links: links.slice(0, mostLinks).map(describeLink), text: excerpt(document.body?.innerText ?? '', mostText) };
}

/** @param {HTMLAnchorElement | HTMLAreaElement} link */
function describeLink(link) {
  const parts = [link, ...[...link.querySelectorAll('i, svg, use, img, span')].slice(0, 8)];
  const valuesOf = (/** @type {string[]} */ names) => parts.flatMap((part) => names.map((name) => part.getAttribute(name) ?? ''));
  const declaring = link.querySelector('[lang]') ?? nearest(link, (box) => box.hasAttribute('lang'));
  return {
    url: link.href,
    words: [textOf(link), ...valuesOf(['aria-label', 'title', 'alt'])].filter(Boolean).map((text) => excerpt(text, 200)),
    looks: excerpt(valuesOf(['class', 'id', 'data-icon', 'data-testid']).join(' '), 300),
    acts:
      link.getAttributeNames().some((name) => acting.test(name) && link.getAttribute(name)?.toLowerCase() !== 'get') ||
      /confirm|submit/.test(link.getAttribute('onclick') ?? ''),
    download: link.hasAttribute('download'),
    inNavigation: nearest(link, (box) => box.matches('nav, [role=navigation]')) !== null,
    language: declaring?.getAttribute('lang') ?? '',
    ownLanguage: declaring !== null && !declaring.matches('html, body'),
  };
}

/**
 * Unlike textContent, this keeps an icon's name apart from the label that follows it.
 * @param {Node} node
 * @returns {string}
 */
function textOf(node) {
  return node instanceof Text ? node.data : [...node.childNodes].map(textOf).join(' ').trim();
}
