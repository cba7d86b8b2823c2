// How this frame was when each client of the host last had a snapshot of it, or an action's diff.

import { viewport } from '../dom/geometry.js';
import { onLeaving } from '../runtime/presence.js';
import { Baseline, survey } from './baseline.js';
import { Region } from './region.js';
/** @import { Survey } from './baseline.js' */

/**
 * One look of a client's, and the one before it, which may have been at another document.
 * @typedef {{client: string, id: string, previous: string}} Look
 */

const maxClients = 8;

/** @type {Map<string, {id: string, baseline: Baseline}>} the oldest first */
const looks = new Map();

/** @param {string} client */
function forget(client) {
  looks.get(client)?.baseline.end();
  looks.delete(client);
}

function forgetAll() {
  [...looks.keys()].forEach(forget);
  window.removeEventListener('pagehide', forgetAll);
}

onLeaving(forgetAll);

/**
 * @param {Look} look
 * @param {Survey} seen
 */
export function keepLook({ client, id }, seen) {
  forget(client);
  looks.set(client, { id, baseline: new Baseline(seen, true) });
  // A page that comes back from the back-forward cache is not what anyone saw last.
  window.addEventListener('pagehide', forgetAll);
  if (looks.size > maxClients) forget([...looks.keys()][0]);
}

/**
 * What has changed since the client's previous look, or null if that was not at this document.
 * @param {{look: Look, lookedAt?: number}} args an iframe is told when that was: in one that is younger, all is new
 */
export function changesSinceLook({ look, lookedAt = Infinity }) {
  const kept = looks.get(look.client);
  const isNew = performance.timeOrigin >= lookedAt;
  const baseline = kept?.id === look.previous ? kept.baseline : isNew && new Baseline({ region: new Region(null), entries: new Map() });
  if (!baseline) {
    keepLook(look, survey([]));
    return null;
  }
  const { now, ...found } = baseline.compare();
  baseline.end();
  keepLook(look, now);
  return {
    ...found, lookedAt: performance.timeOrigin + baseline.madeAt,
    url: location.href, title: document.title, viewport: viewport(), height: document.documentElement.scrollHeight,
  };
}
