// What the host asks a page before and after it changes what is emulated.

import { Refusal } from '../runtime/refusal.js';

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
