// Hearing of the clicks that make the browser itself do something.

import { listen, onLeaving } from '../runtime/presence.js';

/** @typedef {(element: Element, event: Event) => void} Activation */

/** @type {WeakSet<Event>} */
const heard = new WeakSet();

/**
 * Calls back after the last of the page's listeners, unless one has cancelled the event.
 * @param {Event} event
 * @param {() => void} callback
 */
export function beforeDefault(event, callback) {
  const path = event.bubbles ? event.composedPath() : event.composedPath().slice(0, 1);
  const finish = () => {
    clearTimeout(timer);
    for (const node of path) node.removeEventListener(event.type, listener);
    if (!event.defaultPrevented) callback();
  };
  /** @param {Event} seen */
  const listener = (seen) => seen === event && (event.cancelBubble || event.currentTarget === path.at(-1)) && finish();
  // For an event that is stopped before it reaches any of these listeners.
  const timer = setTimeout(finish, 0);
  for (const node of path) node.addEventListener(event.type, listener);
}

/**
 * Tells of each click on a matching element that the page leaves to the browser. Pages often click one that is in
 * no document, of which the window hears nothing.
 * @param {{prototype: HTMLElement}} kind the element's class
 * @param {string} selector
 * @param {Activation} activation
 */
export function onActivation({ prototype }, selector, activation) {
  /** @param {Event} event */
  const listener = (event) => {
    const element = /** @type {Element | undefined} */ (
      event.composedPath().find((node) => node instanceof Element && node.matches(selector))
    );
    if (!element || heard.has(event)) return;
    heard.add(event);
    beforeDefault(event, () => activation(element, event));
  };
  listen('click', listener);
  /** @param {string} name @returns {ProxyHandler<Function>} */
  const hearing = (name) => ({
    apply(_, self, args) {
      self.addEventListener('click', listener, true);
      // The page may have wrapped the inherited method since.
      return Reflect.apply(Reflect.get(HTMLElement.prototype, name), self, args);
    },
  });
  for (const name of ['click', 'dispatchEvent']) {
    const ours = new Proxy(Reflect.get(prototype, name), hearing(name));
    Reflect.defineProperty(prototype, name, { value: ours, writable: true, configurable: true });
    onLeaving(() => Reflect.get(prototype, name) === ours && Reflect.deleteProperty(prototype, name));
  }
}
