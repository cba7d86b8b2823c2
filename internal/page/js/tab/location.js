// Where the tab is, and when it has got there.

import { listen } from '../runtime/presence.js';
import { signal } from '../runtime/signal.js';
import { excerpt } from '../runtime/text.js';
import { later } from '../runtime/waiting.js';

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
  listen('popstate', () => signal('traversed', {}));
  listen('pageshow', (event) => event.persisted && signal('restored', {}));
  // A load that is stopped has no load event, and from iOS 26.2 no event of the protocol either.
  // See WebKit's pull request 49546.
  listen('readystatechange', () => {
    if (document.readyState !== 'complete') return;
    // Nor does the protocol say from then on that a refresh tag is about to replace the page.
    const refresh = document.querySelector('meta[http-equiv=refresh i]')?.getAttribute('content');
    if (refresh) signal('refresh', { refresh: refresh.slice(0, 20) });
    later(() => signal('complete', {}), 0);
  });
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
