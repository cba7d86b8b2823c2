// The order in which the page hears of the keyboard's height and of the move to the field.

/**
 * Tells whether this phone lets the order be chosen.
 * @param {{order: string}} args
 */
export function askEventOrder({ order }) {
  const choose = /** @type {any} */ (window.visualViewport)[Symbol.for('event order')];
  choose?.(order);
  return choose !== undefined;
}
