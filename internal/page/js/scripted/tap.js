// A finger's work, on a phone that takes no touches from outside. The host runs it under a user gesture, which ends when
// the command returns, so nothing here may wait.

import { isTextField, wantsKeyboard } from '../dom/fields.js';
import { band, centerOf, hitTest } from '../dom/geometry.js';
import { activeElement, nearest } from '../dom/tree.js';
import { Refusal } from '../runtime/refusal.js';
import { send, spreading } from './events.js';
/** @import { Point } from '../dom/geometry.js' */

/**
 * Sends the events of a tap in iOS's order, and does what WebKit does only for trusted ones. It tells whether the
 * keyboard is due, because a text field was tapped or took the focus meanwhile.
 * See WebKit's test pointerevents/ios/pointer-event-order.html.
 * @param {Point} point
 */
export function scriptTap(point) {
  const hit = hitTest(point.x, point.y);
  if (!hit) throw new Refusal('nothing is at the place of the tap any more');
  const before = activeElement();
  const field = touch(hit, point) ? click(hit, point) : null;
  const now = activeElement();
  return wantsKeyboard(now) && (now !== before || now === field);
}

/**
 * Tells whether mouse events follow.
 * @param {Element} target
 * @param {Point} point
 */
function touch(target, { x, y }) {
  // The id is the mouse's, as setPointerCapture throws for one that WebKit has not seen.
  const pointer = { ...spreading, clientX: x, clientY: y, pointerId: 1, pointerType: 'touch', isPrimary: true };
  const fingers = [{ identifier: 1, target, clientX: x, clientY: y, pageX: x + window.scrollX, pageY: y + window.scrollY }];
  /** @param {string} type @param {object[]} touches */
  const touchEvent = (type, touches) =>
    Object.assign(new UIEvent(type, spreading), { touches, targetTouches: touches, changedTouches: fingers });
  send(target, new PointerEvent('pointerover', pointer));
  send(target, new PointerEvent('pointerdown', { ...pointer, buttons: 1, pressure: 0.5 }));
  const started = send(target, touchEvent('touchstart', fingers));
  send(target, new PointerEvent('pointerup', pointer));
  send(target, new PointerEvent('pointerout', pointer));
  return send(target, touchEvent('touchend', [])) && started;
}

/**
 * Gives the element that the press gave the focus to, if any.
 * @param {Element} touched
 * @param {Point} point
 */
function click(touched, point) {
  const mouse = { ...spreading, clientX: point.x, clientY: point.y };
  const target = touched.isConnected ? touched : (hitTest(point.x, point.y) ?? touched);
  send(target, new MouseEvent('mouseover', mouse));
  send(target, new MouseEvent('mousemove', mouse));
  const focused = send(target, new MouseEvent('mousedown', { ...mouse, detail: 1, buttons: 1 })) ? moveFocus(target, point) : null;
  send(target, new MouseEvent('mouseup', { ...mouse, detail: 1 }));
  send(target, new MouseEvent('click', { ...mouse, detail: 1 }));
  return focused;
}

/**
 * On iOS a button or a link takes no focus from a tap. See WebKit's HTMLFormControlElement.cpp and HTMLAnchorElement.cpp.
 * @param {Element} target
 * @param {Point} point
 */
function moveFocus(target, point) {
  const takesFocus = (/** @type {Element} */ box) =>
    isTextField(box) || box.matches('select, input[type*=date], input[type=time], input[type=month], [tabindex]');
  const element = /** @type {HTMLElement | null} */ (nearest(target, takesFocus));
  if (!element) {
    /** @type {HTMLElement | null} */ (activeElement())?.blur();
    return null;
  }
  // Safari reveals the caret, and focus() would leave that wherever it last was.
  const caret = element.isContentEditable ? document.caretRangeFromPoint(point.x, point.y) : null;
  element.focus({ preventScroll: !isTextField(element) });
  if (activeElement() !== element) return element;
  if (caret && element.contains(caret.startContainer)) getSelection()?.collapse(caret.startContainer, caret.startOffset);
  else if (element.matches('input, textarea') && isTextField(element) && element.scrollHeight <= element.clientHeight + 2) {
    getSelection()?.modify('move', 'forward', 'documentboundary');
  }
  return element;
}

/**
 * Scrolls what a drag in the middle of the screen would, and tells whether anything moved.
 * @param {Point} by
 */
export function scriptScroll(by) {
  const { x, y } = centerOf(band());
  /** @param {Element | Window} box @param {() => string} place */
  const moves = (box, place) => {
    const from = place();
    box.scrollBy({ left: by.x, top: by.y, behavior: 'instant' });
    return place() !== from;
  };
  const scrolls = (/** @type {Element} */ box) => /auto|scroll/.test(getComputedStyle(box)[by.x ? 'overflowX' : 'overflowY']);
  const inner = nearest(hitTest(x, y), (box) => scrolls(box) && moves(box, () => `${box.scrollLeft} ${box.scrollTop}`));
  return inner !== null || moves(window, () => `${window.scrollX} ${window.scrollY}`);
}

/** @param {Point} to */
export function scrollPageTo(to) {
  window.scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
}

/** @type {Animation | undefined} */
let outline;

/**
 * Shows the phone's owner what to tap. An animation changes neither the DOM nor the layout, and ends by itself.
 * @param {{ms: number}} args
 * @param {Element} element
 */
export function pointOut({ ms }, element) {
  const beatMs = 500;
  const frames = ['#ff2d55', '#ffcc00'].map((outlineColor) => ({
    outlineColor, outlineStyle: 'solid', outlineWidth: '4px', outlineOffset: '-2px',
  }));
  outline = element.animate(frames, { duration: beatMs, iterations: ms / beatMs, direction: 'alternate' });
}

export function stopPointing() {
  outline?.cancel();
}
