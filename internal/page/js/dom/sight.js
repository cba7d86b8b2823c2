// Whether a user could see something, by scrolling if need be. What merely lies over it does not count.

import { frameBox } from './frames.js';
import { intersection, rectOf, viewport } from './geometry.js';
import { allElements, nearest } from './tree.js';
import { clipsContent, containerOf, isClear, isRendered, leastOpacity, opacityOf, ownOpacity } from './visibility.js';
/** @import { Rect } from './geometry.js' */

/**
 * Whether the element's style hides all that is in it, whatever style that has.
 * @param {Element} element
 * @param {CSSStyleDeclaration} [style] its computed one
 */
export function hidesAll(element, style = getComputedStyle(element)) {
  if (style.display === 'none' || ownOpacity(element, style) < leastOpacity || /opacity\(0\)/.test(style.filter)) return true;
  const [top, right, bottom, left] = /absolute|fixed/.test(style.position) ? (style.clip.match(/-?[\d.]+|auto/g) ?? []).map(Number) : [];
  return right - left <= 1 || bottom - top <= 1 || isEmptyShape(style.clipPath);
}

/** @param {string} shape a computed clip-path */
function isEmptyShape(shape) {
  const [, kind, values = ''] = /^(\w+)\((.*?)(?: round .*| at .*)?\)/.exec(shape) ?? [];
  if (kind === 'polygon') {
    const corners = values.split(', ').map((corner) => corner.split(' ').map(parseFloat));
    return [0, 1].some((axis) => corners.every((corner) => corner[axis] === corners[0][axis]));
  }
  if (kind !== 'inset') return /circle|ellipse/.test(kind) && parseFloat(values) === 0;
  const [top, right = top, bottom = top, left = right] = values.split(' ').map((edge) => (edge.endsWith('%') ? parseFloat(edge) : 0));
  return top + bottom >= 100 || left + right >= 100;
}

/** The part of the document that scrolling can bring on screen, and what a fixed box has to be in. */
function reachableAreas() {
  const { layoutViewport, visualViewport: visual } = viewport();
  const fixed = { x: -visual.offsetLeft, y: -visual.offsetTop, ...layoutViewport };
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const styles = [document.documentElement, document.body ?? document.documentElement].map((root) => getComputedStyle(root));
  // Down the page, hidden overflow is as a rule a dialog's passing lock; across, it is how things are kept out of sight.
  const width = styles.some(({ overflowX }) => /hidden|clip/.test(overflowX)) ? fixed.width : scrollWidth;
  const x = (styles[1].direction === 'rtl' ? fixed.width - width : 0) - visual.pageLeft;
  return { fixed, scrolling: { x, y: -visual.pageTop, width, height: scrollHeight } };
}

/**
 * What is left of a box once a scrolling or clipping element around it has been scrolled to show it.
 * @param {Rect} box
 * @param {Element} outer
 */
export function seenThrough(box, outer) {
  const { overflowX, overflowY, direction, flexDirection } = getComputedStyle(outer);
  const port = rectOf(outer);
  const seen = { ...box };
  // Nothing scrolls to what lies before the start, but that is on the far side of a reversed box.
  const reaches = (/** @type {number} */ end) => end > 0 || direction === 'rtl' || flexDirection.endsWith('reverse');
  if (overflowX === 'visible') Object.assign(port, { x: box.x, width: box.width });
  else if (/auto|scroll/.test(overflowX) && reaches(box.x + box.width - port.x + outer.scrollLeft)) seen.x = port.x;
  if (overflowY === 'visible') Object.assign(port, { y: box.y, height: box.height });
  else if (/auto|scroll/.test(overflowY) && reaches(box.y + box.height - port.y + outer.scrollTop)) seen.y = port.y;
  return intersection(seen, port);
}

/**
 * Whether more than a speck of a box inside the element can be brought on screen.
 * @param {Rect | null} box
 * @param {Element} element
 */
export function canBeShown(box, element) {
  let outermost = element;
  for (let outer = /** @type {Element | null} */ (element); box && outer; outer = containerOf(outer)) {
    if (clipsContent(outer)) box = seenThrough(box, outer);
    outermost = outer;
  }
  const areas = reachableAreas();
  box &&= intersection(box, getComputedStyle(outermost).position === 'fixed' ? areas.fixed : areas.scrolling);
  return box !== null && box.width > 1 && box.height > 1;
}

/**
 * Whether the element, or one around it, keeps its content from being drawn.
 * @param {Element} element
 */
export function isInHiddenBox(element) {
  return nearest(element, (box) => hidesAll(box) || isFoldedAway(box)) !== null;
}

/**
 * Newer WebKit keeps boxes for what is in a closed details element, or under content-visibility.
 * @param {Node} node
 */
export function isFoldedAway(node) {
  const parent = node.parentElement;
  if (!parent) return false;
  if (parent.localName === 'details' && !parent.hasAttribute('open')) return node !== parent.querySelector(':scope > summary');
  return getComputedStyle(parent).getPropertyValue('content-visibility') === 'hidden';
}

/**
 * Whether a user can see into an iframe.
 * @param {unknown} _
 * @param {HTMLIFrameElement} owner
 */
export function canBeSeen(_, owner) {
  return isRendered(owner) && !isInHiddenBox(owner) && canBeShown(frameBox(owner).rect, owner);
}

/**
 * Whether the element's own text has ink that stands out.
 * @param {Element} element
 */
export function hasInk(element) {
  const style = getComputedStyle(element);
  if (parseFloat(style.fontSize) < 2 || /disc|circle|square/.test(style.getPropertyValue('-webkit-text-security'))) return false;
  if (element instanceof SVGElement) return style.fill !== 'none' || style.stroke !== 'none';
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  const ink = style.webkitTextFillColor;
  if (opacityOf(ink) >= leastOpacity) return !isOnItsOwnColour(element, ink);
  // A gradient is drawn through clear text.
  return nearest(element, (box) => getComputedStyle(box).getPropertyValue('-webkit-background-clip').includes('text')) !== null;
}

/**
 * @param {Element} element
 * @param {string} ink
 */
function isOnItsOwnColour(element, ink) {
  /** @param {CSSStyleDeclaration} style */
  const paints = (style) => style.backgroundImage !== 'none' || !isClear(style.backgroundColor);
  const ground = nearest(element, (box) => paints(getComputedStyle(box)));
  const style = getComputedStyle(ground ?? document.documentElement);
  const colour = ground ? style.backgroundColor : window.parent === window && !style.colorScheme.includes('dark') && 'rgb(255, 255, 255)';
  if (colour !== ink || style.backgroundImage !== 'none') return false;
  // A picture, or any other box, may be laid between the two.
  const box = rectOf(element);
  return ![...(ground ? [ground] : []), ...allElements(ground ?? document)].some((other) => {
    if (!intersection(rectOf(other), box)) return false;
    const generated = ['::before', '::after']
      .map((pseudo) => getComputedStyle(other, pseudo))
      .filter(({ content }) => !/^(none|normal)$/.test(content));
    return other.matches('img, video, canvas, svg, iframe') || generated.some(paints) ||
      (other !== ground && paints(getComputedStyle(other)));
  });
}
