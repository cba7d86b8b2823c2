// The page at one moment, as rules.Scene. This only measures: the rules are in Go.

import { isFrameElement } from '../dom/frames.js';
import { band, centerOf, hitTest, intersection, largeHeight, rectOf, viewport } from '../dom/geometry.js';
import { selectorOf } from '../dom/selector.js';
import { activeElement, allElements, isWithin, nearest, parentOf, shadowOf } from '../dom/tree.js';
import { isFadedOut, isRendered } from '../dom/visibility.js';
import { sceneBox } from './box.js';
import { caretLine, coverOver, drawnFrame } from './caret.js';
import { actionsOf, describeAction, describePopup, isBeside, popupRoles, popupsOf } from './controls.js';
import { captionOf, clipperOf, formOf, isButton, isParked } from './fields.js';
import { isPane } from './header.js';
import { lastingSelectorOf } from './lasting.js';
import { dialogAround, isPinned, isPinnedItself, isScrollLocked, isScroller, mayScroll } from './pinning.js';
import { focusOn, underWay } from './state.js';
import { padsSafeArea } from './styles.js';
import { leadsWith } from './words.js';
/** @import { Rect } from '../dom/geometry.js' */

/** The elements that are out of the flow and can be seen. An empty list's borders do not count. */
export function floatingElements() {
  return allElements().filter((element) => {
    if (!/fixed|absolute|sticky/.test(getComputedStyle(element).position)) return false;
    return isRendered(element) && rectOf(element).height >= 12 && !isFadedOut(element);
  });
}

/**
 * The ancestors that fill the screen and stay there, innermost first. Pages resize these to make room for the keyboard.
 * @param {Element} field
 */
export function fullHeightAncestors(field) {
  const { width, height } = viewport().layoutViewport;
  const heights = [height, largeHeight()];
  const { scrollHeight } = document.documentElement;
  const found = [];
  for (let box = parentOf(field); box; box = parentOf(box)) {
    const size = rectOf(box);
    const fills = heights.some((full) => Math.abs(size.height - full) <= 2) && size.width >= width * 0.9;
    if (fills && (scrollHeight <= size.height + 2 || isPinned(box))) found.push(box);
  }
  return found;
}

/**
 * The full-height ancestor that lays the page out as an app, in rows that keep their places. A short document that
 * is merely stretched to the height of the screen is not one.
 * @param {Element} field
 */
export function shellAround(field) {
  const docked = viewport().layoutViewport.height - rectOf(field).y - rectOf(field).height < 40;
  /** @param {Element} box */
  const isShell = (box) =>
    docked || isPinned(box) || isScrollLocked() || getComputedStyle(box).overflowY === 'hidden' || allElements(box).some(isPane);
  return fullHeightAncestors(field).find((box) => box !== document.documentElement && isShell(box)) ?? null;
}

/**
 * The row along the top or the bottom of a shell, unless it is only the end of what scrolls there.
 * @param {Element} shell
 * @param {(box: Rect) => number} edge
 * @returns {Element[]}
 */
function shellRow(shell, edge) {
  const whole = rectOf(shell);
  if (mayScroll(shell) && (shell !== document.body || isScroller(shell))) return [];
  const row = [...(shadowOf(shell) ?? shell).children].find((child) => {
    const box = rectOf(child);
    return isRendered(child) && !isPinnedItself(child) && box.width >= whole.width / 2 && Math.abs(edge(box) - edge(whole)) <= 2;
  });
  if (!row) return [];
  return rectOf(row).height <= viewport().layoutViewport.height / 3 ? [row] : shellRow(row, edge);
}

/**
 * The pinned elements, outermost first.
 * @param {Element[]} floating
 * @param {Element | null} shell
 */
function surfacesAmong(floating, shell) {
  const rows = shell ? [shell, ...shellRow(shell, (box) => box.y), ...shellRow(shell, (box) => box.y + box.height)] : [];
  return [...new Set([...floating.filter(isPinnedItself), ...rows])];
}

/**
 * Whether a touch somewhere along the element would reach it.
 * @param {Element} element
 */
export function isExposed(element) {
  const shown = intersection(rectOf(element), band());
  return (
    shown !== null && [0.5, 0.1, 0.9].some((across) => isWithin(hitTest(shown.x + shown.width * across, centerOf(shown).y), element))
  );
}

/**
 * @param {Element} surface
 * @param {Element} field
 */
function describeSurface(surface, field) {
  const holdsField = isWithin(field, surface);
  const form = formOf(field);
  /** @param {Element} control */
  const servesTask = (control) =>
    control.matches('[role=toolbar]') ||
    (isButton(control) && ((form && formOf(control) === form) || leadsWith('edit', captionOf(control))));
  return {
    ...sceneBox(surface),
    holdsField,
    floats: /fixed|absolute|sticky/.test(getComputedStyle(surface).position),
    modal: holdsField && nearest(field, (box) => box.matches('dialog:modal, [aria-modal=true]')) !== null,
    anchored: holdsField && hangsOnControl(surface),
    typingTools: !holdsField && hasTypingTools(surface, field),
    exposed: isExposed(surface),
    behindModal: !holdsField && isBehindModal(surface, field),
    taskControls: !holdsField && [surface, ...allElements(surface)].some((control) => servesTask(control) && isRendered(control)),
    paddingBottom: parseFloat(getComputedStyle(surface).paddingBottom),
    safeArea: holdsField && padsSafeArea(surface),
    textLength: /** @type {HTMLElement} */ (surface).innerText?.length ?? 0,
  };
}

/**
 * Whether the field's dialog has shut the surface out. Unlike a touch, this also tells for one that is off the screen.
 * @param {Element} surface
 * @param {Element} field
 */
function isBehindModal(surface, field) {
  const dialog = nearest(field, (box) => box.matches('dialog, [role=dialog], [role=alertdialog]'));
  if (!dialog || isWithin(surface, dialog)) return false;
  return dialog.matches(':modal, [aria-modal=true]') || nearest(surface, (box) => box.matches('[aria-hidden=true], [inert]')) !== null;
}

/**
 * Whether the surface is a popover beside the control that opened it.
 * @param {Element} surface
 */
function hangsOnControl(surface) {
  const openers = [...document.querySelectorAll('[aria-expanded=true], [popovertarget]')].filter(
    (control) => !isWithin(control, surface),
  );
  return openers.some((control) => isExposed(control) && isBeside(rectOf(surface), rectOf(control)));
}

// What is printed on a key is the same in every language.
const keyCap =
  /^(esc|tab|ctrl|strg|alt|shift|enter|home|end|pg ?(up|dn)|\^[a-z]|ctrl[+-][a-z]|[←↑→↓⇥⌘⌃⌥⏎↵⌫]|[|~/{}()[\]<>;])$/i;

/**
 * Whether a bar is there to be used while typing: a row of extra keys, or an editor's toolbar.
 * @param {Element} bar
 * @param {Element} field
 */
function hasTypingTools(bar, field) {
  const parts = [bar, ...allElements(bar)];
  const captions = parts.filter((part) => isButton(part) && isRendered(part)).map(captionOf);
  const isToolbar = !field.matches('input') && captions.length > 1 && parts.some((part) => part.matches('[role=toolbar]'));
  const tools = captions.filter((caption) => keyCap.test(caption) || leadsWith('edit', caption));
  return isToolbar || tools.length >= Math.max(2, captions.length / 2);
}

/** @param {Element | null} dialog */
export function closeControlOf(dialog) {
  return (
    dialog &&
    allElements(dialog).find((control) => isButton(control) && isRendered(control) && leadsWith('close', captionOf(control)))
  );
}

/** @param {Element} field */
function dialogTopOf(field) {
  const dialog = dialogAround(field);
  const title =
    dialog && allElements(dialog).find((box) => box.matches('h1, h2, h3, h4, h5, h6, [role=heading]') && rectOf(box).height > 4);
  return [title, closeControlOf(dialog)].flatMap((part) => (part ? [sceneBox(part)] : []));
}

/**
 * The outermost box that holds nothing to speak of but the field. A library may have that grow, and the field follow.
 * @param {Element} field
 */
function wrapperOf(field) {
  const { height } = drawnFrame(field);
  /** @param {Element | null} box */
  const isMore = (box) => !box || box === document.body || rectOf(box).height > height || allElements(box).some(isButton);
  return nearest(field, (box) => box.getRootNode() === document && isMore(box.parentElement)) ?? field;
}

/**
 * @param {Element} field
 * @param {Element[]} popups
 */
function describeFieldBox(field, popups) {
  const caret = caretLine(field);
  const cover = coverOver(field, caret);
  const clipper = clipperOf(field, caret, /./);
  const ownPopup = popups.some((popup) => cover && (isWithin(cover, popup) || isWithin(popup, cover)));
  return {
    ...sceneBox(field),
    caret,
    frame: drawnFrame(field),
    wrapper: field.matches('input, select') || isFrameElement(field) ? undefined : lastingSelectorOf(wrapperOf(field)),
    clippedBy: clipper && sceneBox(clipper),
    coveredBy: cover && !ownPopup ? sceneBox(cover) : null,
  };
}

/**
 * @param {Element} field in the top frame, the iframe that holds the field if there is one
 * @param {Set<Element>} knownSurfaces from earlier scenes; this one adds to it
 * @param {Set<Element>} [floatedBefore] what was showing before the touch
 */
export function readScene(field, knownSurfaces, floatedBefore) {
  const scene = { viewport: viewport(), documentHeight: document.documentElement.scrollHeight, focus: focusOn(field) };
  if (!field.isConnected) return scene;
  const floating = floatingElements();
  const popups = floatedBefore
    ? popupsOf(
        field,
        floating.filter((element) => !floatedBefore.has(element)),
      )
    : [];
  const popupBoxes = popups.map(({ box }) => box);
  for (const surface of surfacesAmong(floating, underWay.check?.shell ?? null)) knownSurfaces.add(surface);
  const surfaces = [...knownSurfaces].filter((surface) => isRendered(surface) && !popupBoxes.includes(surface));
  return {
    ...scene,
    field: describeFieldBox(field, popupBoxes),
    surfaces: surfaces.map((surface) => describeSurface(surface, field)),
    actions: actionsOf(field, surfaces).map((button) => describeAction(button, field)),
    popups: popups.map(describePopup),
    dialogTop: dialogTopOf(field),
  };
}

/** The pinned elements and the open popups of this frame, with no check under way. */
export function layers() {
  const floating = floatingElements();
  const field = activeElement();
  const near = field ? floating.filter((box) => isBeside(rectOf(box), drawnFrame(field))) : [];
  const declared = floating.filter((box) => box.matches(popupRoles) || box.querySelector(popupRoles));
  const popups = popupsOf(field ?? document.documentElement, [...new Set([...near, ...declared])]).map(({ box }) => box);
  /** @param {Element} element */
  const describe = (element) => ({
    selector: selectorOf(element),
    position: getComputedStyle(element).position,
    rect: rectOf(element),
  });
  const pinned = surfacesAmong(floating, null).filter((box) => !popups.includes(box) && !isParked(box));
  return { fixed: pinned.map(describe), popups: popups.map(describe) };
}
