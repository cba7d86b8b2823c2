// Controls in the screen's insets: under the notch, the rounded corners or the home indicator.

import { isTextField } from '../../dom/fields.js';
import { pixelsOf, rectOf, viewport } from '../../dom/geometry.js';
import { nearest } from '../../dom/tree.js';
import { byCulprit, inLayout } from './controls.js';
import { faultOf } from './fault.js';
/** @import { Control } from './controls.js' */
/** @import { Fault } from './fault.js' */

const sides = /** @type {const} */ (['top', 'right', 'bottom', 'left']);

/** @typedef {Record<typeof sides[number], number>} Insets */

export function readInsets() {
  return /** @type {Insets} */ (Object.fromEntries(sides.map((side) => [side, pixelsOf(`env(safe-area-inset-${side})`) || 0])));
}

/**
 * The insets that scrolling cannot take a control out of.
 * @param {Control} control
 * @param {Insets} insets
 */
function insetsHolding({ element, box, travel }, insets) {
  const { width, height } = viewport().layoutViewport;
  // A bar that sticks comes back under the inset as soon as the page is scrolled.
  const sticky = nearest(element, (outer) => getComputedStyle(outer).position.endsWith('sticky'));
  const stuckAt = sticky ? parseFloat(getComputedStyle(sticky).top) + box.y - inLayout(rectOf(sticky)).y : NaN;
  const [lowest, highest] = [box.y + travel.down, box.y - travel.up];
  const parked = box.x >= width || box.x + box.width <= 0 || lowest + box.height <= 0 || highest >= height;
  const depth = {
    top: insets.top - (sticky && travel.up + travel.down > insets.top && stuckAt < lowest ? stuckAt : lowest),
    bottom: highest + box.height - (height - insets.bottom),
    left: travel.sideways ? 0 : insets.left - box.x,
    right: travel.sideways ? 0 : box.x + box.width - (width - insets.right),
  };
  return sides.filter((side) => {
    const size = side === 'top' || side === 'bottom' ? box.height : box.width;
    // A picture that is a link may run to the edge.
    const most = isTextField(element) || element.textContent?.trim() ? 12 : Infinity;
    return !parked && insets[side] > 0 && depth[side] > Math.min(size / 4, most);
  });
}

/**
 * @param {Control[]} controls
 * @param {Insets} insets
 * @returns {Fault[]}
 */
export function underNotch(controls, insets) {
  const held = new Map(controls.map((control) => [control, insetsHolding(control, insets)]));
  /** @param {Control} control */
  const blame = ({ element }) =>
    nearest(element, (box) => /fixed|sticky/.test(getComputedStyle(box).position)) ??
    nearest(element, (box) => box.matches('header, footer, nav, main, body'));
  return byCulprit(
    controls.filter((control) => held.get(control)?.length),
    blame,
  ).map(([culprit, inside]) =>
    faultOf(culprit, inside, { sides: sides.filter((side) => inside.some((control) => held.get(control)?.includes(side))) }),
  );
}
