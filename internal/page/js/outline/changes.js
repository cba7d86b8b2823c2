// What differs between two outlines of one frame.

import { idOf } from '../dom/ids.js';
import { encode } from '../runtime/json.js';
import { dialogRoles } from './modal.js';
/** @import { Point } from '../dom/geometry.js' */
/** @import { OutlineNode } from './outline.js' */

/**
 * @typedef {object} Change
 * @property {'added' | 'removed' | 'content' | 'state' | 'layout' | 'clickability' | 'navigation'} kind
 * @property {string} role
 * @property {string} name
 * @property {number} [id]
 * @property {string} [from]
 * @property {string} [to]
 * @property {string} [note]
 * @property {boolean} [minor] it follows from another change or cannot be seen, so it is told only when asked for
 */

/** @typedef {{node: OutlineNode, parent: string}} OutlineEntry */

/**
 * An outline's nodes in document order, by a key that stays with each.
 * @param {OutlineNode[]} nodes
 * @param {Map<string, OutlineEntry>} [entries]
 */
export function keyed(nodes, parent = '', entries = new Map()) {
  for (const node of nodes) {
    let key = (node.ofPicker ? 'p' : '') + idOf(node.element);
    // One element can hold several runs of text.
    if (node.role === 'text') for (key += 't'; entries.has(key); ) key += 't';
    entries.set(key, { node, parent });
    keyed(node.children, key, entries);
  }
  return entries;
}

/**
 * @param {Change['kind']} kind
 * @param {OutlineNode} node
 * @param {string} [from]
 * @param {string} [to]
 * @returns {Change}
 */
function changeOf(kind, { role, name, acts, element, note, place, behind }, from, to) {
  const id = acts && kind !== 'removed' ? idOf(element) : undefined;
  const remark = kind === 'added' ? (note ?? (place === 'invisible' ? place : undefined)) : undefined;
  return { kind, role, name, id, from, to, note: remark, minor: behind || kind === 'layout' || undefined };
}

/**
 * How a node moved, scrolling aside; NaN where that cannot be told.
 * @param {OutlineNode} was
 * @param {OutlineNode} now
 */
function shiftOf(was, now) {
  return {
    x: now.box.x + now.scrolled.x - was.box.x - was.scrolled.x,
    y: now.box.y + now.scrolled.y - was.box.y - was.scrolled.y,
  };
}

/** @param {OutlineNode} node */
function boxText({ box, scrolled }) {
  const [x, y, width, height] = [box.x + (scrolled.x || 0), box.y + (scrolled.y || 0), box.width, box.height].map(Math.round);
  return `${width}x${height} at ${x},${y}`;
}

/**
 * Whether a touch would work, or '' when the node is not on screen and that is not known.
 * @param {OutlineNode} node
 */
function clickability({ states, place }) {
  if (states.includes('disabled')) return 'disabled';
  return place === 'covered' || place === 'invisible' ? place : place ? '' : 'clickable';
}

/**
 * @param {OutlineNode} was
 * @param {OutlineNode} now
 * @param {Point} carried how its parent moved, which is reported for the parent
 */
function changesOfNode(was, now, carried) {
  /** @type {Change[]} */
  const changes = [];
  if (was.name !== now.name) changes.push(changeOf('content', now, was.name, now.name));
  if (was.value !== now.value || was.secret !== now.secret) changes.push(changeOf('content', now, was.value ?? '', now.value ?? ''));
  const [statesWere, states] = [was.states.join(' '), now.states.join(' ')];
  if (statesWere !== states) {
    const change = changeOf('state', now, statesWere, states);
    // The focus is told where it goes, or by the keyboard's going.
    change.minor ||= statesWere === `${states} focused`.trim();
    changes.push(change);
  }
  const [could, can] = [clickability(was), clickability(now)];
  if (now.acts && could !== can && ((could && can) || could === 'disabled' || can === 'disabled')) {
    const change = changeOf('clickability', now, could || 'clickable', can || 'clickable');
    change.minor ||= was.behind || could === 'disabled' || can === 'disabled';
    changes.push(change);
  }
  const shift = shiftOf(was, now);
  const ownShift = (/** @type {'x' | 'y'} */ axis) => Math.abs(shift[axis]) > 2 && !(Math.abs(shift[axis] - carried[axis]) <= 2);
  // New words have a new size, which is no news.
  const resized = was.name === now.name && Math.abs(now.box.width - was.box.width) + Math.abs(now.box.height - was.box.height) > 2;
  if (ownShift('x') || ownShift('y') || resized) changes.push(changeOf('layout', now, boxText(was), boxText(now)));
  return changes;
}

/**
 * @param {Map<string, OutlineEntry>} before
 * @param {Map<string, OutlineEntry>} after
 * @param {(node: OutlineNode) => Change['kind'] | null} explainNew for a node that only `after` has
 */
export function compareOutlines(before, after, explainNew) {
  // A framework often builds the same thing again with new elements, which is no change to a reader.
  /** @type {Map<string, OutlineNode[]>} */
  const lost = new Map();
  /** @param {OutlineNode} node */
  const likeness = ({ role, name, value, states }) => encode([role, name, value, states]);
  for (const [key, { node }] of before) {
    if (after.has(key)) continue;
    const alike = lost.get(likeness(node)) ?? [];
    lost.set(likeness(node), alike);
    alike.push(node);
  }
  /** @type {Change[]} */
  const changes = [];
  for (const [key, { node, parent }] of after) {
    const was = before.get(key)?.node;
    if (was) {
      const [parentWas, parentNow] = [before.get(parent)?.node, after.get(parent)?.node];
      changes.push(...changesOfNode(was, node, parentWas && parentNow ? shiftOf(parentWas, parentNow) : { x: 0, y: 0 }));
    } else if (!lost.get(likeness(node))?.pop()) {
      const kind = explainNew(node);
      if (!kind) continue;
      const change = changeOf(kind, node, undefined, kind === 'state' ? node.states.join(' ') : node.value || undefined);
      change.minor ||= kind === 'added' && repeats(node, before.has(parent) ? undefined : after.get(parent)?.node);
      changes.push(change);
    }
  }
  return changes.concat(removals([...lost.values()].flat()));
}

/**
 * Whether a new node says nothing that the nodes around it do not.
 * @param {OutlineNode} node
 * @param {OutlineNode} [newParent]
 */
function repeats({ role, name, acts, children }, newParent) {
  if (!name) return children.length > 0 && !acts && !dialogRoles.has(role) && role !== 'alert';
  return name === newParent?.name && (newParent.acts || !acts);
}

/**
 * What was in a dialog, or in anything that has a name, has gone with it.
 * @param {OutlineNode[]} gone
 */
function removals(gone) {
  /** @type {Set<OutlineNode>} */
  const inside = new Set();
  /** @param {OutlineNode} node */
  const addChildren = (node) => {
    for (const child of node.children.filter((one) => !inside.has(one))) {
      inside.add(child);
      addChildren(child);
    }
  };
  gone.filter(({ role, name }) => name || dialogRoles.has(role)).forEach(addChildren);
  return gone.map((node) => {
    const change = changeOf('removed', node);
    change.minor ||= inside.has(node) || repeats(node);
    return change;
  });
}
