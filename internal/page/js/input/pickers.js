// Following which picker the touches have opened, and answering a menu.

import { idOf } from '../dom/ids.js';
import { isTextField } from '../dom/fields.js';
import { closePicker, forgetPickerOf, isInOpenMenu, openPicker, setPicker } from '../dom/picker.js';
import { selectorOf } from '../dom/selector.js';
import { currentWatch } from '../outline/watch.js';
import { quote } from '../runtime/json.js';
import { listen, replace } from '../runtime/presence.js';
import { Refusal } from '../runtime/refusal.js';
import { signal } from '../runtime/signal.js';
import { later } from '../runtime/waiting.js';
import { isTapOver, refusedAfterTap } from '../tab/mishaps.js';
import { onActivation } from './activation.js';
/** @import { Picker } from '../dom/picker.js' */

const opensOnFocus =
  'select:not([multiple], [size]:not([size="0"], [size="1"])), ' +
  'input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color]):not([readonly])';

/** @type {Element | null} */
let touched = null;

/** @param {Picker['control']} control */
function opened(control) {
  setPicker({ control, opener: touched ?? control });
  signal('picker', null);
}

let isHandlingTouch = false;

/**
 * iOS opens a picker for a press on its control, and for any focus that the control gets while a touch is handled
 * or from a field, as by Next.
 * See _elementDidFocus in WebKit's WKContentViewInteraction.mm.
 * @param {Event} event
 */
function onTouchOrFocus(event) {
  if (!event.isTrusted) return;
  const target = /** @type {Element} */ (event.composedPath()[0]);
  if (event.type !== 'focusin') {
    if (event.type !== 'mouseup') touched = target;
    isHandlingTouch = true;
    later(() => (isHandlingTouch = false), 0);
  }
  const left = /** @type {FocusEvent} */ (event).relatedTarget;
  const isFromField = left instanceof Element && isTextField(left);
  const opens = event.type === 'mousedown' || (event.type === 'focusin' && (isHandlingTouch || isFromField));
  if (opens && target.matches(opensOnFocus)) opened(/** @type {Picker['control']} */ (target));
}

/**
 * Nothing but a touch could close the phone's own file chooser. So during an action of ours it is kept from opening.
 * @param {HTMLInputElement} field
 * @returns {boolean} whether ours stands in for it
 */
function askForFiles(field) {
  if (field.disabled || !navigator.userActivation.isActive) return false;
  opened(field);
  return currentWatch !== null;
}

export function followPickers() {
  for (const type of ['touchend', 'mousedown', 'mouseup', 'focusin']) listen(type, onTouchOrFocus);
  listen('focusout', forgetPickerOf);
  onActivation(HTMLInputElement, 'input[type=file]', (field, event) => {
    // See handleDOMActivateEvent in WebKit's FileInputType.cpp. Chrome allows a click for some seconds after the gesture.
    if (!event.isTrusted && isTapOver()) refusedAfterTap('blockedPicker');
    else if (askForFiles(/** @type {HTMLInputElement} */ (field))) event.preventDefault();
  });
  /** @type {ProxyHandler<any>['apply']} */
  const apply = (original, field, args) => (field.type === 'file' && askForFiles(field) ? undefined : Reflect.apply(original, field, args));
  replace(HTMLInputElement.prototype, 'showPicker', new Proxy(Reflect.get(HTMLInputElement.prototype, 'showPicker'), { apply }));
}

/** The open picker, unless it is a select's menu. A file field that is in no document is known by what opened it. */
export function shownPicker() {
  const picker = openPicker();
  if (!(picker?.control instanceof HTMLInputElement)) return null;
  const { type, value, min, max, step, accept, multiple, isConnected } = picker.control;
  return { id: idOf(isConnected ? picker.control : picker.opener), type, value, min, max, step, accept, multiple };
}

/**
 * Chooses an option of the open menu. For any other element it does nothing.
 * @param {unknown} _
 * @param {HTMLOptionElement} option
 */
export function chooseFromMenu(_, option) {
  if (!isInOpenMenu(option)) return null;
  if (option.matches(':disabled')) throw new Refusal(`the option ${quote(option.label)} is disabled`);
  const select = /** @type {HTMLSelectElement} */ (option.closest('select'));
  const choice = { chosen: option.label, in: selectorOf(select) };
  if (!option.selected) {
    select.selectedIndex = option.index;
    for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
  }
  closePicker();
  return choice;
}
