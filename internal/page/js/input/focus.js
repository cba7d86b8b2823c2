// The focus, and the keyboard that follows it.

import { isTextField, keyboardRefusal } from '../dom/fields.js';
import { childFrame, isFrameElement } from '../dom/frames.js';
import { band, hitTest, isKeyboardUp, rectOf, viewport } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { selectorOf } from '../dom/selector.js';
import { activeElement, nearest } from '../dom/tree.js';
import { settle } from '../runtime/settle.js';
import { pause, until } from '../runtime/waiting.js';
/** @import { Point } from '../dom/geometry.js' */

/**
 * Waits for the keyboard to be up or down and for the viewport to hold still after that.
 * @param {{up: boolean, ms: number, quietMs: number}} args
 */
export async function awaitKeyboard({ up, ms, quietMs }) {
  const start = performance.now();
  const arrived = await until(() => isKeyboardUp() === up, ms);
  const waitedMs = performance.now() - start;
  if (arrived) await settle({ quietMs, ms });
  return { waitedMs, viewport: viewport() };
}

/** The focused element of this frame, or the iframe that the focus is in. */
export function focused() {
  const element = activeElement();
  if (!element) return null;
  if (isFrameElement(element)) return { inside: childFrame(element), up: isKeyboardUp() };
  return {
    up: isKeyboardUp(),
    id: idOf(element),
    selector: selectorOf(element),
    tag: element.localName,
    type: element.getAttribute('type') ?? undefined,
    textField: isTextField(element),
    noKeyboard: keyboardRefusal(element),
    fontSize: parseFloat(getComputedStyle(element).fontSize),
    rect: rectOf(element),
  };
}

/**
 * A visible point where a tap would reach nothing that reacts, or null.
 * @returns {Point | null}
 */
export function inertPoint() {
  const reacts = 'a, button, input, textarea, select, label, summary, iframe, [role], [tabindex], [onclick], [contenteditable]';
  const { width, height } = band();
  /** @param {Element | null} hit */
  const isLive = (hit) => nearest(hit, (box) => box.matches(reacts) || getComputedStyle(box).cursor === 'pointer') !== null;
  // iOS moves a tap on nothing to a control that is this near. See qualifyingNodeAtViewportLocation in WebKit's FrameIOS.mm.
  const reach = 16 / (window.visualViewport?.scale ?? 1);
  const around = [-reach, -reach / 2, 0, reach / 2, reach];
  for (let y = 12; y < height; y += 24) {
    for (let x = 6; x < width; x += 36) {
      if (hitTest(x, y) && !around.some((dx) => around.some((dy) => isLive(hitTest(x + dx, y + dy))))) return { x, y };
    }
  }
  return null;
}

/** Unlike setSelectionRange, this works in every kind of field. */
export function caretToEnd() {
  window.getSelection()?.modify('move', 'forward', 'documentboundary');
  return selectionHeard();
}

/** Selects all that the focused field holds. */
export function selectAll() {
  document.execCommand('selectAll');
  return selectionHeard();
}

/** An editor keeps a selection of its own, which follows by an event. */
function selectionHeard() {
  return activeElement()?.matches('input, textarea') ? undefined : pause(20);
}

/**
 * @param {unknown} _
 * @param {HTMLElement} element
 */
export function blur(_, element) {
  element.blur();
}
