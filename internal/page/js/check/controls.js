// The buttons and the popups that belong to a field. They are told by role, words and place, never by class name.

import { isSecret } from '../dom/fields.js';
import { centerOf, holdsPoint, rectOf, viewport } from '../dom/geometry.js';
import { allElements, isWithin, nearest, parentOf } from '../dom/tree.js';
import { isFadedOut, isRendered, opacityOf } from '../dom/visibility.js';
import { sceneBox } from './box.js';
import { drawnFrame } from './caret.js';
import { buttonsAround, captionOf, formOf, isButton, textFieldsUnder } from './fields.js';
import { dialogAround, isPinned, isScroller, mayScroll, staysPut } from './pinning.js';
import { underWay } from './state.js';
import { leadsWith, speaksOf } from './words.js';
/** @import { Rect } from '../dom/geometry.js' */

/**
 * The controls that submit or send what is in the field.
 * @param {Element} field
 * @param {Element[]} surfaces
 */
export function actionsOf(field, surfaces) {
  const form = formOf(field);
  /** @param {Element} button */
  const isNamed = (button) => leadsWith('send', captionOf(button)) || leadsWith('confirm', captionOf(button));
  const submits = [...(form?.elements ?? [])].filter(
    (control) => control.matches('button:not([type]), [type=submit], [type=image]') && isRendered(control),
  );
  if (submits.length) return submits.some(isNamed) ? submits.filter(isNamed) : submits.slice(-1);

  /** @param {Element} scope */
  const buttonsIn = (scope) =>
    [scope, ...allElements(scope)].filter((button) => isButton(button) && isRendered(button) && servesField(button, field));
  const own = rectOf(field);
  const beside = buttonsAround(field).filter((button) => {
    const { x, y } = centerOf(rectOf(button));
    return x > own.x + own.width && y > own.y && y < own.y + own.height;
  });
  const scope = dialogAround(field) ?? form;
  const named = scope ? buttonsIn(scope).filter(isNamed) : [];
  if (named.length) return named;
  // Whatever it is called, a button that is pinned apart from the rest of its form is the one that finishes it.
  const docked = form && !staysPut(field) ? buttonsIn(form).filter(isPinned).slice(-1) : [];
  const bars = field.matches('[type=search], [role=searchbox]') ? [] : surfaces.filter((bar) => mayHoldAction(bar, field));
  /** @param {Element} button */
  const sends = (button) => {
    // A small floating button with more to say, such as "Send feedback", is a launcher.
    const floats = bars.some((bar) => isWithin(button, bar) && rectOf(bar).width < viewport().layoutViewport.width / 2);
    return leadsWith('send', captionOf(button)) && !(floats && captionOf(button).includes(' '));
  };
  return [...new Set([...beside.slice(-1), ...docked, ...bars.flatMap(buttonsIn).filter(sends)])];
}

/**
 * Whether the field is among those nearest to the button, which otherwise belongs to some other field.
 * @param {Element} button
 * @param {Element} field
 */
function servesField(button, field) {
  const form = formOf(button);
  if (form) return form === formOf(field);
  const group = nearest(
    button,
    (box) =>
      isWithin(field, box) ||
      box.querySelector('textarea, [contenteditable], input:not([type]), [type=text], [type=email], [type=search]'),
  );
  return group !== null && isWithin(field, group);
}

/**
 * Whether a bar apart from the field could hold its button. Navigation and consent bars are meant to be covered.
 * @param {Element} bar
 * @param {Element} field
 */
function mayHoldAction(bar, field) {
  if (isWithin(field, bar) || rectOf(bar).height > viewport().layoutViewport.height / 2 || underWay.check?.unexposed.has(bar))
    return false;
  const navigation = 'nav, [role=navigation], [role=tablist], dialog, [role=dialog]';
  return !bar.matches(navigation) && !bar.querySelector(navigation) && !speaksOf('consent', bar.textContent ?? '');
}

/**
 * @param {Element} button
 * @param {Element} field
 */
export function describeAction(button, field) {
  const holder = holderOf(button);
  const comesLater = holder !== null && holder === holderOf(field) && mayScroll(holder) && hasFieldsBetween(field, button, holder);
  return { ...sceneBox(button), name: captionOf(button), inFlow: followsInFlow(button, field), comesLater };
}

/** @param {Element} element */
function holderOf(element) {
  return nearest(element, (box) => mayScroll(box) || /fixed|sticky/.test(getComputedStyle(box).position));
}

/**
 * With more fields to fill in first, the button is not wanted yet.
 * @param {Element} field
 * @param {Element} button
 * @param {Element | null} holder
 */
function hasFieldsBetween(field, button, holder) {
  const [from, to] = [rectOf(field), rectOf(button)];
  // A web component's fields are slotted into its scroller, and are not under it.
  const root = /** @type {Document | ShadowRoot | undefined} */ (holder?.getRootNode());
  return textFieldsUnder(root instanceof ShadowRoot ? root.host : (holder ?? document)).some(
    (other) => isRendered(other) && rectOf(other).y >= from.y + from.height && rectOf(other).y < to.y,
  );
}

/**
 * Whether the button is ordinary content after the field, rather than docked apart from it.
 * @param {Element} button
 * @param {Element} field
 */
function followsInFlow(button, field) {
  const holder = holderOf(button);
  if (holder !== holderOf(field)) return false;
  const shell = underWay.check?.shell && rectOf(underWay.check.shell);
  if (holder ? mayScroll(holder) : !shell || rectOf(button).y < shell.y + shell.height * 0.8) return true;
  return hasFieldsBetween(field, button, holder);
}

export const popupRoles = '[role=listbox], [role=menu]';

/** @typedef {{box: Element, options: Element[], linked: boolean, overlay: boolean}} FoundPopup */

/**
 * The lists of options that ARIA ties to the field, and those among `appeared`.
 * @param {Element} field
 * @param {Element[]} appeared
 * @returns {FoundPopup[]}
 */
export function popupsOf(field, appeared) {
  const combobox = nearest(field, (box) => box.matches('[role=combobox]')) ?? field;
  const linked = [field, combobox].flatMap((owner) => [...referredTo(owner, 'aria-controls'), ...referredTo(owner, 'aria-owns')]);
  const hints = referredTo(field, 'aria-describedby');
  const speaks = '[role=status], [role=alert], [role=tooltip], [aria-live]:not([aria-live=off])';
  /** @param {Element} box */
  const isMessage = (box) =>
    !box.matches(popupRoles) &&
    !box.querySelector(popupRoles) &&
    (isSecret(field) || box.closest(speaks) || box.querySelector(speaks) || hints.some((hint) => isWithin(hint, box)));
  const candidates = [
    ...linked.filter((list) => list.matches(popupRoles) || list.querySelector(popupRoles) || appeared.includes(list)),
    ...appeared.filter((box) => !isMessage(box)),
    ...allElements().filter((list) => list.matches('[role=listbox]') && isBeside(rectOf(list), drawnFrame(field))),
  ];
  /** @type {FoundPopup[]} */
  const popups = [];
  for (const list of candidates) {
    if (isWithin(field, list) || !isRendered(list) || isFadedOut(list)) continue;
    if (popups.some(({ box }) => isWithin(list, box) || isWithin(box, list))) continue;
    const floater = nearest(list, (box) => isWithin(field, box) || /absolute|fixed/.test(getComputedStyle(box).position));
    const overlay = floater !== null && !isWithin(field, floater);
    const options = optionsIn(list);
    if (options.length)
      popups.push({
        box: overlay ? paintedPart(floater, list, options) : list,
        options,
        linked: linked.some((other) => other === list),
        overlay,
      });
  }
  return popups;
}

/**
 * The box that a person takes for the popup. A library may put it in a clear wrapper of any size.
 * @param {Element} floater
 * @param {Element} list
 * @param {Element[]} options
 */
function paintedPart(floater, list, options) {
  /** @type {Element[]} */
  const outermostFirst = [];
  nearest(parentOf(options[0]), (box) => {
    if (isRendered(box) && isWithin(options[options.length - 1], box)) outermostFirst.unshift(box);
    return box === floater;
  });
  /** @param {Element} box */
  const isPainted = (box) => {
    const { backgroundColor, boxShadow, borderTopWidth } = getComputedStyle(box);
    // A backdrop only dims the page.
    return opacityOf(backgroundColor) > 0.7 || boxShadow !== 'none' || parseFloat(borderTopWidth) > 0;
  };
  const painted = rectOf(outermostFirst.find(isPainted) ?? outermostFirst.at(-1) ?? list);
  /** @param {Element} box */
  const hugs = (box) => rectOf(box).height - painted.height <= 24 && Math.abs(rectOf(box).y - painted.y) <= 24;
  return outermostFirst.find(hugs) ?? list;
}

/**
 * @param {Element} element
 * @param {string} attribute one that holds ids
 */
function referredTo(element, attribute) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return (element.getAttribute(attribute) ?? '').split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * A list's rows: those that say they are options, or else the first stack of like elements with text in them.
 * @param {Element} list
 */
function optionsIn(list) {
  const inside = allElements(list);
  for (const kind of ['[role=option], [role^=menuitem]', 'li']) {
    const rows = inside.filter((row) => row.matches(kind) && isRendered(row));
    if (rows.length) return rows;
  }
  for (const parent of [list, ...inside]) {
    const rows = [...parent.children].filter((row) => isRendered(row) && row.textContent?.trim());
    if (rows.length < 2 || rows.some((row) => row.localName !== rows[0].localName || row.localName === 'p')) continue;
    const [first, second] = rows.slice(0, 2).map(rectOf);
    if (Math.abs(first.height - second.height) <= 2 && second.y >= first.y + first.height - 2) return rows;
  }
  return [];
}

/**
 * Whether one box starts just below the other, or ends just above it.
 * @param {Rect} box
 * @param {Rect} other
 */
export function isBeside(box, other) {
  return Math.abs(box.y - other.y - other.height) <= 24 || Math.abs(other.y - box.y - box.height) <= 24;
}

/** @param {FoundPopup} popup */
export function describePopup({ box, options, linked, overlay }) {
  const scroller = nearest(options[0], (inner) => inner === box || isScroller(inner)) ?? box;
  const scrollable = isScroller(scroller);
  const port = rectOf(scroller);
  const rows = options.map(rectOf).filter((row) => !scrollable || holdsPoint(port, centerOf(row)));
  const mostRows = 60;
  const list = scroller === box ? undefined : sceneBox(scroller);
  return { ...sceneBox(box), linked, overlay, scrollable, list, options: [...rows.slice(0, -1).slice(0, mostRows), ...rows.slice(-1)] };
}
