/**
 * Deletes from a frame or a worker what the chosen Safari lacks.
 * @param {{apis: string[], lateGestures: boolean} & Record<"events" | "properties" | "stayed" | "failed", string[] | null>} lacks
 *   a browser.lacks
 */
function takeAway({ apis, events, properties, stayed, failed, lateGestures }) {
  /** @type {[any, string][]} */
  const doomed = [];
  for (const path of apis) {
    const names = path.split(".");
    const name = names.pop() ?? "";
    doomed.push([names.reduce((/** @type {any} */ object, step) => object?.[step], globalThis), name]);
  }
  // The simulator has WebKit give it to every page, as WebKitGTK gives it to none.
  if (!crossOriginIsolated) doomed.push([globalThis, "SharedArrayBuffer"]);
  if (globalThis.document) {
    // Pages test for an event by its handler property, and for a CSS property by its name in a style.
    for (const owner of [window, Document.prototype, Element.prototype, HTMLElement.prototype, SVGElement.prototype]) {
      for (const event of events ?? []) doomed.push([owner, `on${event}`]);
    }
    for (const name of ["WebKitNamespace", "UserMessageHandler", "UserMessageHandlersNamespace"]) doomed.push([window, name]);
    const style = (Reflect.get(window, "CSSStyleProperties") ?? CSSStyleDeclaration).prototype;
    for (const name of properties ?? []) {
      doomed.push([style, name], [style, name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())]);
    }
    if (lateGestures) keepGesturesShort();
    if (stayed && window === top) report("stayed", stayed.join(", "));
    if (failed && window === top) report("failed", failed.join(", "));
  }
  // Only now, since Iterator is the way to its prototype.
  for (const [owner, name] of doomed) {
    if (owner) Reflect.deleteProperty(owner, name);
  }
}
