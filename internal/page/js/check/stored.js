// What an origin has stored, to compare before and after a check.

import { itemsOf, putStorageBack } from '../seal/seal.js';

// A store that has more is compared by these and by its count.
const mostRecords = 2000;

/** @param {unknown} value */
function hashOf(value) {
  /** @param {string} _ @param {any} part */
  const spell = (_, part) => {
    if (part instanceof Blob) return [part.size, part.type];
    if (part instanceof ArrayBuffer || ArrayBuffer.isView(part)) return new Uint8Array('buffer' in part ? part.buffer : part).join();
    if (part instanceof Map || part instanceof Set) return [...part];
    return typeof part === 'bigint' ? `${part}` : part;
  };
  let text = 'a value that holds itself';
  try {
    text = JSON.stringify(value, spell);
  } catch {
    // Only its store's count can tell.
  }
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${text.length} ${hash}`;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  });
}

/** @param {string} name */
async function hashDatabase(name) {
  const database = await resultOf(indexedDB.open(name));
  database.addEventListener('versionchange', () => database.close());
  const hashes = [];
  for (const storeName of database.objectStoreNames) {
    const store = database.transaction(storeName).objectStore(storeName);
    const requests = [store.count(), store.getAllKeys(null, mostRecords), store.getAll(null, mostRecords)];
    const [count, keys, values] = await Promise.all(requests.map((request) => resultOf(/** @type {IDBRequest} */ (request))));
    if (count) hashes.push([storeName, count, hashOf(keys), hashOf(values)]);
  }
  database.close();
  return hashOf(hashes);
}

/** @returns {Promise<any>} the origin's private file system, or undefined where it has none */
async function fileSystem() {
  try {
    return await navigator.storage.getDirectory();
  } catch {
    return undefined;
  }
}

/**
 * @param {any} folder
 * @returns {Promise<unknown[]>}
 */
async function listFiles(folder) {
  const files = [];
  for await (const [name, handle] of folder?.entries() ?? []) {
    const file = handle.kind === 'file' && (await handle.getFile().catch(() => ({})));
    files.push([name, file ? [file.size, file.lastModified] : await listFiles(handle)]);
  }
  return files.sort();
}

const files = 'the private file system';

/** @typedef {{origin: string} & Record<'areas' | 'cookies' | 'databases', Record<string, string>>} Summary */

/**
 * A short stand-in for each thing that this origin has stored.
 * @param {{putBack: boolean}} args whether first to put back what a sealed page has changed
 */
export async function summarizeStorage({ putBack }) {
  /** @type {Summary} */
  const summary = { origin: window.origin, areas: {}, cookies: {}, databases: {} };
  if (!/^https?:/.test(window.origin)) return summary;
  for (const { name = '' } of await indexedDB.databases()) summary.databases[name] = await hashDatabase(name);
  summary.areas[files] = hashOf(await listFiles(await fileSystem()));
  if (putBack) putStorageBack();
  summary.areas['localStorage'] = hashOf(itemsOf(localStorage));
  summary.areas['sessionStorage'] = hashOf(itemsOf(sessionStorage));
  for (const cookie of document.cookie.split('; ').filter(Boolean)) summary.cookies[cookie.split('=')[0]] = hashOf(cookie);
  return summary;
}

/** So that the next page of this origin, which is ours, is not answered by one. */
export async function dropServiceWorkers() {
  const registrations = (await navigator.serviceWorker?.getRegistrations()) ?? [];
  await Promise.all(registrations.map((registration) => registration.unregister()));
}

/**
 * Removes what a worker has changed since a summary, and names the databases among it. It runs in an empty page of ours.
 * @param {Summary} before
 */
export async function dropChanges(before) {
  const now = await summarizeStorage({ putBack: false });
  const changed = Object.keys(now.databases).filter((name) => now.databases[name] !== before.databases[name]);
  // A deletion is done before any later opening of its database.
  for (const name of changed) indexedDB.deleteDatabase(name);
  for (const name of (await window.caches?.keys()) ?? []) await caches.delete(name);
  const folder = now.areas[files] !== before.areas[files] && (await fileSystem());
  for await (const name of folder ? folder.keys() : []) await folder.removeEntry(name, { recursive: true });
  return changed;
}
