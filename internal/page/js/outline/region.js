// Which part of a page an outline visits, so that its cost follows the screen and not the page.

import { band, hitTest, intersection, rectOf } from '../dom/geometry.js';
import { activeElement, allElements, drawnChildren, nearest, parentOf } from '../dom/tree.js';
/** @import { Rect } from '../dom/geometry.js' */

// With more children than this, the ones near the screen are found by bisection.
const longList = 64;
// For a diff, so many elements from the end of the page are asked whether they are fixed. Mutations tell of the rest.
const maxFixedTests = 2000;

/** The part of one frame's page to visit, and a record of what was passed over. */
export class Region {
  /**
   * @param {Rect | null} near in client coordinates; null is the whole page
   * @param {Iterable<Element>} [wanted] visited wherever they are
   * @param {boolean} [thorough] no fixed box may be missed, however long the page
   */
  constructor(near, wanted = [], thorough = false) {
    this.thorough = thorough;
    this.near = near;
    /** @type {Map<Node, Set<Element>>} for each ancestor of a wanted element, the children that lead to one */
    this.paths = new Map();
    /** @type {Set<Element>} */
    this.skipped = new Set();
    /** @type {Map<Element, Set<Node>>} long lists, with the children that were looked at */
    this.partial = new Map();
    this.skippedCount = 0;
    this.probed = false;
    for (const element of wanted) this.want(element);
  }

  /** @param {Element | null} element */
  want(element) {
    for (let parent; element && (parent = parentOf(element)); element = parent) {
      const known = this.paths.get(parent);
      if (known) return void known.add(element);
      this.paths.set(parent, new Set([element]));
    }
  }

  /** A fixed box can be on screen though its ancestors are far off, so ask what is there before skipping any. */
  probeScreen() {
    if (this.probed) return;
    this.probed = true;
    const { width, height } = band();
    // The coarse grid is always finished, so that a slow phone too finds a bar or a large button.
    for (const [cells, deadline] of [[3, Infinity], [8, performance.now() + 8]]) {
      for (let i = 0; i < cells * cells * 2 && performance.now() < deadline; i++) {
        this.want(hitTest((((i % cells) + 0.5) * width) / cells, ((Math.floor(i / cells) + 0.5) * height) / cells / 2));
      }
    }
    this.want(activeElement());
    this.wantFixedBoxes();
  }

  /** A small one slips through the grid. Floating buttons and toasts are mostly at the end of a page, so start there. */
  wantFixedBoxes() {
    for (const element of this.thorough ? allElements() : lastElements(maxFixedTests)) {
      // Having no offset parent is the cheap sign.
      const mayBeFixed = element instanceof HTMLElement && !element.offsetParent && element.offsetHeight;
      if (mayBeFixed && getComputedStyle(element).position === 'fixed') this.want(element);
    }
  }

  /**
   * @param {Element} element
   * @param {Rect} box
   */
  admits(element, box) {
    // A box with no size, such as a portal's wrapper, says nothing of where its content is.
    if (!this.near || !box.width || !box.height || intersection(box, this.near)) return true;
    this.probeScreen();
    const parent = parentOf(element);
    if (!parent || this.paths.get(parent)?.has(element)) return true;
    this.skipped.add(element);
    this.skippedCount++;
    return false;
  }

  /**
   * The children worth a look.
   * @param {Element} element
   * @returns {Iterable<Node>}
   */
  childrenOf(element) {
    const range = this.near && !element.shadowRoot && !(element instanceof HTMLSlotElement) && nearRange(element.children, this.near);
    if (!range) return drawnChildren(element);
    this.probeScreen();
    const [first, last] = range.map((index) => element.children[index]);
    /** @type {Set<Node>} */
    const seen = new Set();
    for (let node = /** @type {Node | null} */ (range[0] ? first : element.firstChild); node; node = node.nextSibling) {
      seen.add(node);
      if (node === last) break;
    }
    const extra = [...(this.paths.get(element) ?? [])].filter((child) => !seen.has(child));
    const precedes = (/** @type {Node} */ a, /** @type {Node} */ b) => a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING;
    extra.sort((a, b) => (precedes(a, b) ? -1 : 1));
    const children = [...extra.filter((child) => precedes(child, first)), ...seen, ...extra.filter((child) => !precedes(child, first))];
    this.partial.set(element, new Set(children));
    this.skippedCount += element.children.length - (range[1] - range[0] + 1) - extra.length;
    return children;
  }

  /**
   * Whether the visit passed over this element, so that nothing is known of how it was.
   * @param {Element | null} element
   */
  missed(element) {
    if (!this.near) return false;
    /** @param {Element} box */
    const isLeftOut = (box) => this.partial.get(/** @type {Element} */ (parentOf(box)))?.has(box) === false;
    return nearest(element, (box) => this.skipped.has(box) || isLeftOut(box)) !== null;
  }
}

/** @param {number} count */
function lastElements(count) {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT);
  while (walker.lastChild());
  const found = [walker.currentNode];
  while (found.length < count && walker.previousNode()) found.push(walker.currentNode);
  return found;
}

/**
 * The indexes of the first and last child that can be near, if there are many and they run down the page.
 * @param {HTMLCollection} children
 * @param {Rect} near
 * @returns {[number, number] | null}
 */
function nearRange(children, near) {
  if (!children[longList]) return null;
  const last = children.length - 1;
  /** @param {number} index a hidden child has no place, so take the next one's */
  const boxAt = (index) => {
    for (; index <= last; index++) {
      const { y, height } = rectOf(children[index]);
      if (height) return { top: y, bottom: y + height };
    }
    return { top: Infinity, bottom: Infinity };
  };
  const tops = [0, 1, 2, 3, 4, 5, 6, 7].map((eighth) => boxAt(Math.floor((last * eighth) / 8)).top);
  if (tops.some((top, i) => i > 0 && top < tops[i - 1])) return null;
  /** @param {(index: number) => boolean} isPast */
  const firstPast = (isPast) => {
    let [low, high] = [0, last];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isPast(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const first = firstPast((index) => boxAt(index).bottom > near.y);
  return [first, Math.max(first, firstPast((index) => boxAt(index).top >= near.y + near.height))];
}

/**
 * What is on screen, and about a screen more each way.
 * @param {Rect} visible
 * @returns {Rect}
 */
export function around({ x, y, width, height }) {
  const reach = Math.max(height, 400);
  return { x: x - width, y: y - reach / 2, width: 3 * width, height: height + 1.5 * reach };
}
