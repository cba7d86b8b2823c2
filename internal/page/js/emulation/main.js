// What the protocol cannot emulate is imitated here. This is a bundle of its own, which a document gets only while
// something is set, and which works on the built-ins that the page sees.

import { setGeolocation } from './geolocation.js';
import { setFormats } from './locale.js';
import { limitSockets, setOffline } from './network.js';
import { patch, undoPatches } from './patch.js';
import { holdNewTabs, tellOpener } from './tabs.js';
import { setTimeZone } from './timezone.js';

/**
 * Replaces all that an earlier call set.
 * @param {{offline?: boolean, geolocation?: import('./geolocation.js').Place, locale?: string, timezone?: string,
 *   user_agent?: string, hosts?: string, heldTabs?: string}} values
 */
export function apply({ offline = false, geolocation, locale, timezone, user_agent: userAgent, hosts, heldTabs }) {
  undoPatches();
  if (timezone) setTimeZone(timezone);
  if (locale || timezone) setFormats(locale, timezone);
  if (offline || hosts) limitSockets(offline, hosts);
  if (userAgent) patch(Navigator.prototype, 'userAgent', { get: () => userAgent });
  if (heldTabs) holdNewTabs(new RegExp(heldTabs));
  setGeolocation(geolocation);
  setOffline(offline);
  tellOpener();
}
