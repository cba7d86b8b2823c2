// The document's tree. A form's fields and a document's images can hide properties of the same name, so these are natives.
import { native, styleOf, wrap } from "./natives.js";

/** @param {string} name @returns {() => any} */
function ofDocument(name) {
  const read = native(Document.prototype, name);
  return () => read(document);
}

export const rootElement = ofDocument("documentElement");
export const bodyElement = ofDocument("body");
export const scrollingElement = ofDocument("scrollingElement");
export const activeElement = ofDocument("activeElement");
export const hasFocus = ofDocument("hasFocus");
export const contentType = ofDocument("contentType");
export const doctype = ofDocument("doctype");

export const attributeOf = native(Element.prototype, "getAttribute");
export const matches = native(Element.prototype, "matches");
export const selectIn = native(Element.prototype, "querySelectorAll");
export const rootOf = native(Node.prototype, "getRootNode");
const rectOf = native(Element.prototype, "getBoundingClientRect");
const selectInDocument = native(Document.prototype, "querySelectorAll");
const openShadowOf = native(Element.prototype, "shadowRoot");
const slotOf = native(Element.prototype, "assignedSlot");
const parentOf = native(Node.prototype, "parentNode");

/** @type {WeakMap<Element, ShadowRoot>} */
const shadowRoots = new WeakMap();
wrap(Element.prototype, "attachShadow", (host, args, original) => {
  const root = original(...args);
  shadowRoots.set(host, root);
  return root;
});

/** An element's shadow root, even a closed one. @param {Element} host @returns {ShadowRoot | undefined} */
export function shadowOf(host) {
  return openShadowOf(host) ?? shadowRoots.get(host);
}

/** The element around this one as it is rendered. @param {Element} element @returns {Element | null} */
export function above(element) {
  const parent = slotOf(element) ?? parentOf(element);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** An element and those around it, from the inside out. @param {Element | null | undefined} element */
export function* upFrom(element) {
  for (; element; element = above(element)) yield element;
}

/** @param {Element} element @param {(style: CSSStyleDeclaration) => boolean} test */
export function anyStyleUp(element, test) {
  return [...upFrom(element)].some((box) => test(styleOf(box)));
}

/** The root is left out, as a host makes it transparent to spare its painting. @param {Element} element */
export function isClear(element) {
  return element !== rootElement() && parseFloat(styleOf(element).opacity) < 0.01;
}

/** @param {Element} element */
export function isTransparent(element) {
  return [...upFrom(element)].some(isClear);
}

/** Every element, through shadow roots. @param {Document | ShadowRoot} root @returns {Element[]} */
export function elementsIn(root, /** @type {Element[]} */ found = []) {
  const elements = root instanceof ShadowRoot ? root.querySelectorAll("*") : selectInDocument(root, "*");
  // A tap walks the page several times, and an index is many times as fast as a list's iterator.
  for (let i = 0; i < elements.length; i++) {
    const shadow = shadowOf(elements[i]);
    found.push(elements[i]);
    if (shadow) elementsIn(shadow, found);
  }
  return found;
}

/** @param {DOMRect} rect @returns {Box} */
export function boxOfRect({ left, right, top, bottom }) {
  return { x: { start: left, end: right }, y: { start: top, end: bottom } };
}

export const rangeRect = native(Range.prototype, "getBoundingClientRect");

/** An element's box in its frame's layout viewport. @param {Element} element */
export function layoutBox(element) {
  return boxOfRect(rectOf(element));
}

/** @param {Box} box @param {Point} by @returns {Box} */
export function shifted({ x, y }, by) {
  return { x: { start: x.start + by.x, end: x.end + by.x }, y: { start: y.start + by.y, end: y.end + by.y } };
}

/** The root's overflow applies to the viewport, or else the body's. @returns {Element} */
export function viewportOverflowSource() {
  return styleOf(rootElement()).overflow === "visible" ? (bodyElement() ?? rootElement()) : rootElement();
}

/** Whether the page keeps a finger from scrolling it along an axis. @param {Axis} axis */
export function isLocked(axis) {
  return /hidden|clip/.test(styleOf(viewportOverflowSource()).getPropertyValue(`overflow-${axis}`));
}
