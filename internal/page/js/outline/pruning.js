// Leaves out of an outline the wrappers and ornaments that tell a reader nothing.

import { wordSet } from '../runtime/text.js';
import { iconNote } from './icons.js';
/** @import { OutlineNode } from './outline.js' */

// These say little by themselves, so one that holds a single thing gives way to it.
const thinRoles = wordSet('paragraph cell gridcell listitem');
const cellRoles = wordSet('cell gridcell');
const fieldRoles = wordSet('textbox searchbox combobox spinbutton slider');
const markRoles = wordSet('checkbox radio switch');
const largestIcon = 48;
// Words in a field's frame that are no longer than this are its unit or its prefix.
const longestUnit = 8;

/** @param {OutlineNode} node */
const areaOf = ({ box }) => box.width * box.height;

/**
 * Whether a clickable box is only the frame of the controls in it, and not a card that opens something.
 * @param {OutlineNode} node
 */
function isFrameOfControls(node) {
  const { children } = node;
  if (children.some(({ role }) => fieldRoles.has(role))) return children.every(({ acts, name }) => acts || name.length <= longestUnit);
  return children.length > 0 && children.every((child) => markRoles.has(child.role) || (child.acts && 2 * areaOf(child) > areaOf(node)));
}

/**
 * What stands in the outline for a node and its children.
 * @param {OutlineNode} node
 * @param {OutlineNode[]} children
 * @returns {OutlineNode[]}
 */
export function withChildren(node, children) {
  node.children = children.filter((child) => child.role !== 'text' || child.name !== node.name);
  const [only] = node.children;
  if (node.children.length === 1 && cellRoles.has(only.role) && !only.name && !only.acts) node.children = only.children;
  const { role, name, acts, box } = node;
  const words = node.children.length === 1 && node.children[0].role === 'text' ? node.children[0].name : '';
  if (name) return [words && role === 'combobox' && !node.value ? { ...node, value: words, children: [] } : node];
  if (words) return [{ ...node, name: words, children: [] }];
  if (role === 'clickable' && isFrameOfControls(node)) return node.children;
  if (acts) return [node.children.length ? node : { ...node, note: iconNote(node.element) }];
  if (role === 'image' && Math.max(box.width, box.height) <= largestIcon) return [];
  return thinRoles.has(role) && node.children.length < 2 ? node.children : [node];
}
