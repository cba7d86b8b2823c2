// The keys and values of IndexedDB that JSON cannot hold, as Playwright's storageState writes them in keyEncoded and
// valueEncoded (its utilityScriptSerializers). Version 1.55 writes a container as {a or o, id}, and 1.66 as a list that
// starts with a letter and is numbered by its order. Both are read, and the newer is written.

import { Refusal } from '../runtime/refusal.js';

const constants = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

const arrayTypes = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/**
 * Whether JSON holds the value as it is.
 * @param {any} value
 * @param {Set<unknown>} [seen]
 * @returns {boolean}
 */
export function isPlain(value, seen = new Set()) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  if (value === undefined || seen.has(value)) return false;
  seen.add(value);
  if (Array.isArray(value)) return [...value].every((item) => isPlain(item, seen));
  return Object.getPrototypeOf(value) === Object.getPrototypeOf({}) && Object.values(value).every((item) => isPlain(item, seen));
}

/**
 * @param {any} value
 * @param {Map<unknown, number>} [numbers] of the containers so far
 * @returns {Promise<unknown>}
 */
export async function encode(value, numbers = new Map()) {
  const constant = Object.entries(constants).find(([, known]) => Object.is(known, value));
  if (constant) return { v: constant[0] };
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object') return value;
  const leaf = await encodeLeaf(value);
  if (leaf) return leaf;
  if (numbers.has(value)) return { ref: numbers.get(value) };
  numbers.set(value, numbers.size + 1);
  const [letter, items] = contentsOf(value);
  /** @type {unknown[]} */
  const encoded = [letter];
  for (const item of items) encoded.push(await encode(item, numbers));
  return encoded;
}

/** @param {object} value */
async function encodeLeaf(value) {
  if (value instanceof Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (value instanceof Blob) {
    // This one is our own: Playwright saves a Blob as an empty object.
    const file = value instanceof File ? { name: value.name, lastModified: value.lastModified } : {};
    return { blob: { b: toBase64(new Uint8Array(await value.arrayBuffer())), type: value.type, ...file } };
  }
  const kind = Object.entries(arrayTypes).find(([, type]) => value instanceof type)?.[0];
  if (!kind || !ArrayBuffer.isView(value)) return null;
  return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: kind } };
}

/**
 * @param {object} container
 * @returns {[string, unknown[]]} its letter, and its items or its keys and values by turns
 */
function contentsOf(container) {
  if (Array.isArray(container)) return ['a', [...container]];
  if (container instanceof Set) return ['s', [...container]];
  if (container instanceof Map) return ['m', [...container].flat()];
  return ['o', Object.entries(container).flat()];
}

/**
 * @param {any} encoded
 * @param {Map<number, unknown>} [containers] by their numbers
 * @returns {unknown}
 */
export function decode(encoded, containers = new Map()) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if (Array.isArray(encoded)) return decodeContainer(encoded[0], encoded.slice(1), containers.size + 1, containers);
  if ('a' in encoded) return decodeContainer('a', encoded.a, encoded.id, containers);
  if ('o' in encoded) return decodeContainer('o', encoded.o.flatMap((/** @type {any} */ { k, v }) => [k, v]), encoded.id, containers);
  if ('ref' in encoded) return containers.get(encoded.ref);
  return decodeLeaf(encoded);
}

/**
 * @param {string} letter
 * @param {unknown[]} items
 * @param {number} number
 * @param {Map<number, unknown>} containers
 */
function decodeContainer(letter, items, number, containers) {
  /** @type {any} */
  const container = { a: [], s: new Set(), m: new Map(), o: {} }[letter];
  if (!container) throw unknownEncoding(letter);
  // It is numbered before its items are read, since they may refer to it.
  containers.set(number, container);
  const values = items.map((item) => decode(item, containers));
  for (const [at, value] of values.entries()) {
    if (letter === 'a') container.push(value);
    if (letter === 's') container.add(value);
    if (letter === 'm' && at % 2) container.set(values[at - 1], value);
    // Assigning would take a key named __proto__ for the prototype.
    if (letter === 'o' && at % 2) Object.defineProperty(container, String(values[at - 1]), { value, enumerable: true, configurable: true });
  }
  return container;
}

/** @param {any} encoded */
function decodeLeaf(encoded) {
  const [[tag, body] = ['', null]] = Object.entries(encoded);
  switch (tag) {
    case 'v':
      return constants[/** @type {keyof typeof constants} */ (body)];
    case 'bi':
      return BigInt(body);
    case 'd':
      return new Date(body ?? NaN);
    case 'r':
      return new RegExp(body.p, body.f);
    case 'e':
      return Object.assign(new Error(body.m), { name: body.n, stack: body.s });
    case 'ab':
      return fromBase64(body.b);
    case 'ta':
      return new arrayTypes[/** @type {keyof typeof arrayTypes} */ (body.k)](fromBase64(body.b));
    case 'blob':
      return 'name' in body ? new File([fromBase64(body.b)], body.name, body) : new Blob([fromBase64(body.b)], body);
  }
  throw unknownEncoding(tag);
}

/** @param {unknown} tag */
function unknownEncoding(tag) {
  return new Refusal(`an IndexedDB value of the saved login has the unknown encoding ${JSON.stringify(tag)}`);
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}
