// Walking the document as it is drawn: through shadow roots and slots.

import { replace } from '../runtime/presence.js';

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** A closed root can be had only as it is made. */
export function followShadowRoots() {
  /** @type {ProxyHandler<Element['attachShadow']>['apply']} */
  const apply = (attach, host, args) => {
    const root = Reflect.apply(attach, host, args);
    if (root.mode === 'closed') closedRoots.set(host, root);
    return root;
  };
  replace(Element.prototype, 'attachShadow', new Proxy(Reflect.get(Element.prototype, 'attachShadow'), { apply }));
}

/** @param {Element | null} host */
export function shadowOf(host) {
  return host && (host.shadowRoot ?? closedRoots.get(host) ?? null);
}

/**
 * The field or other focused element that an event is for. An event shows nothing of a closed root but its host.
 * @param {Event} event
 */
export function focusTargetOf(event) {
  const [target] = event.composedPath();
  return target instanceof Element && closedRoots.has(target) ? (activeElement() ?? target) : target;
}

/**
 * Every element under a root in document order, through shadow roots.
 * @param {ParentNode} [root]
 * @param {Element[]} [found]
 */
export function allElements(root = document, found = []) {
  const own = root instanceof Element && shadowOf(root);
  if (own) allElements(own, found);
  const elements = root.querySelectorAll('*');
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    found.push(element);
    const shadow = shadowOf(element);
    if (shadow) allElements(shadow, found);
  }
  return found;
}

/**
 * The parent as the page is drawn: through slots, and out of shadow roots.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The element itself, or else the nearest ancestor, that passes the test.
 * @param {Element | null} element
 * @param {(element: Element) => unknown} test
 */
export function nearest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * @param {Element | null} element
 * @param {Element} ancestor
 */
export function isWithin(element, ancestor) {
  return nearest(element, (candidate) => candidate === ancestor) !== null;
}

/** The focused element, through shadow roots; null when nothing has the focus. */
export function activeElement() {
  let active = document.activeElement;
  while (shadowOf(active)?.activeElement) active = shadowOf(active)?.activeElement ?? null;
  return active === document.body && !document.body?.isContentEditable ? null : active;
}

/**
 * The children as the page is drawn: a shadow root's in place of its host's, and what is assigned to a slot.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  return (element.shadowRoot ?? element).childNodes;
}
