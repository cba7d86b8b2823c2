// Naming an element so that the name finds it again on another day, for recorded steps.

import { accessibleName, authoredName } from '../aria/names.js';
import { actionRoles, roleOf } from '../aria/roles.js';
import { isSecret, isTextField } from '../dom/fields.js';
import { childFrame, frameBox, isFrameElement } from '../dom/frames.js';
import { band, hitTest, holdsPoint } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { actsOn, candidatePoints } from '../dom/reach.js';
import { selectorOf } from '../dom/selector.js';
import { nearest, parentOf } from '../dom/tree.js';
import { select } from '../find/select.js';
import { keyboardAttributesOf } from '../input/attributes.js';
import { quote } from '../runtime/json.js';
import { excerpt } from '../runtime/text.js';
import { until } from '../runtime/waiting.js';
/** @import { Point } from '../dom/geometry.js' */

const longestName = 60;

/** @param {string | null | undefined} text */
function start(text) {
  return excerpt(text, Infinity).slice(0, longestName).replace(/[…\ud800-\udbff]$/, '').trim();
}

/**
 * The locators that the element answers to, those least likely to change first.
 * @param {Element} element
 */
function locatorsOf(element) {
  const role = roleOf(element);
  const isField = isTextField(element) || element.matches('input, select');
  /** @param {string} kind @param {string | null | undefined} value */
  const by = (kind, value) => {
    const text = start(value);
    return text && `${kind}=${/["'\\]|>>>/.test(text) ? quote(text) : text}`;
  };
  const name = role && start(accessibleName(element, role));
  return [
    by('testid', element.getAttribute('data-testid')),
    isField && by('label', authoredName(element, false)),
    isField && by('placeholder', element.getAttribute('placeholder')),
    name && `role=${role}[name=${quote(name)}]`,
    !isField && by('text', element.textContent),
  ].filter((locator) => typeof locator === 'string' && locator !== '');
}

/**
 * A locator that finds the element alone: by itself, or else within the row, dialog or section around it.
 * @param {Element} element
 */
function locatorFor(element) {
  /** @param {unknown} selector */
  const findsIt = (selector) => {
    const found = select(String(selector));
    return Array.isArray(found) && found.length === 1 && (found[0] === element || (!isTextField(element) && element.contains(found[0])));
  };
  const own = locatorsOf(element);
  const around = nearest(parentOf(element), (box) =>
    box.hasAttribute('data-testid') || /^(row|dialog|form|region|group|article|navigation)$/.test(roleOf(box)));
  const scoped = around && own.length ? locatorsOf(around).map((scope) => `${scope} >>> ${own[0]}`) : [];
  return [...own, ...scoped].find(findsIt);
}

/**
 * @param {unknown} _
 * @param {Element} element
 */
export function describe(_, element) {
  const isField = isTextField(element);
  const secret = isSecret(element);
  const words = [authoredName(element, false), element.getAttribute('name'), element.getAttribute('placeholder')];
  return {
    locator: locatorFor(element),
    css: selectorOf(element),
    label: secret && element.matches('[type=password]') ? 'password' : start(words.find((text) => /[a-z]/i.test(text ?? ''))),
    secret,
    picker: element.matches('select')
      ? 'menu'
      : element.matches('[type=date], [type=time], [type=month], [type=datetime-local]') ? 'sheet' : '',
    multiline: isField && !(element instanceof HTMLInputElement),
    attributes: keyboardAttributesOf(element),
  };
}

let touched = false;

/** @param {Event} event */
function noteTouch(event) {
  touched ||= event.isTrusted;
}

/**
 * What a touch at a client point would act on, or the iframe that is there. It is nothing where the very place counts.
 * @param {Point} point
 */
export function touchedAt(point) {
  touched = false;
  window.addEventListener('pointerdown', noteTouch, { capture: true, passive: true, once: true });
  const hit = holdsPoint(band(), point) ? hitTest(point.x, point.y) : null;
  if (hit && isFrameElement(hit)) {
    const { rect, scale } = frameBox(hit);
    return { inside: childFrame(hit), point: { x: (point.x - rect.x) / scale, y: (point.y - rect.y) / scale } };
  }
  if (!hit || hit.matches('html, body, canvas, video, input[type=range], [role=slider]')) return {};
  const control = nearest(hit, (box) => actionRoles.has(roleOf(box)) || isTextField(box) || box.matches('label, summary, [onclick]'));
  const element = (control instanceof HTMLLabelElement && control.control) || control || hit;
  // A step touches the middle of its element, which in a backdrop is the dialog.
  const [middle] = candidatePoints(element);
  const there = middle && hitTest(middle.x, middle.y);
  const isBare = element === hit && !actionRoles.has(roleOf(hit)) && !isTextField(hit);
  return (isBare ? there === hit : actsOn(there, element)) ? { id: idOf(element) } : {};
}

/**
 * Whether the page has seen a touch since touchedAt. It has not if something of Safari's own is in front.
 * @param {number} ms
 */
export function sawTouch(ms) {
  return touched || until(() => touched, ms);
}

/**
 * What a control holds, a password too, so that the host can keep it out of logs.
 * @param {unknown} _
 * @param {HTMLElement} control
 */
export function heldValue(_, control) {
  const longest = 2000;
  const isField = control.matches('input, textarea, select');
  return (isField ? /** @type {HTMLInputElement} */ (control).value : control.innerText).slice(0, longest);
}

/**
 * Puts text at the caret as pasting does, and reports whether the field took it.
 * @param {string} text
 */
export function insertText(text) {
  return document.execCommand('insertText', false, text);
}
