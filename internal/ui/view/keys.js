// The computer's keys. They type on the phone, and for those with no mouse they also aim, tap and scroll.

import { part } from '../shared/dom.js';
import { place } from '../shared/journal.js';
import { editOf } from './editing.js';
import { clamp, followPointer, scroll, tap } from './finger.js';
import { send } from './link.js';
import { notify } from './notice.js';
import { showStill } from './screen.js';

const longestPaste = 10_000;
const arrows = new Map([['ArrowLeft', [-1, 0]], ['ArrowRight', [1, 0]], ['ArrowUp', [0, -1]], ['ArrowDown', [0, 1]]]);

const keys = /** @type {HTMLInputElement} */ (part('keys'));
const aim = part('aim');
let aimed = { x: 0.5, y: 0.4 };
/** Whether Tab belongs to the phone. It never does straight after Escape, so the focus cannot be trapped. */
let hasKeyboard = false;
let escaped = false;
/** Escape has been pressed, and the phone may not have told yet that its keyboard is down. */
let dismissing = false;

/** @param {boolean} up */
export function setKeyboard(up) {
  hasKeyboard = up;
  dismissing &&= up;
  part('stage').classList.toggle('typing', up);
}

function isInField() {
  return !dismissing && aim.hidden && (hasKeyboard || mayGetKeyboard());
}

/** It leaves a finding's picture on the screen, which the focus would otherwise take away. */
export function giveKeysToPhone() {
  keepsStill = true;
  keys.focus({ preventScroll: true });
  keepsStill = false;
}

let keepsStill = false;

/** @param {number[]} way @param {boolean} finely */
function moveAim([x, y], finely) {
  const step = finely ? 0.005 : 0.025;
  const shape = keys.clientWidth / keys.clientHeight;
  if (!aim.hidden) aimed = { x: clamp(aimed.x + (x * step) / shape, 0.01, 0.99), y: clamp(aimed.y + y * step, 0.01, 0.99) };
  Object.assign(aim.style, place(aimed));
  aim.hidden = false;
}

/**
 * Does what a key means, unless that is to type, and reports whether it has.
 * @param {KeyboardEvent} event
 */
function command({ key, shiftKey }) {
  const arrow = arrows.get(key);
  const leaving = escaped;
  if (key !== 'Shift') escaped = key === 'Escape';
  if (key === 'Escape') {
    dismissing = hasKeyboard;
    lastTyped = lastTouched = -Infinity;
  }
  if (arrow) moveAim(arrow, shiftKey);
  else if (!aim.hidden && (key === 'Enter' || (key === ' ' && !hasKeyboard))) tapAimed();
  else if (key === 'PageDown' || key === 'PageUp') scroll(aimed, { x: 0, y: key === 'PageDown' ? 0.35 : -0.35 });
  else if (key === 'Backspace') send({ do: 'backspace' });
  else if (key === 'Enter') send({ do: 'press', text: 'return' });
  else if (key === 'Escape') send({ do: 'press', text: 'done' });
  else if (key === 'Tab' && !leaving && (hasKeyboard || mayGetKeyboard())) send({ do: 'press', text: shiftKey ? 'previous' : 'next' });
  else return false;
  return true;
}

let lastTyped = -Infinity;
let lastTouched = -Infinity;

/** Quick fingers reach Tab or an arrow before the phone has told of its keyboard. */
function mayGetKeyboard() {
  return performance.now() - Math.max(lastTyped, lastTouched) < 1000;
}

function tapAimed() {
  tap(aimed);
  aim.hidden = true;
}

/** @param {string} text */
function type(text) {
  aim.hidden = true;
  lastTyped = performance.now();
  for (const character of text) send({ do: 'type', text: character });
}

export function followKeys() {
  followPointer((event) => {
    // A touch screen's own keyboard would cover the phone's, whose keys a finger can tap.
    if (event.pointerType !== 'touch') keys.focus({ preventScroll: true });
    aim.hidden = true;
    escaped = dismissing = false;
    lastTouched = performance.now();
    part('stage').classList.remove('keyed');
  });
  keys.addEventListener('focus', () => {
    if (keepsStill) return;
    showStill();
    part('stage').classList.add('keyed');
  });
  keys.addEventListener('blur', () => {
    aim.hidden = true;
    part('stage').classList.remove('keyed');
  });
  keys.addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (!/^(Shift|Control|Alt|Meta|Tab)$/.test(event.key)) showStill();
    const edit = isInField() && editOf(event);
    if (edit) send(edit);
    if (edit || (!event.ctrlKey && !event.metaKey && !event.altKey && command(event))) event.preventDefault();
  });
  for (const type of ['copy', 'cut']) keys.addEventListener(type, () => notify('The view cannot copy from the phone.'));
  // A button that was clicked would keep the focus, and take the next space or Enter for a second click.
  document.addEventListener('click', (event) => {
    const byMouse = event.detail > 0 && /** @type {PointerEvent} */ (event).pointerType !== 'touch';
    if (byMouse && document.activeElement instanceof HTMLButtonElement) giveKeysToPhone();
  });
  // The field hands on its text at once, so it never holds any. An accent or an input method ends in it too.
  const handOn = () => {
    type(keys.value);
    keys.value = '';
  };
  keys.addEventListener('input', (event) => /** @type {InputEvent} */ (event).isComposing || handOn());
  keys.addEventListener('compositionend', handOn);
  keys.addEventListener('paste', (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain').slice(0, longestPaste);
    if (text) send({ do: 'paste', text });
  });
}
