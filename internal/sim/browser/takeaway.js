/**
 * Deletes from this frame what the chosen Safari lacks.
 * @param {string[]} apis paths from the window, such as "Set.prototype.union"
 * @param {string[]} events those whose handler property is to go, by which pages test for them
 */
function takeAway(apis, events) {
  /** @type {[any, string][]} */
  const doomed = [];
  for (const path of apis) {
    const names = path.split(".");
    const name = names.pop() ?? "";
    doomed.push([names.reduce((/** @type {any} */ object, step) => object?.[step], window), name]);
  }
  for (const owner of [window, Document.prototype, Element.prototype, HTMLElement.prototype, SVGElement.prototype]) {
    for (const event of events) doomed.push([owner, `on${event}`]);
  }
  // Only now, since Iterator is the way to its prototype.
  for (const [owner, name] of doomed) {
    if (owner) Reflect.deleteProperty(owner, name);
  }
}
