// What libraries read to tell that they are on an iPhone.
import { addListener, adjust, defineProperty, isTop, tell, wrap } from "./base/natives.js";
import { held } from "./view/state.js";

/** @param {object} owner @param {string} name @param {unknown} value */
function provide(owner, name, value) {
  if (!(name in owner)) defineProperty(owner, name, { value, configurable: true, writable: true });
}

/** Adds the property that holds an event's handler. @param {object} owner @param {string} type */
function provideHandler(owner, type) {
  /** @type {WeakMap<EventTarget, Function | null>} */
  const handlers = new WeakMap();
  /** @this {EventTarget} @param {Event} event */
  function call(event) {
    if (handlers.get(this)?.call(this, event) === false) event.preventDefault();
  }
  defineProperty(owner, `on${type}`, {
    get() {
      return handlers.get(this) ?? null;
    },
    set(handler) {
      handlers.set(this, typeof handler === "function" ? handler : null);
      addListener(this, type, call);
    },
    enumerable: true,
    configurable: true,
  });
}

adjust(Navigator.prototype, "platform", () => "iPhone");
adjust(Navigator.prototype, "maxTouchPoints", () => 5);
adjust(Navigator.prototype, "vendor", () => "Apple Computer, Inc.");
adjust(window, "devicePixelRatio", () => phone.pixelRatio);
defineProperty(Navigator.prototype, "standalone", { get: () => phone.standalone, enumerable: true, configurable: true });

const angle = () => (held.landscape ? 90 : 0);
defineProperty(window, "orientation", {
  get: angle,
  set: (value) => defineProperty(window, "orientation", { value, writable: true }),
  enumerable: true,
  configurable: true,
});
provide(window, "onorientationchange", null);
if (window.ScreenOrientation) {
  adjust(ScreenOrientation.prototype, "angle", angle);
  adjust(ScreenOrientation.prototype, "type", () => (held.landscape ? "landscape-primary" : "portrait-primary"));
}

for (const name of ["TouchCallout", "OverflowScrolling", "TextSizeAdjust"]) {
  for (const prefix of ["webkit", "Webkit"]) provide(CSSStyleDeclaration.prototype, prefix + name, "");
}

for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
  for (const phase of ["start", "change", "end"]) provideHandler(owner, `gesture${phase}`);
}

defineProperty(HTMLInputElement.prototype, "capture", {
  get() {
    return this.getAttribute("capture") ?? "";
  },
  set(camera) {
    this.setAttribute("capture", camera);
  },
  enumerable: true,
  configurable: true,
});

// The phone has no sensors, so it answers as a user who says no.
for (const name of isSecureContext ? ["DeviceMotionEvent", "DeviceOrientationEvent"] : []) {
  provide(window, name, Object.assign(class extends Event {}, { requestPermission: async () => "denied" }));
}

// Any tab may close itself, which is how the host closes one.
if (isTop) {
  wrap(window, "close", (_, __, close) => {
    close();
    if (!window.closed) tell({ kind: "close" });
  });
}
