// The browser's own functions, whatever the page has done to them. No script in a page gets a world of its own: a field
// named "parentNode" hides that property of its form, and a library can replace any built-in. So the bundler turns each
// `a.name` of a shielded script into `a[keys.name]`, and each global into such a property of the window. Here the keys
// become symbols, under which the built-ins are kept. A computed name, such as a['name'], still sees what the page sees.
//
// This folder is not rewritten, and may run after the page's scripts, so it calls as few built-ins as it can.

import { originalsOf } from './originals.js';
/** @import { Originals } from './originals.js' */

const { defineProperty, deleteProperty, ownKeys, apply, isExtensible } = Reflect;
const { isPrototypeOf } = Object.prototype;

const namespaces = ['Object', 'Array', 'String', 'Number', 'Date', 'Promise', 'Math', 'Reflect', 'JSON', 'CSS', 'console'];
const classes = [
  'Array', 'String', 'Number', 'Function', 'RegExp', 'Map', 'Set', 'WeakMap', 'WeakSet', 'WeakRef', 'Promise',
  'EventTarget', 'Node', 'CharacterData', 'Element', 'HTMLElement', 'SVGElement', 'Document', 'DocumentFragment', 'ShadowRoot',
  'HTMLFormElement', 'HTMLInputElement', 'HTMLTextAreaElement', 'HTMLSelectElement', 'HTMLLabelElement', 'HTMLSlotElement',
  'Range', 'Event', 'MutationObserver', 'History', 'Performance',
];

/** @typedef {Record<string, string | symbol>} Keys */

/** Every alias made, as a linked list. @typedef {{owner: object, key: symbol, earlier: Alias} | null} Alias @type {Alias} */
let lastAlias = null;

/**
 * Makes a property answer to a key, too. Writing a function's key replaces the function for the page only.
 * @param {object} owner
 * @param {string} name
 * @param {symbol} key
 * @param {PropertyDescriptor} kept
 */
function alias(owner, name, key, { get, set, value }) {
  /** @this {any} @param {unknown} given */
  function assign(given) {
    this[name] = given;
  }
  lastAlias = { owner, key, earlier: lastAlias };
  return defineProperty(owner, key, { get: get ?? (() => value), set: set ?? assign, configurable: true });
}

/**
 * Makes a key mean the plain name on every object that has no built-in under it.
 * @param {Originals} originals
 * @param {string} name
 * @param {symbol} key
 */
function aliasElsewhere({ realms, form }, name, key) {
  /** @this {any} */
  function get() {
    const value = this[name];
    // What a form has beyond its built-ins is its fields.
    return typeof value === 'object' && apply(isPrototypeOf, form, [this]) ? undefined : value;
  }
  for (const realm of realms) alias(realm.Object.prototype, name, key, { get });
}

/**
 * @param {string} user
 * @param {Keys} keys
 * @param {Originals} originals
 */
function keep(user, keys, originals) {
  /** @type {Record<string, symbol>} */
  const symbols = Object.create(null);
  /** @param {any} owner @param {(realm: any) => any} counterpart */
  const keepOwn = (owner, counterpart) => {
    for (const name of owner ? ownKeys(owner) : []) {
      const kept = typeof name === 'string' && name in keys && originals.describe(owner, name, counterpart);
      if (!kept || !(kept.get || typeof kept.value === 'function' || (owner === window && /^[A-Z]|^console$/.exec(name)))) continue;
      // Registered, because a node may come from another frame.
      alias(owner, name, (symbols[name] ??= Symbol.for(`${user} ${name}`)), kept);
    }
  };
  keepOwn(window, (realm) => realm);
  // The list grows if a built-in has to be taken from a new frame, whose objects then need the keys as well.
  for (const realm of originals.realms) {
    for (const name of namespaces) keepOwn(realm[name], (fresh) => fresh[name]);
    for (const name of classes) keepOwn(realm[name]?.prototype, (fresh) => fresh[name].prototype);
  }
  for (const name in symbols) {
    aliasElsewhere(originals, name, symbols[name]);
    keys[name] = symbols[name];
  }
}

/**
 * The key for each name. Until one of the two ways to keep the built-ins is called, that is the name itself.
 * @param {string} user keeps one script's keys apart from another's
 * @param {string[]} names
 */
export function nativesFor(user, names) {
  /** @type {Keys} */
  const keys = Object.create(null);
  const usePlainNames = () => {
    for (const name of names) keys[name] = name;
  };
  usePlainNames();
  const plainObject = Object.prototype;
  /** @param {boolean} late whether the page's scripts may have run */
  const keepNow = (late) => isExtensible(plainObject) && originalsOf(late, (originals) => keep(user, keys, originals));
  /** @type {(() => void)[] | null} */
  let waiting = null;
  /** @param {() => void} action */
  const whenKept = (action) => (waiting ? waiting.push(action) : action());
  /**
   * The browser's own start-up scripts run once there is a root element, with microtasks between them. The page's need
   * something inside that element.
   */
  const keepAfterStartUp = () => {
    if (document.documentElement) return void keepNow(true);
    const actions = (waiting = /** @type {(() => void)[]} */ ([]));
    new MutationObserver((_, observer) => {
      if (!document.documentElement?.firstChild) return;
      observer.disconnect();
      keepNow(false);
      waiting = null;
      for (const action of actions) action();
    }).observe(document, { childList: true, subtree: true });
  };
  /** A page that hardens its built-ins, as SES does, first strips them of what it does not know. */
  const verify = () => keys.push === 'push' || keys.push in plainObject || usePlainNames();
  for (const type of ['DOMContentLoaded', 'load']) apply(EventTarget.prototype.addEventListener, window, [type, verify, true]);
  /** Takes the keys off the built-ins again. */
  const forget = () => {
    usePlainNames();
    for (; lastAlias; lastAlias = lastAlias.earlier) deleteProperty(lastAlias.owner, lastAlias.key);
  };
  return { keys, keepNow, keepAfterStartUp, whenKept, verify, forget };
}
