// What React's fibers stand for.

import { excerpt } from '../runtime/text.js';

// The tags of fibers that stand for a component: function, class, forwardRef, simple memo. A memo's child is one.
export const componentTags = [0, 1, 11, 15];

/** @param {any} type @returns {string} */
export function componentName(type) {
  if (typeof type === 'string') return type;
  const inner = type?.render ?? type?.type;
  return excerpt(`${type?.displayName || type?.name || (inner ? componentName(inner) : 'Anonymous')}`, 60);
}

/** @param {any} fiber */
export function fiberName(fiber) {
  return componentName(fiber.elementType ?? fiber.type).replace(/^Anonymous$/, () => componentName(fiber.type));
}

/** The values of a class's state by name, or of a function's state hooks by their order. @param {any} fiber */
export function stateOf(fiber) {
  if (fiber.tag === 1) return fiber.memoizedState ?? undefined;
  const values = [];
  for (let hook = fiber.memoizedState; hook; hook = hook.next) {
    if (hook.queue?.dispatch || hook.queue?.getSnapshot) values.push(hook.memoizedState);
  }
  return values.length ? values : undefined;
}
