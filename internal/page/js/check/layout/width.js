// What makes a page wider than the screen.

import { rectOf, viewport } from '../../dom/geometry.js';
import { drawnChildren } from '../../dom/tree.js';
import { clipsContent, unclippedPart } from '../../dom/visibility.js';
import { clientRect } from '../../dom/zoom.js';
import { isPageLocked } from './controls.js';
import { faultOf } from './fault.js';
/** @import { Rect } from '../../dom/geometry.js' */
/** @import { Fault } from './fault.js' */

/** @returns {Fault[]} */
export function widerThanScreen() {
  const { layoutViewport, visualViewport } = viewport();
  const excess = (document.scrollingElement?.scrollWidth ?? 0) - layoutViewport.width;
  if (excess < 2 || isPageLocked('overflowX') || !document.body) return [];
  const rightToLeft = getComputedStyle(document.body).direction === 'rtl';
  /** @param {Rect} box */
  const overhang = ({ x, width }) =>
    rightToLeft ? -x - visualViewport.pageLeft : x + width + visualViewport.pageLeft - layoutViewport.width;

  /** @type {Fault[]} */
  const faults = [];
  const range = document.createRange();
  /** @param {Element} element */
  const visit = (element) => {
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.position === 'fixed') return;
    const box = rectOf(element);
    const shown = unclippedPart(box, element);
    if (shown && overhang(shown) >= 2) return void faults.push(faultOf(element, [], { by: Math.min(overhang(shown), excess) }));
    let text = 0;
    for (const child of drawnChildren(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && !clipsContent(element) && child.data.trim()) {
        range.selectNodeContents(child);
        const line = unclippedPart(clientRect(range.getBoundingClientRect(), element), element);
        text = Math.max(text, line ? overhang(line) : 0);
      }
    }
    if (text >= 2) faults.push(faultOf(element, [], { by: Math.min(text, excess), text: true }));
  };
  visit(document.body);
  // Generated content has no box that could be asked.
  if (!faults.length) return [faultOf(document.body, [], { by: excess, unseen: true })];

  // Elements of one tag and class have one rule of style.
  const kinds = new Set();
  return faults
    .sort((a, b) => (b.by ?? 0) - (a.by ?? 0))
    .filter(({ culprit }) => {
      const kind = `${culprit.localName} ${culprit.getAttribute('class') ?? culprit.id}`;
      return !kinds.has(kind) && kinds.add(kind);
    });
}
