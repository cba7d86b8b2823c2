// React's component tree, read from the fibers that it hangs on the DOM. No hook has to be there when React starts.

import { isSecret, masked } from '../dom/fields.js';
import { mention, selectorOf } from '../dom/selector.js';
import { allElements } from '../dom/tree.js';
import { componentName, componentTags, fiberName, stateOf } from '../react/fibers.js';
import { encode } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';
import { readMember } from '../tab/run.js';

/**
 * @typedef {{name: string, key?: string, element?: string, props?: object,
 *   state?: unknown, children?: Component[], more?: number}} Component
 */

const secretName = /passw(or)?d|secret|token|card.?n(um|o\b)|cv[vc]2?$|otp$/i;

/**
 * @param {Node} node
 * @param {RegExp} pattern
 */
function reactProperty(node, pattern) {
  const key = Object.keys(node).find((name) => pattern.test(name));
  return key && /** @type {any} */ (node)[key];
}

/** The fiber at the top of each tree, as last committed. */
function reactRoots() {
  const containers = [document, ...allElements().flatMap((element) => (element.shadowRoot ? [element, element.shadowRoot] : element))];
  return containers.flatMap((node) => {
    const legacy = reactProperty(node, /^_reactRootContainer$/);
    return reactProperty(node, /^__reactContainer\$/)?.stateNode?.current ?? (legacy?._internalRoot ?? legacy)?.current ?? [];
  });
}

/**
 * The nearest component around an element. The element's own fiber may be the stale twin, so this searches from a root.
 * @param {any} root
 * @param {Element} element
 */
function componentAround(root, element) {
  const pending = [[root, root]];
  for (let next; (next = pending.pop()); ) {
    const [fiber, owner] = next;
    if (fiber.stateNode === element) return owner;
    for (let child = fiber.child; child; child = child.sibling) pending.push([child, componentTags.includes(fiber.tag) ? fiber : owner]);
  }
  return undefined;
}

/**
 * The roots of the frame's trees, or else the component around an element.
 * @param {Element} [element]
 */
export function topFibers(element) {
  const roots = reactRoots();
  if (!roots.length) {
    throw new Refusal('this frame has no React 16 or later, or it has not rendered yet. For an iframe, give a selector in it');
  }
  if (!element) return roots;
  const tops = roots.map((root) => componentAround(root, element)).filter(Boolean);
  if (!tops.length) tops.push(...roots.filter((root) => element.contains(root.stateNode.containerInfo)));
  if (!tops.length) throw new Refusal(`${mention(element)} was not rendered by React`);
  return tops;
}

/**
 * A value made small, and without what a secret field holds.
 * @param {any} value
 * @param {number} depth
 * @param {string[]} secrets
 * @returns {unknown}
 */
function briefValue(value, depth, secrets) {
  const most = 8;
  if (typeof value === 'string') {
    return secrets.some((secret) => value === secret || (secret.length > 3 && value.includes(secret))) ? masked : excerpt(value, 80);
  }
  if (typeof value === 'function') return `[Function ${value.name || 'anonymous'}]`;
  if (typeof value === 'number' && Number.isFinite(value)) return secrets.includes('' + value) ? masked : value;
  if (typeof value === 'boolean' || value === null) return value;
  if (typeof value !== 'object') return String(value);
  if (value.$$typeof) return `<${componentName(value.type)}>`;
  if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
  if (value instanceof Date) return value.toJSON();
  const list = value instanceof Map || value instanceof Set ? [...value] : value;
  if (Array.isArray(list)) {
    const items = list.slice(0, depth ? most : 0).map((item) => briefValue(item, depth - 1, secrets));
    return list.length > items.length ? [...items, `[${list.length - items.length} more]`] : items;
  }
  if (!depth) return '[Object]';
  const keys = Object.keys(value);
  /** @type {Record<string, unknown>} */
  const brief = Object.create(null);
  for (const key of keys.slice(0, 2 * most)) {
    const member = readMember(value, key);
    brief[excerpt(key, 60)] =
      member && typeof member === 'string' && secretName.test(key) ? masked : briefValue(member, depth - 1, secrets);
  }
  if (keys.length > 2 * most) brief['…'] = `${keys.length - 2 * most} more`;
  return brief;
}

/** The nearest components below a fiber. @param {any} fiber @param {any[]} [found] */
function componentsBelow(fiber, found = []) {
  for (let child = fiber.child; child; child = child.sibling) {
    if (componentTags.includes(child.tag)) found.push(child);
    else componentsBelow(child, found);
  }
  return found;
}

/**
 * @param {any} fiber
 * @param {string[]} secrets
 * @returns {Component}
 */
function describeComponent(fiber, secrets) {
  const { children, ...props } = fiber.memoizedProps ?? {};
  if (typeof children === 'string' || typeof children === 'number') props.children = children;
  const state = stateOf(fiber);
  let host = fiber;
  while (host && !(host.stateNode instanceof Element)) host = host.child;
  return {
    name: fiberName(fiber),
    key: fiber.key ?? undefined,
    element: host?.stateNode.isConnected ? selectorOf(host.stateNode) : undefined,
    props: Object.keys(props).length ? /** @type {object} */ (briefValue(props, 3, secrets)) : undefined,
    state: state && briefValue(state, 3, secrets),
  };
}

/**
 * Describes the tree level by level until the room is used, so that what is left out is the deepest part.
 * @param {{maxChars: number}} args
 * @param {Element} [element]
 */
export function reactTree({ maxChars }, element) {
  const mostSiblings = 20;
  const tops = topFibers(element);
  const secrets = allElements().filter(isSecret).map((field) => /** @type {HTMLInputElement} */ (field).value).filter(Boolean);
  /** @type {Component} */
  const tree = { name: '' };
  const queue = [{ parent: tree, fibers: tops.flatMap((top) => (componentTags.includes(top.tag) ? top : componentsBelow(top))) }];
  let [room, omitted] = [maxChars, 0];
  for (const { parent, fibers } of queue) {
    for (const fiber of fibers.slice(0, mostSiblings)) {
      const component = room > 0 ? describeComponent(fiber, secrets) : undefined;
      // Some is kept for the children and more that it may get; a character may take three bytes.
      room -= encode(component).replace(/[^\0-\x7f]/g, '123').length + 30;
      if (!component || room < 0) break;
      (parent.children ??= []).push(component);
      queue.push({ parent: component, fibers: componentsBelow(fiber) });
    }
    parent.more = fibers.length - (parent.children?.length ?? 0) || undefined;
    omitted += parent.more ?? 0;
  }
  const note = omitted ? `${omitted} components are left out, with all below them (see more): give a selector to go there.` : undefined;
  return { components: tree.children ?? [], note };
}
