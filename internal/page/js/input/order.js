// The order in which the page hears of the keyboard's height and of the move to the field.

import { onLeaving } from '../runtime/presence.js';

let hasListener = false;

/** Ours use the function that was kept before, and so are not counted. */
export function followViewportListeners() {
  if (window.parent !== window) return;
  const { prototype } = VisualViewport;
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (_, viewport, args) => {
    hasListener = true;
    // The page may have wrapped the inherited method since.
    return Reflect.apply(Reflect.get(EventTarget.prototype, 'addEventListener'), viewport, args);
  };
  const value = new Proxy(Reflect.get(prototype, 'addEventListener'), { apply });
  Reflect.defineProperty(prototype, 'addEventListener', { value, writable: true, configurable: true });
  onLeaving(() => Reflect.deleteProperty(prototype, 'addEventListener'));
}

export function listensToViewport() {
  return hasListener || Boolean(window.visualViewport?.onscroll || window.visualViewport?.onresize);
}

/**
 * Tells whether this phone lets the order be chosen.
 * @param {{order: string}} args
 */
export function askEventOrder({ order }) {
  const choose = /** @type {any} */ (window.visualViewport)[Symbol.for('event order')];
  choose?.(order);
  return choose !== undefined;
}
