// The seal on a document that the check has touched: the document may read, and may not write. What it tries is held
// here, before a service worker, a worker or another tab can learn of it. The host holds the rest.

import { listen, onLeaving } from '../runtime/presence.js';
import { signal } from '../runtime/signal.js';

/**
 * @typedef {object} Terms
 * @property {string} allowed the pattern of the addresses that the user has let out; '' for none
 * @property {boolean} screened the host sees all that leaves the phone, and throws away what a worker stores
 * @property {boolean} forOpener the user has asked for this tap, so the page may set a cookie, and go to another address
 * @property {number} lifeMs how long it holds against a person's touch, should the host have died
 */

/**
 * @typedef {object} Progress
 * @property {number} until when its lifeMs ends
 * @property {boolean} lingers the check has done with it, and it holds until somebody uses the page
 * @property {boolean} edited the page has heard our keys
 * @property {((succeed: boolean) => void)[]} waiting what answers each request that is held
 * @property {(() => void) | null} putBack restores the storage
 * @property {() => void} breakIt
 */

/** @typedef {Terms & Progress} Seal */

/** @type {Seal | null} */
let own = null;
/** That of the frame around this one, if it has the same origin. @type {() => Seal | null} */
let outer = () => null;
let isInner = false;
let commandsRunning = 0;

/** A frame that a sealed page makes is sealed from its first line, or the page could borrow its built-ins. */
export function currentSeal() {
  return outer() ?? own;
}

/** The seal that a write must now obey. A caller's own script is a use of the page. */
export function holdingSeal() {
  if (commandsRunning) breakIfDone();
  return currentSeal();
}

/** The seal, unless it is one for an opener. */
export function fullSeal() {
  const seal = holdingSeal();
  return seal && !seal.forOpener ? seal : null;
}

/**
 * Runs a command of the host's, so that what the page does in answer is known to have been asked for.
 * @template T
 * @param {() => T} command
 */
export function asCommand(command) {
  commandsRunning++;
  try {
    return command();
  } finally {
    commandsRunning--;
  }
}

/**
 * Tells the host of something that was not sent.
 * @param {'request' | 'socket' | 'worker' | 'tab' | 'form'} kind
 * @param {string} [method]
 * @param {string} [url]
 */
export function noteHeld(kind, method, url) {
  signal('held', { kind, method, url: url?.slice(0, 2000) });
}

/**
 * Gives what puts localStorage and sessionStorage back as they are now. They take writes as plain properties, which
 * cannot be held.
 */
function rememberStorage() {
  try {
    const areas = [localStorage, sessionStorage].map((area) => ({ area, items: new Map(itemsOf(area)) }));
    return () => {
      for (const { area, items } of areas) {
        for (const [key] of itemsOf(area)) if (!items.has(key)) area.removeItem(key);
        for (const [key, value] of items) if (area.getItem(key) !== value) area.setItem(key, value);
      }
    };
  } catch {
    return () => {}; // a sandboxed frame has none
  }
}

/**
 * @param {Storage} area
 * @returns {[string, string][]}
 */
export function itemsOf(area) {
  const keys = Array.from({ length: area.length }, (_, index) => area.key(index) ?? '');
  return keys.sort().map((key) => [key, area.getItem(key) ?? '']);
}

/**
 * Seals the document, or renews its seal.
 * @param {Terms} terms
 */
export function closeSeal(terms) {
  if (isInner) return;
  own ??= { ...terms, until: 0, lingers: false, edited: false, waiting: [], putBack: null, breakIt: breakSeal };
  Object.assign(own, terms, { until: Date.now() + terms.lifeMs, lingers: false });
  own.putBack ??= rememberStorage();
}

/**
 * Ends the wait of the requests that were held. Those that may have our text seem to have arrived, or the page would send
 * them again. The others fail, so that the page knows them to be unsaved.
 */
export function answerHeld() {
  for (const answer of own?.waiting.splice(0) ?? []) answer(own?.edited ?? false);
}

export function putStorageBack() {
  own?.putBack?.();
}

/** A document that has heard our keys may remember them, so it stays sealed until it is used. */
export function releaseSeal() {
  putStorageBack();
  if (own?.edited) Object.assign(own, { lingers: true, putBack: null });
  else breakSeal();
}

function breakSeal() {
  answerHeld();
  putStorageBack();
  own = null;
}

function breakIfDone() {
  const seal = currentSeal();
  if (seal && (seal.lingers || Date.now() > seal.until)) seal.breakIt();
}

/** @param {string} entry the global of these scripts */
export function startSealing(entry) {
  try {
    const around = window.parent !== window && Reflect.get(window.parent, entry);
    if (around) [outer, isInner] = [around.currentSeal, true];
  } catch {
    // It has another origin, so the host seals this frame by itself.
  }
  for (const type of ['touchstart', 'click', 'keydown', 'input', 'change', 'submit']) {
    listen(type, (event) => (event.isTrusted || commandsRunning) && breakIfDone());
  }
  // A page saves as it is left. Listeners are called in the order in which they came, so the page's come after these.
  for (const type of ['beforeunload', 'pagehide', 'visibilitychange', 'unload']) {
    listen(type, (event) => {
      if (!fullSeal()) return;
      event.stopImmediatePropagation();
      putStorageBack();
    });
  }
  onLeaving(breakSeal);
}
