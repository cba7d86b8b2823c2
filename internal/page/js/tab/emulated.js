// What the host asks a page before and after it changes what is emulated.

import { onLeaving } from '../runtime/presence.js';
import { Refusal } from '../runtime/refusal.js';

// The imitations are a bundle of their own, which is told that nothing is set any more.
onLeaving(() => {
  const imitations = Symbol.for('ios-safari emulation');
  Reflect.get(window, imitations)?.({});
  Reflect.deleteProperty(window, imitations);
});

/** @param {string} timeZone @returns {string} as this Safari spells it */
export function zoneNamed(timeZone) {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal(`there is no time zone ${JSON.stringify(timeZone)}: give a name such as Europe/Berlin or UTC`);
  }
}

export function preferences() {
  return {
    colorScheme: matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light',
    reducedMotion: matchMedia('(prefers-reduced-motion: reduce)').matches,
  };
}

export function hasServiceWorker() {
  return Boolean(navigator.serviceWorker?.controller);
}
