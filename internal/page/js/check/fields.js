// The text fields of a page: which there are, and what each declares.

import { accessibleName } from '../aria/names.js';
import { roleOf } from '../aria/roles.js';
import { isTextField } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { centerOf, intersection, rectOf, topModal, viewport } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { isSliver } from '../dom/reach.js';
import { selectorOf } from '../dom/selector.js';
import { allElements, isWithin, nearest, parentOf } from '../dom/tree.js';
import { isClear, isFadedOut, isRendered, ownOpacity } from '../dom/visibility.js';
import { select } from '../find/select.js';
import { keyboardAttributesOf } from '../input/attributes.js';
import { excerpt } from '../runtime/text.js';
import { settle } from '../runtime/settle.js';
import { until } from '../runtime/waiting.js';
import { nameOf } from './identity.js';
import { dialogAround, staysPut } from './pinning.js';
import { firstSelectorOf, underWay } from './state.js';
import { fontOnIOS } from './styles.js';
import { speaksOf } from './words.js';
/** @import { Rect } from '../dom/geometry.js' */
/** @import { CheckTiming } from './busy.js' */

/**
 * Whether Safari zooms to the element when it is tapped: a text field, or a select.
 * @param {Element} element
 */
export function isField(element) {
  return isTextField(element) || element instanceof HTMLSelectElement;
}

/** @param {Element} control */
export function captionOf(control) {
  return excerpt(accessibleName(control, roleOf(control)), 60);
}

/**
 * Whether scrolling could bring the field before the user's eyes.
 * @param {Element} field
 */
export function isOnShow(field) {
  const box = rectOf(field);
  const parent = parentOf(field);
  const isTooSmall = (box.width < 4 || box.height < 4) && (!isSliver(field) || isKeptAway(field));
  if (!isRendered(field) || isTooSmall || (parent && isFadedOut(parent))) return false;
  if (field.closest('details:not([open])') && !field.closest('summary')) return false;
  if (clipperOf(field, box, /hidden|clip/)) return false;
  // Nothing scrolls to what lies before the page's own origin, where traps for robots are kept.
  const end = { x: box.x + box.width + window.scrollX, y: box.y + box.height + window.scrollY };
  nearest(parent, (outer) => {
    if (outer !== document.scrollingElement) Object.assign(end, { x: end.x + outer.scrollLeft, y: end.y + outer.scrollTop });
  });
  return (staysPut(field) || (end.x > 0 && end.y > 0)) && !isParked(field);
}

/**
 * Whether the element is in a fixed panel that waits off screen, as a closed drawer does.
 * @param {Element} element
 */
export function isParked(element) {
  const panel = nearest(element, (box) => getComputedStyle(box).position === 'fixed');
  const { layoutViewport, visualViewport } = viewport();
  const screen = { x: -visualViewport.offsetLeft, y: -visualViewport.offsetTop, ...layoutViewport };
  return panel !== null && isRendered(panel) && !intersection(rectOf(panel), screen);
}

/**
 * The ancestor whose overflow cuts off most of `part`, a rectangle of the element.
 * @param {Element} element
 * @param {Rect} part
 * @param {RegExp} overflows the values of overflow that count
 */
export function clipperOf(element, part, overflows) {
  let position = getComputedStyle(element).position;
  for (let box = parentOf(element); box && position !== 'fixed' && box !== document.documentElement; box = parentOf(box)) {
    const style = getComputedStyle(box);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    position = style.position;
    // The body's overflow is the viewport's.
    if (box === document.body || style.overflowY === 'visible' || /inline$|contents/.test(style.display)) continue;
    const shown = intersection(rectOf(box), part)?.height ?? 0;
    if (shown < Math.min(part.height / 2, 12)) return overflows.test(style.overflowY) ? box : null;
  }
  return null;
}

const unannounced = '[tabindex^="-"], [aria-hidden=true]';

/**
 * Whether the page keeps the field from the eye, or from the Tab key and screen readers.
 * @param {Element} field
 */
function isKeptAway(field) {
  return isFadedOut(field) || field.matches(unannounced);
}

/**
 * Whether the field is there for scripts alone. An invisible one that takes touches stands in for what is drawn under it.
 * @param {Element} field
 */
function isHelper(field) {
  /** @param {Element} box */
  const isCutAway = (box) => {
    const { clip, clipPath } = getComputedStyle(box);
    return /^rect\(([01]px,? ?){4}\)$/.test(clip) || /^(inset\((50|100)%|circle\(0)/.test(clipPath);
  };
  const left = rectOf(field).x + window.scrollX;
  const isFarOut = left >= 4 * window.screen.width && (isKeptAway(field) || left >= document.documentElement.scrollWidth);
  const isBuried = isFadedOut(field) && nearest(field, (box) => Number(getComputedStyle(box).zIndex) < 0);
  if (isFarOut || isBuried || nearest(field, isCutAway)) return true;
  return getComputedStyle(field).pointerEvents === 'none' ? isKeptAway(field) : isFadedOut(field) && field.matches(unannounced);
}

/**
 * Whether the page has greyed the field out and made it deaf to touches, which is how many disable a part of a form.
 * @param {Element} field
 */
function looksDisabled(field) {
  /** @param {Element} box */
  const isGreyed = (box) => box.matches('[aria-disabled=true]') || ownOpacity(box) < 0.8;
  return getComputedStyle(field).pointerEvents === 'none' && nearest(field, isGreyed) !== null;
}

/**
 * Why a text field is not for the keyboard check, or undefined if it is.
 * @param {Element} field
 */
export function reasonToSkip(field) {
  if (!isOnShow(field)) return 'hidden (the open option taps what reveals it)';
  if (isHelper(field)) return 'a helper or a trap for robots, which no user can reach';
  if (field.matches(':disabled') || looksDisabled(field)) return 'disabled';
  if (/** @type {HTMLInputElement} */ (field).readOnly) return 'read-only, so it opens no keyboard';
  if (field.getAttribute('inputmode')?.toLowerCase() === 'none') return 'inputmode="none", so it opens no keyboard';
  const modal = topModal();
  if (nearest(field, (box) => box.hasAttribute('inert')) || (modal && !isWithin(field, modal))) return 'inert or behind a modal';
  return undefined;
}

/**
 * The selector of a box that cuts off a field which lies on the screen and is meant to show. One in a folded panel, or
 * on another slide, is only hidden.
 * @param {Element} field
 */
function cutterOf(field) {
  const box = rectOf(field);
  const cutter = isRendered(field) && !isKeptAway(field) && !isParked(field) && clipperOf(field, box, /hidden|clip/);
  if (!cutter || centerOf(box).x < 0 || centerOf(box).x > viewport().layoutViewport.width) return undefined;
  const port = rectOf(cutter);
  const isBeside = box.y >= port.y && box.y < port.y + port.height;
  const { maxHeight, transitionDuration } = getComputedStyle(cutter);
  const mayUnfold = maxHeight !== 'none' || parseFloat(transitionDuration) > 0 || cutter.querySelector('[aria-expanded=false]');
  const slid = nearest(field, (part) => part === cutter || getComputedStyle(part).transform !== 'none') !== cutter;
  const putAway = nearest(field, (part) => part.matches('[aria-hidden=true], [inert]'));
  const isFolded = Math.min(port.width, port.height) < 24 || (!isBeside && (mayUnfold || port.height < 100));
  return isFolded || slid || putAway ? undefined : selectorOf(cutter);
}

/** @param {ParentNode} [root] */
export function textFieldsUnder(root) {
  return [...(root instanceof Element ? [root] : []), ...allElements(root)].filter(isTextField);
}

/**
 * @param {unknown} _
 * @param {Element} [root]
 */
export function listFields(_, root) {
  // The viewer of a PDF has fields of its own.
  if (!/html|xml/.test(document.contentType) || location.protocol.startsWith('webkit-')) return { fields: [], frames: [] };
  const within = root ? [root, ...allElements(root)] : allElements();
  return {
    // Scripted selects keep a real one out of sight, which is not worth a mention.
    fields: within.filter((field) => isTextField(field) || (isField(field) && !reasonToSkip(field) && !isKeptAway(field))).map((field) => ({
      id: idOf(field),
      selector: selectorOf(field),
      label: captionOf(field),
      name: nameOf(field),
      skip: reasonToSkip(field),
      cutOffBy: cutterOf(field),
      keptAway: isKeptAway(field),
      searches: field.matches('[type=search], [role=searchbox], [role=combobox], [aria-autocomplete]') || /search/i.test(nameOf(field)),
      revealed: underWay.opening !== null && !underWay.opening.usable.has(field),
    })),
    frames: within.filter(isFrameElement).filter(isOnShow).map(idOf),
  };
}

/** @param {{opened: boolean}} args */
export function firstField({ opened }) {
  const field = textFieldsUnder().find((candidate) => !(opened && underWay.opening?.usable.has(candidate)) && !reasonToSkip(candidate));
  return field ? selectorOf(field) : '';
}

/**
 * Waits for a page that draws itself after loading: for the selector to match, or else for a field.
 * @param {CheckTiming & {selector: string}} args
 */
export async function awaitFields({ selector, busyMs, quietMs }) {
  const present = () => {
    const found = selector ? select(selector) : allElements().filter((box) => isTextField(box) || isFrameElement(box));
    return Array.isArray(found) ? found.filter(isRendered).length : 1;
  };
  if (await until(present, busyMs)) await settle({ read: present, quietMs, ms: busyMs });
}

/** @param {Element} field */
export function formOf(field) {
  const owner = /** @type {HTMLInputElement} */ (field).form;
  return owner ?? /** @type {HTMLFormElement | null} */ (nearest(field, (box) => box.localName === 'form'));
}

/**
 * The buttons in and around a field's form, or near a field that has none.
 * @param {Element} field
 */
export function buttonsAround(field) {
  const form = formOf(field);
  const scope = form ?? parentOf(parentOf(field) ?? field) ?? field;
  return [...new Set([...allElements(scope), ...(form?.elements ?? [])])].filter(isButton).filter(isRendered);
}

/** @param {Element} element */
export function isButton(element) {
  return element.matches('button, [role=button], input[type=submit], input[type=button], input[type=image]');
}

/**
 * Whether the field's form is sent by something else than a button of its own: a link or a box that is drawn or
 * scripted as one, or a button in its dialog or just after it.
 * @param {Element} field
 */
function hasMakeshiftButton(field) {
  const form = formOf(field);
  if (!form) return false;
  /** @param {Element} box */
  const actsAsButton = (box) => {
    const isScripted = box.matches('[onclick], a[href="#"], a[href^="javascript:"]') || /** @type {HTMLElement} */ (box).onclick;
    if (isButton(box) || isScripted) return true;
    const { cursor, backgroundColor, borderTopWidth } = getComputedStyle(box);
    return (box.localName === 'a' || cursor === 'pointer') && (!isClear(backgroundColor) || parseFloat(borderTopWidth) > 0);
  };
  const around = [dialogAround(field) ?? form, form.nextElementSibling].flatMap((part) => (part ? [part, ...allElements(part)] : []));
  const others = around.filter((box) => !box.matches('input, label, select') && !box.contains(field));
  return others.some((box) => (formOf(box) ?? form) === form && isRendered(box) && actsAsButton(box));
}

/**
 * The field as rules.Subject.
 * @param {Element} field
 */
export function subjectOf(field) {
  /** @param {string} name */
  const attribute = (name) => field.getAttribute(name) ?? '';
  const style = getComputedStyle(field);
  const signs = /±|\+\s*\/?\s*[-−]|^[-−]$/;
  const switches = allElements(formOf(field) ?? parentOf(parentOf(field) ?? field) ?? field).filter(
    (control) => isButton(control) || control.matches('select, [type=checkbox], [type=radio], [role=switch]'),
  );
  return {
    ...keyboardAttributesOf(field),
    ...fontOnIOS(field),
    ...(field instanceof HTMLSelectElement ? { type: 'select' } : {}),
    selector: firstSelectorOf(field),
    label: captionOf(field),
    autocomplete: attribute('autocomplete'),
    placeholder: attribute('placeholder'),
    min: attribute('min') || attribute('aria-valuemin'),
    // Only the sign leaves the page, since the value may be a secret.
    negative: [underWay.check?.text ?? '', attribute('placeholder')].some((text) => /^\s*[-−]\d[\d.,]*\s*\D{0,3}$/.test(text)),
    empty: !underWay.check?.text.trim(),
    step: attribute('step'),
    autofocus: field.hasAttribute('autofocus') && !underWay.opening,
    proxy: isFadedOut(field) || (isClear(style.color) && isClear(style.caretColor)),
    inForm: formOf(field) !== null,
    hasSubmit: buttonsAround(field).length > 0 || hasMakeshiftButton(field),
    hasSignSwitch: switches.map(captionOf).some((caption) => signs.test(caption) || speaksOf('negative', caption)),
  };
}
