// Safari's listing does not say which tab is on screen, so each tab says it.

import { signal } from '../runtime/signal.js';

// Leaving a page hides its document too, though the tab stays where it is.
let pageIsLeft = false;

export function tellShown() {
  if (!pageIsLeft) signal('shown', document.visibilityState === 'visible');
}

if (window.parent === window) {
  window.addEventListener('pagehide', () => (pageIsLeft = true), true);
  window.addEventListener('pageshow', () => (pageIsLeft = false), true);
  window.addEventListener('visibilitychange', tellShown, true);
  tellShown();
}
