// What these scripts put into a page for as long as they stay, so that all of it can be taken out again.
import { later } from './waiting.js';

/** @type {(() => unknown)[]} */
const undoings = [];
let leavingTimer = 0;

/** @param {() => unknown} undo */
export function onLeaving(undo) {
  undoings.push(undo);
}

/**
 * Hears an event before the page does.
 * @param {string} type
 * @param {(event: any) => unknown} listener
 * @param {EventTarget | null} [target]
 */
export function listen(type, listener, target = window) {
  target?.addEventListener(type, listener, true);
  onLeaving(() => target?.removeEventListener(type, listener, true));
}

/**
 * Puts a function in place of a built-in. One that the page puts there afterwards is the page's to keep.
 * @param {object} owner
 * @param {string} name
 * @param {(...args: any[]) => unknown} ours
 */
export function replace(owner, name, ours) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, ours);
  onLeaving(() => Reflect.get(owner, name) === ours && Reflect.set(owner, name, original));
}

export function leave() {
  clearTimeout(leavingTimer);
  for (const undo of undoings.splice(0)) undo();
}

/**
 * Leaves unless this is called again in time. That covers a pulled cable, and a page in the back-forward cache.
 * @param {number} ms 0 is for ever
 */
export function stayFor(ms) {
  clearTimeout(leavingTimer);
  if (ms) leavingTimer = later(leave, ms);
}

/**
 * Has the calls of a method go to `call`, which may pass them on to the original.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function hook(owner, name, call) {
  if (typeof owner?.[name] === 'function') replace(owner, name, new Proxy(owner[name], { apply: call }));
}

/**
 * As hook, for one side of an accessor.
 * @param {any} owner
 * @param {string} name
 * @param {'get' | 'set'} side
 * @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function hookAccessor(owner, name, side, call) {
  const before = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!before?.[side] || !before.configurable) return;
  Object.defineProperty(owner, name, { [side]: new Proxy(before[side], { apply: call }) });
  onLeaving(() => Object.defineProperty(owner, name, before));
}
