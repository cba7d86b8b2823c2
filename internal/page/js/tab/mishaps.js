// What goes wrong as a page runs, and would not in a desktop browser. This only tells the host: the rules are in Go.

import { selectorOf } from '../dom/selector.js';
import { nearest } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { isInput } from '../input/provenance.js';
import { listen, replace } from '../runtime/presence.js';
import { signal } from '../runtime/signal.js';
import { later } from '../runtime/waiting.js';

// A call that comes this long after a tap is still that tap's doing.
const longestAnswerMs = 5000;
// A page that has a second way of doing the thing takes it within this time.
const fallbackMs = 50;
const mostMishaps = 50;
const controls = 'a, button, input, label, summary, [role=button], [role^=menuitem], [role=option], [onclick]';

/** @type {{control: Element, at: number, byFinger: boolean} | null} */
let lastTap = null;
let mishapCount = 0;
let fallbacks = 0;

/**
 * @param {string} kind the name of the reading that the rule asks for
 * @param {Element | null} element
 * @param {{text?: string, width?: number, height?: number}} [details]
 */
export function mishap(kind, element, details) {
  if (++mishapCount <= mostMishaps) signal('mishap', { kind, box: boxOf(element ?? document.documentElement), ...details });
}

/** @param {Element} element */
function boxOf(element) {
  const silenced = element.closest('[data-ios-safari-ignore]')?.getAttribute('data-ios-safari-ignore')?.toLowerCase();
  const ignore = silenced === undefined ? [] : (silenced.match(/[^\s,]+/g) ?? ['*']);
  return { selector: element.isConnected ? selectorOf(element) : element.localName, ignore };
}

/**
 * Tells of a call that Safari has refused, if a tap led to it and the page has no other way.
 * @param {string} kind
 */
export function refusedAfterTap(kind) {
  const [tap, known] = [lastTap, fallbacks];
  if (!tap || performance.now() - tap.at > longestAnswerMs) return;
  const address = location.href;
  later(() => fallbacks === known && location.href === address && mishap(kind, tap.control), fallbackMs);
}

/**
 * Whether WebKit is still handling a gesture. Copying by execCommand needs one, and WebKit sends beforecopy only if it
 * has that: see enabledCopy in its EditorCommand.cpp.
 */
function isHandlingGesture() {
  // A password field gets no such event.
  let isHandling = Boolean(document.activeElement?.matches('[type=password]'));
  /** @param {Event} event */
  const hear = (event) => {
    isHandling = true;
    event.stopImmediatePropagation();
  };
  window.addEventListener('beforecopy', hear, true);
  document.queryCommandEnabled('copy');
  window.removeEventListener('beforecopy', hear, true);
  return isHandling;
}

/** Whether a finger has tapped, and WebKit is done with that. A script's tap tells nothing of what a finger's would get. */
export function isTapOver() {
  return Boolean(lastTap?.byFinger) && !isHandlingGesture();
}

/**
 * Judges a call of window.open that the check has held back, so that Safari had no say.
 * @param {string} target
 */
export function heldWindow(target) {
  const exists = /^_(self|top|parent)$/i.test(target) || [...document.querySelectorAll('iframe')].some(({ name }) => name === target);
  if (!exists && !isHandlingGesture()) refusedAfterTap('blockedWindow');
}

/**
 * Has a listener hear each call of a built-in, after the call.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, args: any[], result: any) => unknown} listener
 */
export function afterCall(owner, name, listener) {
  const original = owner && Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (target, self, args) => {
    const result = Reflect.apply(target, self, args);
    listener(self, args, result);
    return result;
  };
  replace(owner, name, new Proxy(original, { apply }));
}

export function followMishaps() {
  listen('touchend', (event) => {
    const hit = event.composedPath()[0];
    if (!isInput(event) || !(hit instanceof Element)) return;
    lastTap = { control: nearest(hit, (box) => box.matches(controls)) ?? hit, at: performance.now(), byFinger: event.isTrusted };
  });
  // What a page does about typing is no longer the tap's doing.
  listen('input', (event) => {
    if (event instanceof InputEvent && event.inputType) lastTap = null;
  });
  listen('beforeunload', () => fallbacks++);
  listen('copy', () => fallbacks++);
  listen('focusout', watchForLostClick);
  listen('click', (event) => {
    if (isInput(event) && pressed?.contains(event.composedPath()[0])) pressed = null;
  });
  listen('mousedown', notePress);
  listen('mouseup', () => pressed && later(endPress, 0));
  for (const name of ['write', 'writeText']) followClipboard(name);
}

/** @param {string} name */
function followClipboard(name) {
  const owner = Reflect.get(window, 'Clipboard')?.prototype;
  if (!owner) return; // the page is not secure
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (write, self, args) => {
    // Monaco starts a write inside each tap and cancels it later, which rejects with the same error.
    const isLate = !isHandlingGesture();
    // The page gets a promise of its own, so that a rejection which it leaves unhandled stays so.
    return Reflect.apply(write, self, args).then(
      () => void fallbacks++,
      (/** @type {Error} */ error) => {
        if (isLate && error?.name === 'NotAllowedError') refusedAfterTap('clipboardDenied');
        throw error;
      },
    );
  };
  replace(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}

/** The button or link that a finger is pressing, until its click. @type {Element | null} */
let pressed = null;
let judgePress = () => {};

/** The click follows the release in the same task. */
function endPress() {
  judgePress();
  judgePress = () => {};
  pressed = null;
}

/** @param {MouseEvent} event */
function notePress(event) {
  const hit = event.composedPath()[0];
  const control = isInput(event) && hit instanceof Element ? hit.closest('button:not([tabindex]), a[href]:not([tabindex])') : null;
  // One that acts on the press itself needs no click.
  const props = control && Reflect.get(control, Object.keys(control).find((key) => key.startsWith('__reactProps$')) ?? '');
  pressed = props?.onMouseDown || props?.onPointerDown || control?.matches('[onmousedown], [onpointerdown]') ? null : control;
}

/**
 * On iOS a tapped button takes no focus, so the focus leaves for nowhere. A page that asks where it went, and then hides
 * the button, loses the click. One that hides it without asking does so in every browser, unless its style sheet did it.
 * See isMouseFocusable in WebKit's HTMLFormControlElement.cpp.
 * @param {FocusEvent} event
 */
function watchForLostClick(event) {
  const control = pressed;
  if (!control || event.relatedTarget) return;
  const box = boxOf(control);
  const hiddenByStyle = control.isConnected && !isRendered(control);
  let asked = false;
  const get = () => {
    asked = true;
    return null;
  };
  Object.defineProperty(event, 'relatedTarget', { get, configurable: true });
  judgePress = () => {
    if (pressed === control && (asked || hiddenByStyle) && !isRendered(control)) signal('mishap', { kind: 'lostClick', box });
  };
}

/**
 * Tells of a tap that only hovered, if its target had something of its own to do.
 * @param {Element} target
 */
export function tapOnlyHovered(target) {
  const control = nearest(target, (box) => box.matches(controls));
  if (!control || control.matches('[aria-haspopup], [aria-expanded], a[href="#"], a[href^="javascript:"], a:not([href])')) return;
  const acts = control.matches('a, label, input:not([type=button]), form button:not([type=button])') || Reflect.get(control, 'onclick');
  if (acts) mishap('hoveredTap', control);
}
