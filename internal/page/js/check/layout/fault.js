/**
 * @typedef {object} Details
 * @property {number} [by] in pixels
 * @property {boolean} [scrolls] scrolling the whole page would show the controls
 * @property {boolean} [text] it is the element's text that is too wide
 * @property {string[]} [sides]
 */

/** @typedef {Details & {rule: string, culprit: Element, victims: Element[]}} Fault */

/**
 * @param {string} rule
 * @param {Element} culprit
 * @param {{element: Element}[]} controls
 * @param {Details} details
 * @returns {Fault}
 */
export function faultOf(rule, culprit, controls, details) {
  return { rule, culprit, victims: controls.map(({ element }) => element), ...details };
}
