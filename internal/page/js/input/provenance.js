// Telling a person's input, or what stands in for it, from the events that a page makes for itself.

/** What these scripts dispatch on a phone that cannot be touched. @type {WeakSet<Event>} */
export const scriptedEvents = new WeakSet();

/** @param {Event} event */
export function isInput(event) {
  return event.isTrusted || scriptedEvents.has(event);
}
