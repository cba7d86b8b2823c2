// Controls that a box of 100vh puts behind Safari's bottom bar.

import { isTextField } from '../../dom/fields.js';
import { largeHeight, rectOf, viewport } from '../../dom/geometry.js';
import { allElements, parentOf } from '../../dom/tree.js';
import { byCulprit, inLayout, isPageLocked } from './controls.js';
import { faultOf } from './fault.js';
/** @import { Control } from './controls.js' */
/** @import { Fault } from './fault.js' */

/**
 * @param {Control[]} controls
 * @returns {Fault[]}
 */
export function belowToolbar(controls) {
  const { width, height: small } = viewport().layoutViewport;
  const large = largeHeight();
  if (large - small < 8) return [];
  const scrolled = viewport().visualViewport.pageTop;

  /** One of 100vh, or one that was calculated from it to end where that does. @param {Element} box */
  const reachesLarge = (box) => {
    const { y, height } = inLayout(rectOf(box));
    return y < small / 2 && (Math.abs(height - large) <= 2 || Math.abs(y + height - large) <= 2);
  };
  /** @param {Control} control @param {number} travel */
  const staysBehind = ({ box }, travel) =>
    box.y + box.height - travel - small > Math.min(box.height / 3, 12) && box.x < width && box.x + box.width > 0;
  // The document of an app scrolls by the bar's height alone, and a swipe mostly goes to the app's own list.
  const slack = (document.scrollingElement?.scrollHeight ?? 0) - small;
  const mayBeApp = !isPageLocked('overflowY') && slack <= large - small + 24 && scrolled < 1;
  /** @param {Element} box */
  const isApp = (box) =>
    [box, ...allElements(box)].some(
      (part) => !isTextField(part) && /auto|scroll/.test(getComputedStyle(part).overflowY) && rectOf(part).height > small / 3,
    );

  const stuck = controls.filter((control) => staysBehind(control, control.travel.up));
  const awkward = mayBeApp
    ? controls.filter((control) => !stuck.includes(control) && staysBehind(control, control.travel.up - slack))
    : [];
  /** The outermost, since what is inside it merely fills it. @param {Control} control */
  const blame = ({ element }) => {
    let culprit = null;
    for (let box = parentOf(element); box; box = getComputedStyle(box).position === 'fixed' ? null : parentOf(box)) {
      const wraps = culprit && box.matches('html, body') && Math.abs(rectOf(box).height - rectOf(culprit).height) <= 2;
      if (reachesLarge(box) && !wraps && (!culprit || !hasAutoHeight(box))) culprit = box;
    }
    return /** @type {Element | null} */ (culprit);
  };
  return [
    ...byCulprit(stuck, blame).map(([culprit, hidden]) => faultOf(culprit, hidden, { by: large - small })),
    ...byCulprit(awkward, blame)
      .filter(([culprit]) => isApp(culprit))
      .map(([culprit, hidden]) => faultOf(culprit, hidden, { by: large - small, scrolls: true })),
  ];
}

/** A wrapper that is as high as its content has no part in the fault. @param {Element} box */
function hasAutoHeight(box) {
  const style = box.computedStyleMap?.();
  return `${style?.get('height')}` === 'auto' && /^(auto|0px)$/.test(`${style?.get('min-height')}`);
}
