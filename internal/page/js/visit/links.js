// The links that a crawl may follow.

import { allElements } from '../dom/tree.js';
import { excerpt } from '../runtime/text.js';

const mostLinks = 5000;

// With these, Rails, Turbo, htmx and their like send a form or ask first.
const acting = /^(data-(turbo-|request-)?(method|confirm|remote|modal-confirm|fetch-method)|(data-)?hx-(post|put|patch|delete|confirm))$/;

/** Those in closed menus too, as most of a phone's are. */
export function listLinks() {
  const links = allElements().filter((element) => element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement);
  return links
    .filter((link) => link.hasAttribute('href') && /^https?:$/.test(link.protocol))
    .slice(0, mostLinks)
    .map((link) => {
      const parts = [link, ...[...link.querySelectorAll('i, svg, use, img, span')].slice(0, 8)];
      const valuesOf = (/** @type {string[]} */ names) => parts.flatMap((part) => names.map((name) => part.getAttribute(name) ?? ''));
      return {
        url: link.href,
        words: [link.textContent, ...valuesOf(['aria-label', 'title', 'alt'])].filter(Boolean).map((text) => excerpt(text, 80)),
        looks: excerpt(valuesOf(['class', 'id']).join(' '), 300),
        acts:
          link.getAttributeNames().some((name) => acting.test(name) && link.getAttribute(name)?.toLowerCase() !== 'get') ||
          /confirm|submit/.test(link.getAttribute('onclick') ?? ''),
        download: link.hasAttribute('download'),
      };
    });
}
