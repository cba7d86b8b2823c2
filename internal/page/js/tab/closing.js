// A tab that the page closes leaves Safari's listing just as one that has crashed does, so it says so first.

import { listen, replace } from '../runtime/presence.js';
import { signal } from '../runtime/signal.js';

if (window.parent === window) {
  const closeTab = window.close;
  replace(window, 'close', function close() {
    signal('closing', true);
    closeTab.call(window);
  });
  // Its opener can close it too.
  listen('pagehide', () => window.closed && signal('closing', true));
}
