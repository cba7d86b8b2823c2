/**
 * @typedef {object} Details
 * @property {number} [by] in pixels
 * @property {boolean} [scrolls] scrolling the whole page would show the controls
 * @property {boolean} [text] it is the element's text that is too wide
 * @property {boolean} [unseen] no element can be seen to be at fault
 * @property {string[]} [sides]
 * @property {string} [selector] of a rule of style
 * @property {string[]} [declarations]
 */

/** @typedef {Details & {culprit: Element, victims: Element[]}} Fault */

/**
 * @param {Element} culprit
 * @param {{element: Element}[]} controls
 * @param {Details} details
 * @returns {Fault}
 */
export function faultOf(culprit, controls, details) {
  return { culprit, victims: controls.map(({ element }) => element), ...details };
}
