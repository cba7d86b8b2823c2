// Counts React's renders from a document's first line. React tells of each commit to the hook of its developer tools,
// if that is there when it starts.

import { onLeaving } from '../runtime/presence.js';
import { excerpt } from '../runtime/text.js';
import { componentTags, fiberName, stateOf } from './fibers.js';

/** @typedef {{name: string, renders: number, causes: Map<string, number>}} Tally */

const hookName = '__REACT_DEVTOOLS_GLOBAL_HOOK__';
const [maxTallies, maxCauses] = [5000, 30];
// The flag of a fiber whose component was called.
const performedWork = 1;

export const counted = {
  /** Whether React has told of any commit. */
  heard: false,
  commits: 0,
  /** @type {Map<string, Tally>} */
  tallies: new Map(),
};

/** @type {WeakMap<object, Tally>} */
const talliesByType = new WeakMap();

/**
 * A component that is declared inside another is a new type at each render, and minified ones share their names. So
 * its name and its source together tell which it is.
 * @param {any} fiber
 */
export function tallyOf(fiber) {
  let tally = talliesByType.get(fiber.type);
  if (!tally) {
    const name = fiberName(fiber);
    const key = `${name} ${fiber.type.render ?? fiber.type}`;
    tally = counted.tallies.get(key) ?? { name, renders: 0, causes: new Map() };
    if (counted.tallies.size < maxTallies) counted.tallies.set(key, tally);
    talliesByType.set(fiber.type, tally);
  }
  return tally;
}

/** @param {any} fiber */
function contextsOf(fiber) {
  /** @type {Map<any, unknown>} */
  const values = new Map();
  for (let read = fiber.dependencies?.firstContext; read; read = read.next) values.set(read.context, read.memoizedValue);
  return values;
}

/** @param {any} was @param {any} now */
function differingKeys(was, now) {
  return was === now ? [] : Object.keys({ ...was, ...now }).filter((key) => !Object.is(was?.[key], now?.[key]));
}

/**
 * @param {any} was the fiber's twin, as of the commit before
 * @param {any} now
 */
function causesOf(was, now) {
  const contextsWere = contextsOf(was);
  const contexts = [...contextsOf(now)].filter(([context, value]) =>
    contextsWere.has(context) && !Object.is(contextsWere.get(context), value));
  const causes = [
    ...differingKeys(stateOf(was), stateOf(now)).map((key) => `state ${key}`),
    ...differingKeys(was.memoizedProps, now.memoizedProps).map((key) => `prop ${key}`),
    ...contexts.map(([context]) => `context ${context.displayName ?? ''}`),
  ];
  return causes.length ? causes : [was.memoizedProps === now.memoizedProps ? 'other' : 'parent'];
}

/** Visits only what React has worked on: below a fiber whose children are the old ones, nothing has rendered. @param {any} root */
function countCommit(root) {
  counted.heard = true;
  counted.commits++;
  const pending = [root.current];
  for (let fiber; (fiber = pending.pop()); ) {
    const was = fiber.alternate;
    if (componentTags.includes(fiber.tag) && (!was || (fiber.flags ?? fiber.effectTag) & performedWork)) {
      const tally = tallyOf(fiber);
      tally.renders++;
      for (const cause of new Set(was ? causesOf(was, fiber).map((text) => excerpt(text, 60)) : ['mount'])) {
        if (tally.causes.has(cause) || tally.causes.size < maxCauses) tally.causes.set(cause, (tally.causes.get(cause) ?? 0) + 1);
      }
    }
    if (fiber.child === was?.child) continue;
    for (let child = fiber.child; child; child = child.sibling) pending.push(child);
  }
}

/** The hook has what React needs, and what the hot reloading of Vite and Next.js takes over. */
export function followCommits() {
  if (hookName in window) return;
  const renderers = new Map();
  let following = true;
  const hook = {
    renderers, supportsFiber: true,
    inject: (/** @type {unknown} */ renderer) => renderers.set(renderers.size + 1, renderer).size,
    onCommitFiberRoot: (/** @type {number} */ _, /** @type {unknown} */ root) => following && countCommit(root),
    onCommitFiberUnmount() {},
  };
  Object.defineProperty(window, hookName, { value: hook, configurable: true, writable: true });
  onLeaving(() => {
    following = false;
    if (Reflect.get(window, hookName) === hook) Reflect.deleteProperty(window, hookName);
  });
}
