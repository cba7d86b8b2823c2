import { rectOf } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { nearest } from '../dom/tree.js';
import { identityOf } from './identity.js';
import { lastingSelectorOf } from './lasting.js';
import { isScroller, staysPut } from './pinning.js';
import { firstSelectorOf, underWay } from './state.js';

/**
 * The element as rules.Box.
 * @param {Element} element
 */
export function sceneBox(element) {
  const travel = { up: 0, down: 0 };
  /** @param {Element} scroller */
  const add = (scroller) => {
    travel.up += Math.max(scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop, 0);
    travel.down += scroller.scrollTop;
  };
  const fixed = nearest(element, (box) => {
    if (box !== element && isScroller(box)) add(box);
    return getComputedStyle(box).position === 'fixed';
  });
  if (!fixed && window.parent !== window && document.scrollingElement) add(document.scrollingElement);
  /** @type {string[]} */
  const ignore = [];
  /** @type {number[]} */
  const holders = [];
  nearest(element, (box) => {
    if (underWay.check?.surfaces.has(box)) holders.push(idOf(box));
    const rules = box.getAttribute('data-ios-safari-ignore')?.toLowerCase();
    if (rules !== undefined) ignore.push(...(rules.match(/[^\s,]+/g) ?? ['*']));
  });
  const [selector, names] = [firstSelectorOf(element), underWay.check?.names];
  if (names && !names.has(selector)) names.set(selector, identityOf(element));
  const lasting = lastingSelectorOf(element);
  return { id: idOf(element), selector, lasting, holders, rect: rectOf(element), pinned: staysPut(element), travel, ignore };
}
