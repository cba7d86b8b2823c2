// An origin's storage, in the shape of Playwright's storageState. What writes a whole one runs in an empty page of ours.

import { Refusal } from '../runtime/refusal.js';
import { decode, encode, isPlain } from './encoding.js';

/**
 * @typedef {{name: string, value: string}} Item
 * @typedef {{name: string, keyPath?: string, keyPathArray?: string[]}} Keyed
 * @typedef {{key?: IDBValidKey, value?: unknown, keyEncoded?: unknown, valueEncoded?: unknown}} Row
 * @typedef {Keyed & {autoIncrement: boolean, records: Row[], indexes: (Keyed & IDBIndexParameters)[]}} Store
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 * @typedef {{localStorage: Item[] | null, sessionStorage?: Item[], indexedDB?: Database[]}} Stored
 */

/** @param {string} url of this origin */
export function takeAddress(url) {
  history.replaceState(null, '', url);
}

/** @returns {Promise<Stored>} */
export async function readStorage() {
  const itemsOf = (/** @type {Storage} */ area) => keysOf(area).map((name) => ({ name, value: area.getItem(name) ?? '' }));
  return {
    localStorage: itemsOf(localStorage),
    sessionStorage: itemsOf(sessionStorage),
    indexedDB: await Promise.all((await databaseNames()).map(readDatabase)),
  };
}

/**
 * With reset, what is not in stored goes, and what is in both stays as it is.
 * @param {{stored: Stored, reset?: boolean}} args
 */
export async function writeStorage({ stored, reset = false }) {
  writeArea(localStorage, stored.localStorage ?? [], reset);
  writeArea(sessionStorage, stored.sessionStorage ?? [], reset);
  const [present, wanted] = [await databaseNames(), stored.indexedDB ?? []];
  for (const name of present) {
    const isWanted = wanted.some((database) => database.name === name);
    if (isWanted !== reset) await outcome(indexedDB.deleteDatabase(name));
  }
  for (const database of wanted) {
    if (!reset || !present.includes(database.name)) await writeDatabase(database);
  }
}

/**
 * Does something to one area of the page's own storage, and gives what it then holds.
 * @param {{area: 'local' | 'session', action: 'get' | 'set' | 'clear', key: string | null, value: string | null}} args
 */
export function useStorageArea({ area, action, key, value }) {
  try {
    const storage = area === 'local' ? localStorage : sessionStorage;
    const before = storage.length;
    if (action === 'set') storage.setItem(key ?? '', value ?? '');
    if (action === 'clear' && key === null) storage.clear();
    if (action === 'clear' && key !== null) storage.removeItem(key);
    const names = key === null ? keysOf(storage) : [key];
    return { removed: before - storage.length, items: names.map((name) => ({ name, value: storage.getItem(name) })) };
  } catch (error) {
    throw new Refusal(`Safari refused the ${area} storage of ${location.href.slice(0, 100)}: ${error}`);
  }
}

/** @param {Storage} area */
function keysOf(area) {
  return Array.from({ length: area.length }, (_, index) => area.key(index) ?? '');
}

/** @param {Storage} area @param {Item[]} items @param {boolean} reset */
function writeArea(area, items, reset) {
  const names = new Set(items.map((item) => item.name));
  for (const name of keysOf(area)) {
    if (reset && !names.has(name)) area.removeItem(name);
  }
  for (const { name, value } of items) {
    if (!reset || area.getItem(name) === null) area.setItem(name, value);
  }
}

async function databaseNames() {
  return (await indexedDB.databases()).map((database) => database.name ?? '');
}

/**
 * A deletion that another page blocks is done when that page lets go, and before anything that is asked later.
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('blocked', () => resolve(/** @type {T} */ (undefined)));
    request.addEventListener('error', () => reject(new Refusal(`IndexedDB refused: ${request.error?.message}`)));
  });
}

/** @param {{name: string, keyPath: string | string[] | null}} keyed @returns {Keyed} */
function savedKey({ name, keyPath }) {
  return Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath: keyPath ?? undefined };
}

/** @param {IDBValidKey | undefined} key @param {unknown} value @returns {Promise<Row>} */
async function savedRow(key, value) {
  return {
    ...(key === undefined || isPlain(key) ? { key } : { keyEncoded: await encode(key) }),
    ...(isPlain(value) ? { value } : { valueEncoded: await encode(value) }),
  };
}

/** @param {Row} row */
function loadedRow(row) {
  return {
    key: 'keyEncoded' in row ? /** @type {IDBValidKey} */ (decode(row.keyEncoded)) : row.key,
    value: 'valueEncoded' in row ? decode(row.valueEncoded) : row.value,
  };
}

/** @param {string} name @returns {Promise<Database>} */
async function readDatabase(name) {
  const database = await outcome(indexedDB.open(name));
  const stores = [];
  for (const storeName of database.objectStoreNames) {
    const store = database.transaction(storeName).objectStore(storeName);
    const indexes = [...store.indexNames].map((indexName) => store.index(indexName));
    const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
    stores.push({
      ...savedKey(store),
      autoIncrement: store.autoIncrement,
      indexes: indexes.map((index) => ({ ...savedKey(index), unique: index.unique, multiEntry: index.multiEntry })),
      records: await Promise.all(values.map((value, at) => savedRow(store.keyPath === null ? keys[at] : undefined, value))),
    });
  }
  database.close();
  // Through JSON now, as the answer's own encoding would describe a value instead of copying it.
  return JSON.parse(JSON.stringify({ name, version: database.version, stores }));
}

/** @param {Database} saved */
async function writeDatabase({ name, version, stores }) {
  const loaded = stores.map((saved) => ({ ...saved, records: saved.records.map(loadedRow) }));
  const opening = indexedDB.open(name, version);
  opening.addEventListener('upgradeneeded', () => {
    for (const saved of loaded) {
      const options = { autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath };
      const store = opening.result.createObjectStore(saved.name, options);
      for (const index of saved.indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
    }
  });
  const database = await outcome(opening);
  try {
    for (const saved of database ? loaded : []) {
      const store = database.transaction(saved.name, 'readwrite').objectStore(saved.name);
      for (const { key, value } of saved.records) store.put(value, key);
      await completion(store.transaction);
    }
  } finally {
    database?.close();
  }
}

/** @param {IDBTransaction} transaction */
function completion(transaction) {
  return new Promise((resolve, reject) => {
    transaction.addEventListener('complete', resolve);
    // WebKit never aborts a transaction whose Blob it cannot store.
    for (const type of ['error', 'abort']) {
      transaction.addEventListener(type, ({ target }) => {
        reject(new Refusal(`IndexedDB refused: ${/** @type {IDBRequest | IDBTransaction} */ (target).error?.message}`));
      });
    }
  });
}
