// What lasts from one of a check's commands to the next.

import { isTextField } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { rectOf } from '../dom/geometry.js';
import { selectorOf } from '../dom/selector.js';
import { activeElement, nearest } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { Refusal } from '../runtime/refusal.js';
import { later } from '../runtime/waiting.js';
import { trackReactions } from './busy.js';
import { contentOf } from './keeping.js';
/** @import { Identity } from './identity.js' */

/**
 * The last tap on an opener, and the text field that it focused if the keyboard did not follow.
 * @typedef {{opener: string, background: number, usable: Set<Element>, field?: Element, scene?: unknown}} Opening
 */

/** @typedef {ReturnType<typeof startChecking>} Check */

/**
 * `home` is where the page was scrolled to before a check that has left it to the next one to scroll back.
 * @type {{check: Check | null, opening: Opening | null, home: {left: number, top: number} | null}}
 */
export const underWay = { check: null, opening: null, home: null };

/** @param {Element} field */
export function textIn(field) {
  return /** @type {HTMLInputElement} */ (field).value ?? field.textContent ?? '';
}

/**
 * The selector that the element had when the check first saw it. A later one may rest on a class that goes with the focus.
 * @param {Element} element
 */
export function firstSelectorOf(element) {
  const selector = underWay.check?.selectors.get(element) ?? selectorOf(element);
  underWay.check?.selectors.set(element, selector);
  return selector;
}

export function backgroundTop() {
  return rectOf(document.body ?? document.documentElement).y;
}

/**
 * @param {Element} field
 * @param {number} lifeMs after which everything is undone, in case the host has died
 */
export function startChecking(field, lifeMs) {
  stopChecking();
  const { pending, stops } = trackReactions();
  const expiry = later(stopChecking, lifeMs);
  stops.push(() => clearTimeout(expiry));
  return {
    field, pending, stops,
    url: location.href,
    text: textIn(field),
    background: underWay.opening?.background ?? backgroundTop(),
    scrolls: scrollPositions(field),
    shell: /** @type {Element | null} */ (null),
    surfaces: /** @type {Set<Element>} */ (new Set()),
    unexposed: /** @type {Set<Element>} */ (new Set()),
    floated: /** @type {Set<Element>} */ (new Set()),
    events: /** @type {{at: number, type: string, height: number, offsetTop: number, scrollY: number}[]} */ ([]),
    names: /** @type {Map<string, Identity>} */ (new Map()),
    selectors: /** @type {Map<Element, string>} */ (new Map()),
    wasBlank: !contentOf(field),
    layoutIsBack: () => true,
    tookFocus: false,
    changed: false,
  };
}

export function stopChecking() {
  for (const stop of underWay.check?.stops ?? []) stop();
  underWay.check = null;
}

/** The host holds a request of the page's, whose answer is therefore not worth waiting for. */
export function forgetRequests() {
  underWay.check?.pending.requests.clear();
}

export function currentCheck() {
  if (!underWay.check) throw new Refusal('the page was replaced during the check', 'gone');
  return underWay.check;
}

/** @param {Element} field */
export function scrollPositions(field) {
  /** @type {[Element | Window, number, number][]} */
  const positions = [[window, underWay.home?.left ?? window.scrollX, underWay.home?.top ?? window.scrollY]];
  nearest(field, (box) => {
    if (box !== document.scrollingElement) positions.push([box, box.scrollLeft, box.scrollTop]);
  });
  return positions;
}

/**
 * Where the focus is, as rules.Focus.
 * @param {Element} field
 */
export function focusOn(field) {
  const active = activeElement();
  if (active === field && !field.matches(':disabled')) return 'held';
  if (active && active !== field && (isTextField(active) || isFrameElement(active))) return 'moved';
  const typed = textIn(field).length > (underWay.check?.text.length ?? Infinity);
  const full = textIn(field).length === /** @type {HTMLInputElement} */ (field).maxLength || field.matches('[autocomplete=one-time-code]');
  if ((typed && full) || (underWay.check && underWay.check.url.split(/[?#]/)[0] !== location.href.split(/[?#]/)[0])) return 'finished';
  if (!field.isConnected || !isRendered(field)) return 'removed';
  return field.matches(':disabled') ? 'disabled' : 'blurred';
}
