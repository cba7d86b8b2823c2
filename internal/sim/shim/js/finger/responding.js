// Which node a tap is for: see nodeWillRespondToMouseEvents and qualifyingNodeAtViewportLocation in WebCore/page/LocalFrame.cpp.
import { abs, addListener, max, min, native, wrap } from "../base/natives.js";
import { bodyElement, layoutBox, matches, rootElement, shadowOf, upFrom } from "../base/tree.js";
import { noteListener } from "./causes.js";

// The categories MouseClickRelated and MouseMoveRelated of WebCore/dom/EventNames.json. Touch and pointer listeners do not count.
const CLICKS = ["click", "mousedown", "mouseup"];
const MOVES = ["mousemove", "mouseover", "mouseout"];
const TOUCHES = ["touchstart", "touchmove"];
const FOLLOWED = [...CLICKS, ...MOVES, ...TOUCHES, "dblclick"];
const CONTROLS = ":any-link, :is(button, input, select, textarea):enabled, details > summary, :is(audio, video)[controls], embed, object";
const SEARCH_POINTS = 15;

const topmostIn = { document: native(Document.prototype, "elementFromPoint"), root: native(ShadowRoot.prototype, "elementFromPoint") };

/** @typedef {{type: string, listener: unknown, capture: boolean, passive?: boolean}} Listener */
/** @type {WeakMap<object, Listener[]>} */
const listeners = new WeakMap();

/** @param {any[]} args of addEventListener or removeEventListener @returns {Listener} */
function listenerOf([type, listener, options]) {
  return { type, listener, capture: Boolean(typeof options === "object" ? options?.capture : options), passive: options?.passive };
}

/** @param {object} target @param {Listener} gone */
function forget(target, { type, listener, capture }) {
  const isOther = (/** @type {Listener} */ other) => other.type !== type || other.listener !== listener || other.capture !== capture;
  listeners.set(target, listeners.get(target)?.filter(isOther) ?? []);
}

/** @param {unknown} target @param {any[]} args */
function counts(target, [type, listener]) {
  return FOLLOWED.includes(type) && listener && (target instanceof Node || target === window);
}

wrap(EventTarget.prototype, "addEventListener", (self, args, original) => {
  const target = self ?? window;
  original(...args);
  if (!counts(target, args) || args[2]?.signal?.aborted) return;
  const added = listenerOf(args);
  noteListener(target);
  forget(target, added);
  listeners.get(target)?.push(added);
  if (args[2]?.once) addListener(target, added.type, () => forget(target, added), { once: true, capture: added.capture });
  if (args[2]?.signal) addListener(args[2].signal, "abort", () => forget(target, added));
});

wrap(EventTarget.prototype, "removeEventListener", (self, args, original) => {
  const target = self ?? window;
  original(...args);
  if (counts(target, args)) forget(target, listenerOf(args));
});

/** @param {any} node @param {string[]} types */
export function listensFor(node, types) {
  return listeners.get(node)?.some(({ type }) => types.includes(type)) || types.some((type) => node[`on${type}`]);
}

/** Whether a listener there could cancel a touch. At the top of the page one is passive unless it says not. @param {any} target */
export function holdsTouches(target) {
  const isTop = [window, document, rootElement(), bodyElement()].includes(target);
  const isActive = (/** @type {Listener} */ { type, passive }) => TOUCHES.includes(type) && !(passive ?? isTop);
  return listeners.get(target)?.some(isActive) || (!isTop && TOUCHES.some((type) => target[`on${type}`]));
}

/** WebKit's willRespondToMouseClickEvents. @param {any} element @returns {boolean} */
export function takesClicks(element) {
  if (matches(element, CONTROLS) || element.isContentEditable === true) return true;
  if (element instanceof HTMLLabelElement && element.control && takesClicks(element.control)) return true;
  return listensFor(element, CLICKS) && !matches(element, ":disabled");
}

/** An image responds for the sake of its callout. @param {Element} element */
function responds(element) {
  const root = shadowOf(element);
  if (root && listensFor(root, [...CLICKS, ...MOVES])) return true;
  return takesClicks(element) || listensFor(element, MOVES) || matches(element, "img, [tabindex]:not(:disabled)");
}

/** @param {Element | undefined} element */
export function responderOf(element) {
  return [...upFrom(element)].find(responds);
}

/** @param {Point} at in the layout viewport @returns {Element | undefined} */
export function elementAt({ x, y }) {
  let element = topmostIn.document(document, x, y);
  for (let root; element && (root = shadowOf(element)); ) {
    const inner = topmostIn.root(root, x, y);
    if (!inner || inner === element || !root.contains(inner)) break;
    element = inner;
  }
  return element ?? undefined;
}

// Where WebKit looks, in parts of the radius: inside a node that responds, and in rings around a place where none does.
const INSIDE = [-0.3, -0.6, 0.3, -0.9].map((part) => ({ x: part, y: part }));
const corners = (/** @type {number} */ part) => [-part, part].flatMap((y) => [-part, part].map((x) => ({ x, y })));
const RINGS = [corners(0.3), corners(0.6), [{ x: -1, y: 0 }, { x: 1, y: 0 }, { x: 0, y: 1 }, { x: 0, y: -1 }]];

/** How much of an element lies within the radius. @param {Element} element @param {Point} at @param {number} radius */
function overlap(element, at, radius) {
  const box = layoutBox(element);
  const along = (/** @type {Axis} */ axis) => min(box[axis].end, at[axis] + radius) - max(box[axis].start, at[axis] - radius);
  return abs(along("x") * along("y"));
}

/**
 * How far a tap is moved to reach the node that responds to it, or undefined if none does.
 * @param {Element} touched @param {Point} at in the layout viewport @param {number} scale the page's zoom
 * @returns {Point | undefined}
 */
export function aim(touched, at, scale) {
  const radius = Math.trunc(SEARCH_POINTS / scale);
  /** @param {Point} part */
  const probe = (part) => {
    const by = { x: Math.trunc(part.x * radius), y: Math.trunc(part.y * radius) };
    return { by, responder: responderOf(elementAt({ x: at.x + by.x, y: at.y + by.y })) };
  };
  const direct = responderOf(touched);
  if (direct && matches(direct, ":read-write")) return { x: 0, y: 0 };
  if (direct || listensFor(document, [...CLICKS, ...MOVES])) {
    /** @param {{responder?: Element}} found */
    const isInner = ({ responder }) => responder && responder !== direct && (!direct || direct.contains(responder));
    return INSIDE.map(probe).find(isInner)?.by ?? { x: 0, y: 0 };
  }
  for (const ring of RINGS) {
    const found = ring.map(probe).flatMap(({ by, responder }) => (responder ? [{ by, area: overlap(responder, at, radius) }] : []));
    if (found.length) return found.reduce((best, next) => (next.area > best.area ? next : best)).by;
  }
  return undefined;
}
