// The js tool: evaluating the user's code, and turning any value into JSON.

import { attributesOf } from '../find/query.js';
import { quote } from '../runtime/json.js';
import { excerpt } from '../runtime/text.js';

// Called by another name, eval runs in the global scope. The inspector lifts the page's CSP for the call.
export const evaluateGlobally = eval;
const maxValueDepth = 64;

/**
 * JSON for any value. What JSON lacks is spelt out as text. Past `budget.left` characters it only counts.
 * @param {any} value
 * @param {object[]} ancestors
 * @param {{left: number}} budget
 * @returns {string}
 */
function valueJSON(value, ancestors, budget) {
  /** @param {string} text */
  const spelt = (text) => {
    const kept = text.slice(0, Math.max(0, budget.left));
    budget.left -= text.length;
    return quote(kept);
  };
  budget.left -= 1;
  if (value === null || typeof value === 'boolean' || Number.isFinite(value)) return '' + value;
  if (typeof value === 'bigint') return spelt(value + 'n');
  if (typeof value === 'function') return spelt(`[Function ${value.name || 'anonymous'}]`);
  if (typeof value !== 'object') return spelt(String(value));
  if (ancestors.includes(value)) return spelt('[Circular]');
  if (ancestors.length >= maxValueDepth) return spelt('[Too deep]');
  const plain = plainForm(value);
  if (typeof plain !== 'object' || plain === null) return valueJSON(plain, ancestors, budget);
  const inside = [...ancestors, value];
  const isList = Array.isArray(plain);
  let text = '';
  for (const key of isList ? plain.keys() : Object.keys(plain)) {
    if (budget.left < 0) break;
    const member = readMember(plain, key);
    if (!isList && member === undefined) continue;
    text += (text ? ',' : '') + (isList ? '' : spelt('' + key) + ':') + valueJSON(member, inside, budget);
  }
  return isList ? `[${text}]` : `{${text}}`;
}

/**
 * @param {any} object
 * @param {string | number} key
 */
export function readMember(object, key) {
  try {
    return object[key];
  } catch (error) {
    return `[Threw ${error}]`;
  }
}

/**
 * What stands for an object whose own properties say nothing.
 * @param {any} value
 * @returns {any}
 */
function plainForm(value) {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind === 'Array') return value;
  if (readMember(value, 'window') === value) return '[Window]';
  if (typeof value.nodeType === 'number' && typeof value.cloneNode === 'function') return nodeSummary(value);
  if (kind === 'Error' || kind === 'DOMException') return { name: value.name, message: value.message, stack: value.stack };
  if (kind === 'RegExp') return String(value);
  if (kind === 'Promise') return '[Promise]';
  if (kind === 'Map') return [...value];
  if (typeof value.toJSON === 'function' && value.toJSON !== /** @type {any} */ (Object.prototype).toJSON) return value.toJSON();
  if (kind === 'Object') return value;
  if (value[Symbol.iterator] && (value.length ?? value.size) !== undefined) return [...value];
  // A platform object keeps its values in getters on its prototype.
  /** @type {Record<string, unknown>} */
  const fields = {};
  for (const key in value) {
    const member = readMember(value, key);
    if (typeof member !== 'function') fields[key] = member;
  }
  return fields;
}

/** @param {Node} node */
function nodeSummary(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return `${node.nodeName} ${excerpt(node.nodeValue, 80)}`.trim();
  const element = /** @type {Element} */ (node);
  const attributes = Object.entries(attributesOf(element)).map(([name, value]) => ` ${name}="${excerpt(value, 60)}"`);
  return `<${element.localName}${attributes.join('')}>${excerpt(element.textContent, 80)}</${element.localName}>`;
}

/**
 * An exception with the part of its stack that is the page's or the user's.
 * @param {any} error
 */
function thrownText(error) {
  if (typeof error?.message !== 'string') return 'Uncaught ' + valueJSON(error, [], { left: 1000 });
  const frames = String(error.stack ?? '').split('\n');
  const ours = frames.lastIndexOf('eval@[native code]');
  return [`${error.name}: ${error.message}`, ...(ours < 0 ? frames : frames.slice(0, ours))].join('\n  at ');
}

/** @param {{source: string, await: boolean, maxChars: number, keep: number}} args */
export function run({ source, await: awaits, maxChars, keep }) {
  /** @param {unknown} value */
  const returned = (value) => {
    const budget = { left: maxChars };
    const json = valueJSON(value, [], budget);
    const length = Math.max(json.length, maxChars - budget.left);
    return { json: length > maxChars ? json.slice(0, keep) : json, length };
  };
  try {
    // As in a console, {a: 1} is an object and not a block.
    const value = evaluateGlobally(/^\s*\{\s*["'\w$]+\s*[:,][^]*\}\s*$/.test(source) ? `(${source})` : source);
    if (!awaits || typeof readMember(Object(value), 'then') !== 'function') return returned(value);
    return (async () => {
      try {
        return returned(await value);
      } catch (error) {
        return { thrown: thrownText(error) };
      }
    })();
  } catch (error) {
    return { thrown: thrownText(error) };
  }
}
