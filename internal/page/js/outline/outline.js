// The page as a tree of roles, names and states: what snapshots show and diffs compare.

import { accessibleName } from '../aria/names.js';
import { actionRoles, controlValue, roleOf, rolesNamedByContent, statesOf } from '../aria/roles.js';
import { masked } from '../dom/fields.js';
import { band, centerOf, hitTest, intersection, isBehindKeyboard, keyboardArea, rectOf, viewport } from '../dom/geometry.js';
import { actsOn, candidatePoints } from '../dom/reach.js';
import { isRendered, leastOpacity } from '../dom/visibility.js';
import { excerpt, wordSet } from '../runtime/text.js';
import { marker } from '../screen/marker.js';
import { markBehindModal } from './modal.js';
import { pickerNodes } from './picker.js';
import { withChildren } from './pruning.js';
import { around } from './region.js';
/** @import { Point, Rect } from '../dom/geometry.js' */
/** @import { Region } from './region.js' */

/**
 * What shows of a frame, in its own client coordinates.
 * @typedef {{visible: Rect | null, keyboard: Rect | null, near: Rect}} View
 */

/**
 * @typedef {object} OutlineNode
 * @property {Element} element for a text, the element around it
 * @property {string} role
 * @property {string} name
 * @property {string} [value]
 * @property {string[]} states
 * @property {string} [secret] the value behind the mask, which never leaves the page
 * @property {string} [note] what to do with it
 * @property {boolean} [ofPicker] it is a part of the phone's own picker
 * @property {boolean} acts whether it can be acted on
 * @property {'' | 'off screen' | 'covered' | 'under keyboard' | 'invisible'} place
 * @property {boolean} [behind] a modal dialog
 * @property {Rect} box
 * @property {Point} scrolled added to the box, it gives a position that scrolling does not change
 * @property {OutlineNode[]} children
 */

/**
 * What an element takes from those around it.
 * @typedef {{clip: Rect | null, scrolled: Point, pointer: boolean, silent: boolean, ariaHidden: boolean, opacity: number,
 *   depth: number}} Surroundings
 */

const maxOutlineDepth = 400;
const maxTextLength = 400;
// A hit test can cost as much as a walk through the page. A screen seldom holds this many controls.
const maxCoverTests = 120;
const opaqueRoles = wordSet('iframe canvas video audio object image textbox searchbox spinbutton slider separator');

/** @returns {View} */
export function topView() {
  const visible = band();
  const { layoutViewport } = viewport();
  return { visible, keyboard: keyboardArea(), near: around({ ...visible, height: layoutViewport.height }) };
}

/** @param {Element} element */
function hasClickHandler(element) {
  // React gives its root an empty one.
  return Boolean(/** @type {HTMLElement} */ (element).onclick) && !Object.keys(element).some((key) => key.startsWith('__reactContainer'));
}

/**
 * Libraries keep helpers that are neither seen nor read out, such as the input behind a select, or a slider's bubble.
 * @param {Element} element
 * @param {Rect} box
 * @param {CSSStyleDeclaration} style
 */
function isHiddenFromAll(element, box, style) {
  if (element.getAttribute('aria-hidden') !== 'true') return false;
  return (style.opacity === '0' && style.pointerEvents === 'none') || (style.transform !== 'none' && !box.width && !box.height);
}

/** One walk through a frame. */
export class Outliner {
  /**
   * @param {View} view
   * @param {Region} region
   */
  constructor(view, region) {
    this.view = view;
    this.region = region;
    this.viewport = viewport();
    this.coverTests = maxCoverTests;
  }

  /**
   * @param {Element} root
   * @returns {OutlineNode[]}
   */
  walk(root) {
    /** @type {(OutlineNode | string)[]} */
    const parts = [];
    const from = { clip: null, scrolled: this.viewport.scroll, pointer: false, silent: false, ariaHidden: false, opacity: 1, depth: 0 };
    this.visit(root, from, parts);
    const nodes = [...pickerNodes(root), ...this.joinTexts(parts, root, rectOf(root), from)];
    if (root === document.body) markBehindModal(nodes);
    return nodes;
  }

  /**
   * Adds what an element shows to its parent's parts. Inline text is added as strings, to be joined into runs.
   * @param {Element} element
   * @param {Surroundings} outer
   * @param {(OutlineNode | string)[]} parts
   */
  visit(element, outer, parts) {
    const box = rectOf(element);
    if (element === marker || outer.depth > maxOutlineDepth || !this.region.admits(element, box)) return;
    const style = getComputedStyle(element);
    if (style.display === 'none' || element.matches('script, style, noscript, title, desc')) return;
    if (isHiddenFromAll(element, box, style)) return;
    const shown = style.visibility === 'visible';
    const here = this.placed(style, outer);
    const node = shown ? this.describe(element, box, style, here) : null;
    const inner = this.inside(element, box, style, here, node);
    /** @type {(OutlineNode | string)[]} */
    const content = [];
    for (const child of this.contentOf(element, node)) {
      if (child instanceof Element) this.visit(child, inner, content);
      else if (child instanceof Text && shown && !inner.silent) content.push(child.data);
    }
    if (!node && /^(inline|contents)$/.test(style.display)) {
      if (element.localName === 'br') parts.push(' ');
      for (const part of content) parts.push(part);
      return;
    }
    const children = this.joinTexts(content, element, box, here);
    for (const part of node ? withChildren(node, children) : children) parts.push(part);
  }

  /**
   * @param {Element} element
   * @param {OutlineNode | null} node
   * @returns {Iterable<Node>}
   */
  contentOf(element, node) {
    if (node && (opaqueRoles.has(node.role) || element.localName === 'select')) return [];
    // Newer WebKit keeps boxes for the content of a closed details element.
    if (element.matches('details:not([open])')) return element.querySelectorAll(':scope > summary');
    return this.region.childrenOf(element);
  }

  /**
   * @param {CSSStyleDeclaration} style
   * @param {Surroundings} outer
   * @returns {Surroundings}
   */
  placed({ position }, outer) {
    const { offsetLeft, offsetTop } = this.viewport.visualViewport;
    if (position === 'fixed') return { ...outer, clip: null, scrolled: { x: offsetLeft, y: offsetTop } };
    // A sticky box moves with scrolling by design, so it has no position to compare.
    return position.endsWith('sticky') ? { ...outer, scrolled: { x: NaN, y: NaN } } : outer;
  }

  /**
   * @param {Element} element
   * @param {Rect} box
   * @param {CSSStyleDeclaration} style
   * @param {Surroundings} here
   * @param {OutlineNode | null} node
   * @returns {Surroundings}
   */
  inside(element, box, style, here, node) {
    const clips = style.overflowY !== 'visible' && element !== document.documentElement && element !== document.body;
    const namesAnother = element instanceof HTMLLabelElement && element.control !== null && isRendered(element.control);
    const ariaHidden = here.ariaHidden || element.getAttribute('aria-hidden') === 'true';
    return {
      clip: clips ? (intersection(box, here.clip ?? box) ?? { ...box, height: 0 }) : here.clip,
      scrolled: clips ? { x: here.scrolled.x + element.scrollLeft, y: here.scrolled.y + element.scrollTop } : here.scrolled,
      pointer: style.cursor === 'pointer',
      silent: here.silent || namesAnother || (node !== null && rolesNamedByContent.has(node.role)) || (ariaHidden && style.opacity === '0'),
      ariaHidden,
      opacity: here.opacity * Number(style.opacity),
      depth: here.depth + 1,
    };
  }

  /**
   * @param {Element} element
   * @param {Rect} box
   * @param {CSSStyleDeclaration} style
   * @param {Surroundings} here
   * @returns {OutlineNode | null}
   */
  describe(element, box, style, here) {
    let role = roleOf(element);
    // Inside a control, only a handler of its own sets a part off, such as the cross on a chip.
    const looksClickable = (style.cursor === 'pointer' && !here.pointer && !here.silent) || hasClickHandler(element);
    const acts = actionRoles.has(role) || (looksClickable && !element.matches('label, body, html'));
    if (!role && !acts && hidesContent(element, box)) role = 'closed-shadow-root';
    const isOrnament =
      (role === 'image' && here.silent) || (/^(image|group)$/.test(role) && element.getAttribute('aria-hidden') === 'true');
    if (!acts && (!role || isOrnament)) return null;
    role ||= 'clickable';
    const value = controlValue(element, role);
    const name = role === 'closed-shadow-root' ? element.localName : accessibleName(element, role);
    const place = this.placeOf(element, box, here, acts || role === 'iframe');
    // A page often lays a transparent checkbox, file field or select over one that it draws itself.
    const isInvisible = acts && here.opacity * (element.matches('input, select') ? 1 : Number(style.opacity)) < leastOpacity;
    return {
      element, role, name, acts, box, scrolled: here.scrolled, children: [],
      value: value && excerpt(value, maxTextLength),
      secret: value === masked ? /** @type {HTMLInputElement} */ (element).value : undefined,
      states: statesOf(element, role),
      place: place || (isInvisible ? 'invisible' : ''),
    };
  }

  /**
   * @param {Element} element
   * @param {Rect} box
   * @param {Surroundings} here
   * @param {boolean} testCover
   * @returns {OutlineNode['place']}
   */
  placeOf(element, box, { clip }, testCover) {
    const { visible, keyboard } = this.view;
    if (!box.width || !box.height) return '';
    const onScreen = visible && intersection(box, visible);
    // A part of the page that is too tall for the room above the keyboard is not said to be under it.
    const couldShow = !onScreen || (testCover && box.height < onScreen.y + onScreen.height - (visible?.y ?? 0));
    if (couldShow && keyboard && isBehindKeyboard(box, keyboard) && intersection(box, keyboard)) return 'under keyboard';
    if (!onScreen) return 'off screen';
    const unclipped = clip ? intersection(onScreen, clip) : onScreen;
    if (!testCover || --this.coverTests < 0) return unclipped ? '' : 'off screen';
    // The hit test comes first, because a positioned box can escape its ancestor's clip.
    const reaches = (/** @type {Point} */ { x, y }) => actsOn(hitTest(x, y), element);
    if (reaches(centerOf(unclipped ?? onScreen))) return '';
    if (!unclipped) return 'off screen';
    return candidatePoints(element).some(reaches) ? '' : 'covered';
  }

  /**
   * Turns each run of strings into a text node.
   * @param {(OutlineNode | string)[]} parts
   * @param {Element} element
   * @param {Rect} box
   * @param {Surroundings} here
   */
  joinTexts(parts, element, box, here) {
    /** @type {OutlineNode[]} */
    const nodes = [];
    let run = '';
    for (let i = 0; i <= parts.length; i++) {
      const part = parts[i];
      if (typeof part === 'string') {
        run += part;
        continue;
      }
      const name = run && excerpt(run, maxTextLength);
      if (/[^\s\u200b-\u200d\u2060]/.test(name)) {
        const place = this.placeOf(element, box, here, false);
        nodes.push({ element, role: 'text', name, states: [], acts: false, place, box, scrolled: here.scrolled, children: [] });
      }
      if (part) nodes.push(part);
      run = '';
    }
    return nodes;
  }
}

/**
 * A defined custom element that takes up room with no content in sight has a closed shadow root.
 * @param {Element} element
 * @param {Rect} box
 */
function hidesContent(element, box) {
  if (!element.localName.includes('-') || element.shadowRoot || element.firstElementChild || !box.height) return false;
  return element.matches(':defined') && !element.textContent?.trim();
}
