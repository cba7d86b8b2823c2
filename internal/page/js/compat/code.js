// The scripts and styles that a document holds or names, for the host to read.

import { idOf } from '../dom/ids.js';
import { selectorOf } from '../dom/selector.js';
import { allElements, nearest } from '../dom/tree.js';

/**
 * A piece of code: its text, or else its address.
 * @typedef {{language: string, element: number, what?: string, text?: string, url?: string}} Piece
 */

const classicTypes = /^((text|application)\/(x-)?(java|ecma)script)?$/;

// A development server adds these, and they are never shipped.
const developerTools = 'nextjs-portal, vite-error-overlay, astro-dev-toolbar';

function elementsOfTheApp() {
  const elements = allElements();
  if (!document.querySelector(developerTools)) return elements;
  return elements.filter((element) => !nearest(element, (box) => box.matches(developerTools)));
}

/** The document, and every open shadow root. @param {Element[]} elements */
function rootsOf(elements) {
  return [document, ...elements.flatMap((element) => element.shadowRoot ?? [])];
}

/** The rules of a sheet that was made by script, which has no other text. @param {CSSStyleSheet | null} sheet */
function rulesOf(sheet) {
  return Array.from(sheet?.cssRules ?? [], (rule) => rule.cssText).join('\n');
}

/**
 * The code that an element is, without that of its attributes.
 * @param {Element} element
 * @returns {Omit<Piece, 'element'>[]}
 */
function codeOf(element) {
  if (element instanceof HTMLScriptElement) {
    const type = element.type.trim().toLowerCase();
    if (type !== 'module' && (element.noModule || !classicTypes.test(type))) return [];
    const language = type === 'module' ? 'module' : 'script';
    return [element.src ? { language, url: element.src } : { language, what: 'the script', text: element.text }];
  }
  if (element instanceof HTMLLinkElement && element.sheet) return [{ language: 'sheet', url: element.href }];
  if ((element instanceof HTMLStyleElement || element instanceof SVGStyleElement) && element.sheet) {
    return [{ language: 'sheet', what: 'the styles', text: element.textContent?.trim() ? element.textContent : rulesOf(element.sheet) }];
  }
  return [];
}

/**
 * @param {Element} element
 * @returns {Omit<Piece, 'element'>[]}
 */
function codeInAttributesOf(element) {
  return Array.from(element.attributes).flatMap(({ name, value }) => {
    const language = name === 'style' ? 'declarations' : name.startsWith('on') && name in element ? 'handler' : '';
    return language ? [{ language, what: `the ${name} attribute`, text: value }] : [];
  });
}

/** Each piece of code once, with the first element that has it. */
export function listCode() {
  const elements = elementsOfTheApp();
  /** @type {Map<string | undefined, Piece>} */
  const pieces = new Map();
  /** @param {Omit<Piece, 'element'>} piece @param {Element} element */
  const add = (piece, element) => {
    const key = piece.url ?? piece.text;
    if (key && !pieces.has(key)) pieces.set(key, { ...piece, element: idOf(element) });
  };
  for (const element of elements) {
    for (const piece of [...codeOf(element), ...codeInAttributesOf(element)]) add(piece, element);
  }
  for (const root of rootsOf(elements)) {
    const host = root instanceof ShadowRoot ? root.host : document.documentElement;
    for (const sheet of root.adoptedStyleSheets) add({ language: 'sheet', what: 'an adopted sheet', text: rulesOf(sheet) }, host);
  }
  return Array.from(pieces.values());
}

/**
 * For each selector, the first element that it matches, or '' for none. One that cannot be parsed is left out.
 * @param {{selectors: string[]}} args
 */
export function firstMatches({ selectors }) {
  const roots = rootsOf(elementsOfTheApp());
  return selectors.flatMap((selector) => {
    try {
      const element = roots.map((root) => root.querySelector(selector)).find(Boolean);
      return [{ selector, element: element ? selectorOf(element) : '' }];
    } catch {
      return [];
    }
  });
}
