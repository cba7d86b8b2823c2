import { scriptedEvents } from '../input/provenance.js';

export const spreading = { bubbles: true, cancelable: true, composed: true, view: window };

/**
 * Dispatches an event in a person's place, and tells whether the page let its default action stand.
 * @param {Element} target
 * @param {Event} event
 */
export function send(target, event) {
  scriptedEvents.add(event);
  return target.dispatchEvent(event);
}
