// A tab that the page closes leaves Safari's listing just as one that has crashed does, so it says so first.

import { signal } from '../runtime/signal.js';

if (window.parent === window) {
  const closeTab = window.close;
  window.close = function close() {
    signal('closing', true);
    closeTab.call(window);
  };
  // Its opener can close it too.
  window.addEventListener('pagehide', () => window.closed && signal('closing', true), true);
}
