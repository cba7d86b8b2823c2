// The snapshot tool: one frame's outline as a list of lines. The host joins the frames and fits the budget.

import { childFrame, frameBox, isFrameElement } from '../dom/frames.js';
import { intersection, rectOf } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { touchBoxes } from '../dom/reach.js';
import { allElements, nearest } from '../dom/tree.js';
import { unclippedPart } from '../dom/visibility.js';
import { searchFor } from '../find/search.js';
import { excerpt } from '../runtime/text.js';
import { isLargePage, survey } from './baseline.js';
import { keyed } from './changes.js';
import { keepLook } from './looks.js';
import { Outliner, topView } from './outline.js';
import { Region, around } from './region.js';
/** @import { Rect } from '../dom/geometry.js' */
/** @import { Look } from './looks.js' */
/** @import { OutlineNode, View } from './outline.js' */

// A scope with no more elements than this is shown whole, wherever it is.
const smallScope = 400;

/**
 * The view of an iframe's content, given that of the frame around it.
 * @param {HTMLIFrameElement} owner
 * @param {View} view
 * @param {boolean} hidden
 * @returns {View}
 */
function viewInside(owner, view, hidden) {
  const { rect, scale } = frameBox(owner);
  /** @param {Rect | null} box */
  const inward = (box) =>
    box && { x: (box.x - rect.x) / scale, y: (box.y - rect.y) / scale, width: box.width / scale, height: box.height / scale };
  const visible = inward(view.visible && !hidden ? intersection(view.visible, rect) : null);
  const near = around(visible ?? /** @type {Rect} */ (inward(rect)));
  return { visible, keyboard: inward(view.keyboard && intersection(view.keyboard, rect)), near };
}

/** @param {Element} element */
function optionsNote(element) {
  if (!(element instanceof HTMLSelectElement)) return undefined;
  const labels = [...element.options].slice(0, 12).map((option) => excerpt(option.label, 40));
  return `options: ${labels.join(' | ')}${element.length > 12 ? ` | ${element.length - 12} more` : ''}`;
}

/**
 * @param {OutlineNode[]} nodes
 * @param {{view: View, boxes: boolean, inFront: boolean, leftBehind: boolean}} how
 * @param {number} depth
 * @param {object[]} lines
 */
function addLines(nodes, how, depth, lines) {
  const { view, boxes } = how;
  for (const { element, role, name, value, states, acts, place, box, note, behind, children } of nodes) {
    if (behind && how.inFront) {
      how.leftBehind = true;
      continue;
    }
    const holdsFrame = role !== 'text' && isFrameElement(element);
    const { y, height } = view.visible ?? view.near;
    lines.push({
      depth, role, name: name || undefined, value: value || undefined, place: place || undefined,
      states: states.length ? states : undefined,
      id: acts || holdsFrame ? idOf(element) : undefined,
      away: place === 'off screen' ? 1 + Math.round(Math.max(0, y - box.y - box.height, box.y - y - height)) : undefined,
      box: boxes && acts ? unclippedPart(touchBoxes(element)[0] ?? null, element) : undefined,
      note: note ?? optionsNote(element),
      frame: holdsFrame ? childFrame(element) : undefined,
      view: holdsFrame ? viewInside(element, view, place === 'off screen') : undefined,
    });
    addLines(children, how, depth + 1, lines);
  }
}

/**
 * The part of a scope to visit.
 * @param {Element} scope
 * @param {View} view
 */
function nearPartOf(scope, view) {
  if (!scope.getElementsByTagName('*')[smallScope]) return null;
  const box = rectOf(scope);
  return intersection(box, view.near) ? view.near : { ...view.near, y: box.y };
}

/**
 * @param {{view?: View, query: string, all: boolean, look?: Look, boxes?: boolean}} args
 * @param {Element} [scope]
 */
export function snapshot({ view = topView(), query, all, look, boxes = false }, scope) {
  const root = scope ?? document.body ?? document.documentElement;
  const region = new Region(query || all ? null : scope ? nearPartOf(scope, view) : view.near, [], true);
  const outliner = new Outliner(view, region);
  const { found, more } = query ? searchFor(root, query) : { found: [root], more: 0 };
  // What is sought may be in any iframe.
  const frames = query ? allElements(root).filter((box) => isFrameElement(box) && !nearest(box, (outer) => found.includes(outer))) : [];
  const nodes = [...found, ...frames].flatMap((element) => outliner.walk(element));
  // This walk will do for the look if a survey would cover the same.
  if (look) keepLook(look, (isLargePage() ? !all : !region.skippedCount) ? { region, entries: keyed(nodes) } : survey([]));
  /** @type {object[]} */
  const lines = [];
  const how = { view, boxes, inFront: !all && !query && !scope, leftBehind: false };
  addLines(nodes, how, 0, lines);
  return {
    lines, behind: how.leftBehind, skipped: region.skippedCount + more, url: location.href, title: document.title,
    viewport: outliner.viewport, height: document.documentElement.scrollHeight,
  };
}
