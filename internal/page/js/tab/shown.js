// Safari's listing does not say which tab is on screen, so each tab says it.

import { listen } from '../runtime/presence.js';
import { signal } from '../runtime/signal.js';

// Leaving a page hides its document too, though the tab stays where it is.
let pageIsLeft = false;

export function tellShown() {
  if (!pageIsLeft) signal('shown', document.visibilityState === 'visible');
}

if (window.parent === window) {
  listen('pagehide', () => (pageIsLeft = true));
  listen('pageshow', () => (pageIsLeft = false));
  listen('visibilitychange', tellShown);
  tellShown();
}
