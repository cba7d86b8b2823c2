// Telling the host of each link that asks for a download. The protocol has no event for one.

import { replace } from '../runtime/presence.js';
import { documentToken, signal } from '../runtime/signal.js';
import { onActivation } from './activation.js';

const maxKeptBlobs = 8;

/** @type {Map<string, Blob>} */
const blobsByAddress = new Map();

/** A page often revokes a blob's address as soon as it has clicked the link. @type {Map<string, Blob>} */
export const clickedBlobs = new Map();

let downloadCount = 0;

/** @param {HTMLAnchorElement} link */
function tellOf({ href, download, origin, protocol }) {
  // Safari follows a link to another origin as if it had no download attribute. See WebKit's HTMLAnchorElement.cpp.
  if (origin !== window.origin && protocol !== 'data:') return;
  const key = `${documentToken} ${++downloadCount}`;
  const blob = protocol === 'data:' ? new Blob([href], { type: 'text/uri-list' }) : blobsByAddress.get(href);
  if (blob) clickedBlobs.set(key, blob);
  clickedBlobs.delete(`${documentToken} ${downloadCount - maxKeptBlobs}`);
  signal('download', { key, document: documentToken, url: protocol === 'data:' ? href.slice(0, 100) : href, name: download });
}

/**
 * @param {'createObjectURL' | 'revokeObjectURL'} name
 * @param {(given: any, result: any) => unknown} after
 */
function follow(name, after) {
  /** @type {ProxyHandler<any>['apply']} */
  const apply = (original, self, args) => {
    const result = Reflect.apply(original, self, args);
    after(args[0], result);
    return result;
  };
  replace(URL, name, new Proxy(Reflect.get(URL, name), { apply }));
}

export function followDownloads() {
  onActivation(HTMLAnchorElement, 'a[href][download]', (link) => tellOf(/** @type {HTMLAnchorElement} */ (link)));
  follow('createObjectURL', (blob, address) => blobsByAddress.set(address, blob));
  follow('revokeObjectURL', (address) => blobsByAddress.delete(address));
}
