// What lies behind a modal dialog. A user can neither read it nor touch it, so it is left out of what a client is told.

import { centerOf, hitTest } from '../dom/geometry.js';
import { isWithin } from '../dom/tree.js';
import { wordSet } from '../runtime/text.js';
/** @import { OutlineNode } from './outline.js' */

export const dialogRoles = wordSet('dialog alertdialog');
// These are drawn over a dialog, and often let touches through.
const liveRoles = wordSet('alert status log tooltip');
// What a dialog's field opens is often put outside it, and may reach under the keyboard.
const popupRoles = wordSet('menu listbox');
// A toast with no role is known only by a hit test, which is slow.
const maxTextTests = 20;

/**
 * @param {OutlineNode[]} nodes
 * @param {OutlineNode} [except] left out, with all that is in it
 * @returns {OutlineNode[]}
 */
function flattened(nodes, except) {
  return nodes.flatMap((node) => (node === except ? [] : [node, ...flattened(node.children, except)]));
}

/** @param {OutlineNode} node */
const canBeTouched = ({ acts, place, box }) => acts && !place && box.height > 0;

/**
 * Many dialogs do not say that they are modal, and some banners do that are not. So it goes by what they cover.
 * @param {OutlineNode} dialog
 * @param {OutlineNode[]} outside
 */
function isModal(dialog, outside) {
  const [covered, free] = [outside.filter(({ place }) => place === 'covered').length, outside.filter(canBeTouched).length];
  return covered + free > 0 ? covered > 2 * free : dialog.states.includes('modal');
}

/**
 * Sets `behind` on each node that is, with all that is in it.
 * @param {OutlineNode[]} nodes those of a whole frame
 */
export function markBehindModal(nodes) {
  /** @param {OutlineNode} node */
  const isOpen = (node) => dialogRoles.has(node.role) && !node.ofPicker && !node.place && flattened(node.children).some(canBeTouched);
  const dialog = flattened(nodes).findLast(isOpen);
  if (!dialog || !isModal(dialog, flattened(nodes, dialog))) return;
  let textTests = maxTextTests;
  /** @param {OutlineNode} node */
  const shows = ({ element, box, place }) => {
    const { x, y } = centerOf(box);
    const hit = !place && textTests-- > 0 && hitTest(x, y);
    return Boolean(hit && isWithin(hit, element));
  };
  /** @param {OutlineNode} node */
  const mark = (node) => {
    if (node === dialog || node.ofPicker || liveRoles.has(node.role)) return;
    if (popupRoles.has(node.role) && flattened([node]).some(canBeTouched)) return;
    markAll(node.children);
    const itself = node.acts ? canBeTouched(node) : node.children.length === 0 && shows(node);
    node.behind = !itself && node.children.every((child) => child.behind);
  };
  // What floats over a page is mostly at its end.
  const markAll = (/** @type {OutlineNode[]} */ siblings) => [...siblings].reverse().forEach(mark);
  markAll(nodes);
}
