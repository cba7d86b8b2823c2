// The parts of the network that the protocol's interception does not reach.

import { patch, wrapConstructor } from './patch.js';

// Browsers refuse this port before they connect, and the socket then fails as any other does.
const refusedPort = '1';

let wasOffline = false;

/** @param {boolean} offline */
export function setOffline(offline) {
  if (offline) patch(Navigator.prototype, 'onLine', { get: () => false });
  if (offline !== wasOffline) dispatchEvent(new Event(offline ? 'offline' : 'online'));
  wasOffline = offline;
}

/** @param {boolean} offline @param {string | undefined} hosts the pattern of the hosts that are allowed */
export function limitSockets(offline, hosts = '') {
  wrapConstructor(window, 'WebSocket', ([address, ...rest]) => {
    const url = new URL(address, document.baseURI);
    if (!offline && new RegExp(hosts).test(url.hostname)) return [address, ...rest];
    url.port = refusedPort;
    return [url, ...rest];
  });
}
