// One field's check, from before the touch until the page is as it was found.

import { isTextField } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { band, isKeyboardUp, rectOf, viewport } from '../dom/geometry.js';
import { idOf } from '../dom/ids.js';
import { isMoving } from '../dom/motion.js';
import { mention, selectorOf } from '../dom/selector.js';
import { activeElement } from '../dom/tree.js';
import { select } from '../find/select.js';
import { encode } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { later, until } from '../runtime/waiting.js';
import { refuseSubmit } from '../seal/sending.js';
import { settleAround } from './busy.js';
import { isField, isOnShow, reasonToSkip, subjectOf } from './fields.js';
import { headerAbove } from './header.js';
import { dialogAround, isPinned, isPinnedItself, isScrollLocked } from './pinning.js';
import { closeControlOf, floatingElements, fullHeightAncestors, isExposed, readScene, shellAround } from './scene.js';
import { backgroundTop, currentCheck, focusOn, startChecking, stopChecking, textIn, underWay } from './state.js';
import { declaredByPage } from './styles.js';
import { takeBackTyping } from './writing.js';
/** @import { CheckTiming } from './busy.js' */
/** @import { Check } from './state.js' */

/**
 * Records the timeline, and keeps the form from being submitted.
 * @param {Check} check
 */
function watchCheck(check) {
  /** @param {EventTarget} target @param {string} type @param {(event: Event) => void} listener */
  const listen = (target, type, listener) => {
    target.addEventListener(type, listener, { capture: true, passive: true });
    check.stops.push(() => target.removeEventListener(type, listener, true));
  };
  /** @param {string} type */
  const record = (type) => {
    // One line for a run of keys, which would otherwise give away the length of a password.
    if (check.events.length >= 100 || (type === 'input' && check.events.some((event) => event.type === type))) return;
    const { height, offsetTop } = viewport().visualViewport;
    check.events.push({ at: performance.timeOrigin + performance.now(), type, height, offsetTop, scrollY: window.scrollY });
  };
  for (const type of ['touchstart', 'click', 'focusin', 'focusout', 'input']) listen(window, type, () => record(type));
  for (const type of window.parent === window ? ['resize', 'scroll'] : []) {
    listen(/** @type {VisualViewport} */ (window.visualViewport), type, () => record('viewport ' + type));
  }
  // A field that gives the focus up inside its own focus handler, as a date picker's does, never wanted a keyboard.
  listen(window, 'focus', () => later(() => (check.tookFocus ||= focusOn(check.field) !== 'blurred'), 0));
  const root = check.field.getRootNode();
  root.addEventListener('submit', refuseSubmit, true);
  check.stops.push(() => root.removeEventListener('submit', refuseSubmit, true));
}

/** @typedef {CheckTiming & {lifeMs: number, keepFocus: boolean}} BeginOptions */

/**
 * Puts the keyboard away, brings the field into view and reads the page before the touch. With nothing to wait for
 * it returns no promise, which saves a round trip.
 * @param {BeginOptions} options
 * @param {Element} field or, in the top frame, the iframe that holds it
 */
export function beginCheck(options, field) {
  const framed = isFrameElement(field);
  if (!framed && !isField(field)) throw new Refusal(`${mention(field)} is not a text field, so it opens no keyboard`);
  const skip = framed ? undefined : reasonToSkip(field);
  if (skip) return { skip, selector: selectorOf(field) };
  const active = /** @type {HTMLElement | null} */ (activeElement());
  const typing = active && (isTextField(active) || (window.parent === window && isKeyboardUp()));
  return typing && !options.keepFocus ? blurThenBegin(options, field, active) : beginInView(options, field);
}

/**
 * @param {BeginOptions} options
 * @param {Element} field
 * @param {HTMLElement} active
 */
async function blurThenBegin(options, field, active) {
  const selector = selectorOf(field);
  active.blur();
  if (window.parent === window && !(await until(() => !isKeyboardUp(), options.keyboardMs))) {
    throw new Refusal('the keyboard that was up would not close: the page keeps the focus in a text field');
  }
  await settleAround(field, null, options);
  if (isFrameElement(field) || !reasonToSkip(field)) return beginInView(options, field);
  return { skip: 'hidden as soon as it loses the focus', selector, reopen: underWay.opening?.opener };
}

/**
 * @param {BeginOptions} options
 * @param {Element} field
 */
function beginInView(options, field) {
  const away = staysAwayFor(field);
  const check = (underWay.check = startChecking(field, options.lifeMs));
  underWay.home = null;
  const box = rectOf(field);
  const inView = !away && box.y >= 0 && box.y + Math.min(box.height, 40) <= band().height && isExposed(field);
  const scroll = !inView && !options.keepFocus && !isFrameElement(field);
  if (scroll) field.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  if (!scroll && !isMoving(field)) return readBefore(options);
  return settleAround(field, check.pending, { ...options, quietMs: options.quietMs / 2 }).then(() => readBefore(options));
}

/**
 * Scrolls back for the last check, unless this field would need the page scrolled again. Painting a styled page takes
 * longer than the rest of a field's check, and a step to the next field paints only a strip.
 * @param {Element} field
 */
function staysAwayFor(field) {
  const { home } = underWay;
  if (!home) return false;
  const y = rectOf(field).y + window.scrollY - home.top;
  const away = (y < 0 || y > band().height) && !isPinned(field) && !dialogAround(field);
  if (!away) window.scrollTo({ ...home, behavior: 'instant' });
  return away;
}

/** @param {BeginOptions} options */
function readBefore({ keepFocus }) {
  const check = currentCheck();
  const { field } = check;
  const top = window.parent === window;
  check.shell = shellAround(field);
  const header = keepFocus ? null : headerAbove(field);
  check.surfaces = new Set([...fullHeightAncestors(field), ...(header ? [header] : [])]);
  check.floated = new Set(keepFocus ? [] : floatingElements());
  check.unexposed = new Set([...check.floated].filter((element) => isPinnedItself(element) && !isExposed(element)));
  watchCheck(check);
  const opening = underWay.opening?.field === field ? { opener: underWay.opening.opener, scene: underWay.opening.scene } : null;
  if (opening && underWay.opening && !keepFocus) underWay.opening.field = undefined;
  const scene = readScene(field, check.surfaces);
  const surfaces = [...check.surfaces];
  const layout = encode(surfaces.map(rectOf));
  check.layoutIsBack = () => encode(surfaces.map(rectOf)) === layout;
  // A select opens no keyboard, so all that there is to know of it is known now.
  const subject = field instanceof HTMLSelectElement ? subjectOf(field) : null;
  return { selector: selectorOf(field), scene, subject, opening, document: top ? declaredByPage(field) : null };
}

/** The scene before the touch once more, for a frame that has since been scrolled into view. */
export function rereadBefore() {
  const check = currentCheck();
  return readScene(check.field, check.surfaces);
}

/**
 * Waits for the keyboard if asked, then for the page to settle, and reads it.
 * @param {CheckTiming & {awaitKeyboard: boolean}} args
 */
export async function observeCheck(args) {
  const check = currentCheck();
  const unfocused = () => !/held|moved/.test(focusOn(check.field));
  const hasOutcome = () => !args.awaitKeyboard || window.parent !== window || isKeyboardUp() || unfocused();
  const hadOutcome = await until(hasOutcome, args.keyboardMs);
  await settleAround(check.field, check.pending, args);
  // On a slow phone the focus may have come only now, with the keyboard still to follow.
  if (hadOutcome && !hasOutcome() && (await until(hasOutcome, args.keyboardMs))) await settleAround(check.field, check.pending, args);
  const active = activeElement();
  if (args.awaitKeyboard && active && active !== check.field && isTextField(active)) {
    // The field that was touched only stands in for this one.
    Object.assign(check, { field: active, text: textIn(active), shell: shellAround(active), changed: true });
    await until(() => window.parent !== window || isKeyboardUp(), args.keyboardMs);
    await settleAround(active, check.pending, args);
  }
  const { field } = check;
  return {
    scene: readScene(field, check.surfaces, check.floated),
    subject: field.isConnected && !isFrameElement(field) ? subjectOf(field) : null,
    id: idOf(field),
    tookFocus: check.tookFocus,
    wasEmpty: !check.text.trim(),
    added: textIn(field).length - check.text.length,
  };
}

/**
 * Takes back the typing if asked, and lets go of the focus if asked. The top frame goes on to endCheck.
 * @param {{takeBack: boolean, hide: boolean, selector: string}} args
 */
function releaseField({ takeBack, hide, selector }) {
  const check = currentCheck();
  const replacement = check.field.isConnected ? undefined : select(selector);
  const field = (Array.isArray(replacement) && replacement[0]) || check.field;
  const written = takeBack && !isFrameElement(field);
  if (written) takeBackTyping(field);
  if (hide) /** @type {HTMLElement | null} */ (activeElement())?.blur();
  // A mask shows its pattern in an empty field for as long as that has the focus.
  const textLeft = written && textIn(field).trim() !== check.text.trim();
  const changed = check.changed || textLeft || field !== check.field;
  return { textLeft, events: check.events, names: Object.fromEntries(check.names), changed };
}

/**
 * Ends the check. If the page behind a modal has moved and `mayClose` is set, it names the modal's close control and
 * leaves the rest to afterClosing.
 * @param {CheckTiming & {takeBack: boolean, hide: boolean, selector: string, mayClose: boolean, followed?: boolean}} args
 */
export async function endCheck(args) {
  const check = currentCheck();
  const top = window.parent === window;
  const released = releaseField(args);
  if (!args.hide) {
    stopChecking();
    return released;
  }
  if (top) await until(() => !isKeyboardUp(), args.keyboardMs);
  await settleAround(check.field, check.pending, args);
  await until(check.layoutIsBack, args.secondLookMs);
  const scene = readScene(check.field, check.surfaces);
  const dialog = dialogAround(check.field);
  const modal = dialog?.matches(':modal, [aria-modal=true]') || (dialog && isScrollLocked());
  const closer = args.mayClose && modal && Math.abs(backgroundTop() - check.background) > 2 && closeControlOf(dialog);
  if (!closer) restoreScrolls(args.followed);
  const changed = released.changed || location.href !== check.url || (!isFrameElement(check.field) && Boolean(reasonToSkip(check.field)));
  return { ...released, changed, scene, closer: closer ? selectorOf(closer) : '' };
}

/** @param {boolean} [followed] by another check, to which the page's own scroll is left */
function restoreScrolls(followed) {
  for (const [scroller, left, top] of currentCheck().scrolls) {
    if (followed && scroller === window) underWay.home = { left, top };
    else scroller.scrollTo({ left, top, behavior: 'instant' });
  }
  stopChecking();
}

/**
 * The scene once the modal is closed, with how far the page behind it has moved: 0 if the modal is still open.
 * @param {CheckTiming & {stay: boolean}} timing `stay` leaves it there, for a picture
 */
export async function afterClosing(timing) {
  const check = currentCheck();
  await settleAround(null, check.pending, timing);
  const backgroundShift = isOnShow(check.field) ? 0 : backgroundTop() - check.background;
  if (timing.stay) stopChecking();
  else restoreScrolls();
  underWay.opening = null;
  return { viewport: viewport(), readings: { backgroundShift } };
}
