// Where the tab is, and when it has got there.

import { beforeDefault } from '../input/activation.js';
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

/** Whether a click that is left to the browser brings another document into this window. @param {Event} click */
function leadsAway(click) {
  const control = click.composedPath().find((node) => node instanceof Element && node.matches('a[href], button, input, label, select'));
  if (!(control instanceof HTMLAnchorElement) || control.hasAttribute('download') || control.isContentEditable) return false;
  const target = control.target || (document.querySelector('base[target]')?.getAttribute('target') ?? '');
  return /^https?:$/.test(control.protocol) && /^(_self|_top|_parent)?$/i.test(target) && !isSameDocument(control.href);
}

if (window.parent === window) {
  // The protocol says nothing of a link until Safari's own process has agreed to it, which on a busy machine is late.
  listen('click', (event) => event.isTrusted && leadsAway(event) && beforeDefault(event, () => signal('following', {})));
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
