// Trying a patch in the page, and taking it out again.

import { isInHiddenBox } from '../dom/sight.js';
import { isRendered } from '../dom/visibility.js';

/** @typedef {{css?: string, script?: string, head?: string, attributes?: Record<string, string>, target?: string}} Patch */

/** @type {(() => unknown)[]} */
const undos = [];

/** @param {Patch} patch */
export function applyPatch({ css, script, head, attributes, target }) {
  if (css) addStyle(css);
  if (head) document.head.insertAdjacentHTML('beforeend', head);
  if (script) runScript(script);
  if (attributes && target) setAttributes(target, attributes);
}

/**
 * As if they were in the page's source, so also on an element that it draws later.
 * @param {string} target
 * @param {Record<string, string>} attributes
 */
function setAttributes(target, attributes) {
  const set = () => {
    for (const element of document.querySelectorAll(target)) {
      for (const [name, value] of Object.entries(attributes)) {
        const was = element.getAttribute(name);
        if (was === value) continue;
        undos.push(() => (was === null ? element.removeAttribute(name) : element.setAttribute(name, was)));
        element.setAttribute(name, value);
      }
    }
  };
  const observer = new MutationObserver(set);
  observer.observe(document, { childList: true, subtree: true });
  undos.push(() => observer.disconnect());
  set();
}

/**
 * A style element, as a developer would paste it. Its rules come by the CSSOM if a content security policy forbids it.
 * @param {string} css
 */
function addStyle(css) {
  const style = document.createElement('style');
  style.textContent = css;
  document.head.append(style);
  undos.push(() => style.remove());
  if (style.sheet) return;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  undos.push(() => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)));
}

/**
 * Runs a patch's script, and notes its listeners and what it sets on the root.
 * @param {string} script
 */
function runScript(script) {
  const root = document.documentElement;
  const known = new Set(root.style);
  const hadStyle = root.hasAttribute('style');
  const add = Reflect.get(EventTarget.prototype, 'addEventListener');
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (original, owner, [type, listener, options]) => {
    undos.push(() => (owner ?? window).removeEventListener(type, listener, options));
    return Reflect.apply(original, owner, [type, listener, options]);
  };
  Reflect.set(EventTarget.prototype, 'addEventListener', new Proxy(add, { apply }));
  try {
    Reflect.get(window, 'eval')(script);
  } finally {
    Reflect.set(EventTarget.prototype, 'addEventListener', add);
  }
  undos.push(() => {
    root.removeAttribute('data-keyboard');
    for (const name of [...root.style]) if (/^--(vv|field)-/.test(name) && !known.has(name)) root.style.removeProperty(name);
    if (!hadStyle && !root.style.length) root.removeAttribute('style');
  });
}

export function removePatch() {
  for (const undo of undos.splice(0).reverse()) undo();
}

/**
 * Whether the page has what a patch changes, and shows it.
 * @param {{target: string}} args
 */
export function showsTarget({ target }) {
  return [...document.querySelectorAll(target)].some((element) => isRendered(element) && !isInHiddenBox(element));
}
