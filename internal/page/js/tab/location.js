// Where the tab is, and when it has got there.

import { signal } from '../runtime/signal.js';
import { excerpt } from '../runtime/text.js';

// Routers wrap these, and must not hear of what is done here.
const { go: traverseHistory, replaceState: replaceHistoryEntry } = History.prototype;

export function whereabouts() {
  return { url: location.href.slice(0, 2000), title: document.title.slice(0, 500) };
}

/** @param {string} url */
export function isSameDocument(url) {
  return new URL(url).href.split('#')[0] === location.href.split('#')[0];
}

if (window.parent === window) {
  window.addEventListener('popstate', () => signal('traversed', {}), true);
  window.addEventListener('pageshow', (event) => event.persisted && signal('restored', {}), true);
}

export function firstWords() {
  return excerpt(document.body?.innerText, 300);
}

/** @param {number} steps */
export function goInHistory(steps) {
  traverseHistory.call(history, steps);
}

/** @param {string} url */
export function showAddress(url) {
  replaceHistoryEntry.call(history, history.state, '', url);
}
