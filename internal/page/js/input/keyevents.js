// The keyboard_events tool. Each event goes to the host at once, so that a key which submits a form is not lost.

import { isSecret, shownValue } from '../dom/fields.js';
import { viewport } from '../dom/geometry.js';
import { selectorOf } from '../dom/selector.js';
import { focusTargetOf } from '../dom/tree.js';
import { signal } from '../runtime/signal.js';

const fieldEventTypes = [
  'focusin', 'focusout', 'keydown', 'keypress', 'keyup', 'beforeinput', 'input', 'change',
  'compositionstart', 'compositionupdate', 'compositionend',
];

/** @param {boolean} on */
export function listenToKeyboard(on) {
  const change = on ? 'addEventListener' : 'removeEventListener';
  const options = { capture: true, passive: true };
  for (const type of fieldEventTypes) window[change](type, reportFieldEvent, options);
  if (window.parent !== window) return;
  for (const type of ['resize', 'scroll']) {
    window[change](type, reportWindowEvent, options);
    window.visualViewport?.[change](type, reportViewportEvent, options);
  }
}

/** @param {Event} event */
function reportViewportEvent(event) {
  reportKeyboardEvent(event, { target: 'visualViewport' });
}

/** @param {Event} event */
function reportWindowEvent(event) {
  if (!(event.target instanceof Element)) reportKeyboardEvent(event, { target: 'window' });
}

/** @param {Event} event */
function reportFieldEvent(event) {
  const element = focusTargetOf(event);
  if (!(element instanceof Element)) return;
  const { key, code, keyCode, data, inputType } = /** @type {KeyboardEvent & InputEvent} */ (event);
  const target = element.isConnected ? selectorOf(element).slice(-200) : element.localName;
  if (isSecret(element)) return reportKeyboardEvent(event, { target, inputType, secret: true });
  const value = /^(input|change)$/.test(event.type) ? shownValue(element)?.slice(-200) : undefined;
  reportKeyboardEvent(event, { target, key, code, keyCode, inputType, data: data?.slice(0, 200), value });
}

/**
 * @param {Event} event
 * @param {object} details
 */
function reportKeyboardEvent(event, details) {
  const { visualViewport: visual, inner, scroll } = viewport();
  signal('keyboard', {
    type: event.type,
    ...details,
    trusted: event.isTrusted,
    ms: Math.round(event.timeStamp),
    frame: window.parent === window ? undefined : location.href.slice(0, 200),
    viewport: {
      height: visual.height,
      offsetTop: visual.offsetTop,
      scale: visual.scale,
      innerHeight: inner.height,
      scrollY: scroll.y,
    },
  });
}
