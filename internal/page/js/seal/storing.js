// What a sealed document may not store: a later load, a worker or another tab would send it. Each write seems to succeed,
// so that the page shows no error that a user would not get.

import { hook, hookAccessor } from '../runtime/presence.js';
import { fullSeal, holdingSeal } from './seal.js';

/**
 * A request that succeeds, in its turn in the transaction, and changes nothing.
 * @param {IDBObjectStore} store
 * @param {unknown} result
 */
function idleRequest(store, result) {
  return Object.defineProperty(store.getKey(-Infinity), 'result', { value: result });
}

/**
 * @param {any} kind a class of IndexedDB's
 * @param {string} name
 * @param {(self: any) => IDBObjectStore} storeOf
 * @param {(self: any, args: any[]) => unknown} resultOf
 */
function holdRecords(kind, name, storeOf, resultOf) {
  hook(kind?.prototype, name, (original, self, args) => {
    // A database that is being made must get its first records, since it is made only once.
    const isHeld = holdingSeal() && storeOf(self).transaction.mode === 'readwrite';
    return isHeld ? idleRequest(storeOf(self), resultOf(self, args)) : Reflect.apply(original, self, args);
  });
}

function hookIndexedDB() {
  /** @param {IDBObjectStore} store @param {any[]} args */
  const keyOf = (store, [value, key]) => key ?? value?.[`${store.keyPath}`] ?? Date.now();
  /** @param {IDBCursor} cursor */
  const storeUnder = ({ source }) => ('objectStore' in source ? source.objectStore : source);
  for (const name of ['add', 'put']) holdRecords(window.IDBObjectStore, name, (store) => store, keyOf);
  for (const name of ['delete', 'clear']) holdRecords(window.IDBObjectStore, name, (store) => store, () => undefined);
  for (const name of ['update', 'delete']) holdRecords(window.IDBCursor, name, storeUnder, (cursor) => cursor.primaryKey);
  hook(window.IDBFactory?.prototype, 'deleteDatabase', (original, self, args) => {
    return Reflect.apply(original, self, holdingSeal() ? ['a database that no page has'] : args);
  });
}

/** The methods that write and give a promise, by their classes. */
const writers = {
  Cache: ['add', 'addAll', 'put', 'delete'],
  CacheStorage: ['delete'],
  CookieStore: ['set', 'delete'],
  FileSystemDirectoryHandle: ['removeEntry'],
  FileSystemHandle: ['move'],
};

export function hookStoring() {
  hookIndexedDB();
  hookAccessor(Document.prototype, 'cookie', 'set', (original, self, args) => fullSeal() || Reflect.apply(original, self, args));
  for (const [kind, names] of Object.entries(writers)) {
    for (const name of names) {
      hook(Reflect.get(window, kind)?.prototype, name, (original, self, args) => {
        return holdingSeal() ? Promise.resolve() : Reflect.apply(original, self, args);
      });
    }
  }
  // A file keeps what it had until its stream is closed, so a stream that never comes changes nothing.
  hook(Reflect.get(window, 'FileSystemFileHandle')?.prototype, 'createWritable', (original, self, args) => {
    return holdingSeal() ? new Promise(() => {}) : Reflect.apply(original, self, args);
  });
}
