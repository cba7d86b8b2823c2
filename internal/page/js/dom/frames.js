// The protocol reaches every frame but does not say which iframe holds which. So each frame posts its token to its
// parent, which works across origins and out of shadow roots.

import { listen } from '../runtime/presence.js';
import { documentToken } from '../runtime/signal.js';
import { pause, pollMs } from '../runtime/waiting.js';
import { rectOf } from './geometry.js';
import { idOf } from './ids.js';
import { selectorOf } from './selector.js';
import { allElements } from './tree.js';
import { zoomLeftOut } from './zoom.js';

/** @typedef {{owner: number, token?: string}} ChildFrame */

const introduction = 'ios-safari frame ';

/** @type {WeakMap<MessageEventSource, string>} */
const childTokens = new WeakMap();

/** @param {MessageEvent} event */
function hearChild(event) {
  if (typeof event.data !== 'string' || !event.data.startsWith(introduction)) return;
  event.stopImmediatePropagation();
  if (event.source) childTokens.set(event.source, event.data.slice(introduction.length));
}

function introduce() {
  listen('message', hearChild);
  if (window.parent !== window) window.parent.postMessage(introduction + documentToken, '*');
}

/** Introduces this frame again, in case its parent was not listening yet. */
export async function reintroduce() {
  introduce();
  await pause(pollMs);
}

/**
 * @param {Element} element
 * @returns {element is HTMLIFrameElement}
 */
export function isFrameElement(element) {
  return /^i?frame$/.test(element.localName) || (/^(object|embed)$/.test(element.localName) && windowIn(element) !== undefined);
}

/**
 * An embed does not say which window it holds. Those that no other element owns are taken in their order.
 * @param {Element} owner
 * @returns {Window | undefined}
 */
function windowIn(owner) {
  if (owner.localName !== 'embed') return /** @type {HTMLIFrameElement} */ (owner).contentWindow ?? undefined;
  const owned = [...document.querySelectorAll('iframe, frame, object')].map(windowIn);
  const rest = Array.from({ length: window.length }, (_, i) => window[i]).filter((frame) => !owned.includes(frame));
  const embeds = [...document.querySelectorAll('embed')].filter((embed) =>
    embed.getClientRects().length && !/\.(png|jpe?g|gif|webp)\b/i.test(embed.src));
  return rest[embeds.findIndex((embed) => embed === owner)];
}

/**
 * @param {HTMLIFrameElement} owner
 * @returns {ChildFrame}
 */
export function childFrame(owner) {
  const inside = windowIn(owner);
  return { owner: idOf(owner), token: inside && childTokens.get(inside) };
}

export function childFrames() {
  return allElements().filter(isFrameElement).map(childFrame);
}

/**
 * Where an iframe's content is in this frame.
 * @param {HTMLIFrameElement} owner
 */
export function frameBox(owner) {
  const outer = rectOf(owner);
  const scale = owner.offsetWidth ? outer.width / owner.offsetWidth : 1;
  const style = getComputedStyle(owner);
  const [left, top, right, bottom] = [style.paddingLeft, style.paddingTop, style.paddingRight, style.paddingBottom].map(
    (length) => parseFloat(length) || 0,
  );
  const rect = {
    x: outer.x + (owner.clientLeft + left) * scale,
    y: outer.y + (owner.clientTop + top) * scale,
    width: (owner.clientWidth - left - right) * scale,
    height: (owner.clientHeight - top - bottom) * scale,
  };
  return { rect, scale: scale / zoomLeftOut(owner) };
}

introduce();

/** Does nothing: like every answer, its own carries the document's token. */
export function identify() {}

/**
 * @param {unknown} _
 * @param {HTMLIFrameElement} owner
 */
export function frameInside(_, owner) {
  return childFrame(owner);
}

/**
 * @param {unknown} _
 * @param {HTMLIFrameElement} owner
 */
export function placeFrame(_, owner) {
  return { ...frameBox(owner), selector: selectorOf(owner) };
}
