// Touch and TouchEvent as iOS has them. WebKitGTK's touches have no size or kind, and a page cannot make one.
import { adjust, defineProperty } from "../base/natives.js";
import { FINGER_WIDTH } from "./pointer.js";
import { holdsTouches } from "./responding.js";

// iOS does not wait for a page that has only passive listeners there: see touchEventTrackingType in WebKit/UIProcess/WebPageProxy.cpp.
adjust(Event.prototype, "cancelable", (cancelable, event) => {
  const scrolls = event.isTrusted && event.eventPhase !== Event.NONE && /^touch(start|move)$/.test(event.type);
  return cancelable && (!scrolls || event.composedPath().some(holdsTouches));
});

const RADIUS = FINGER_WIDTH / 2;
const TRAITS = { radiusX: RADIUS, radiusY: RADIUS, rotationAngle: 0, force: 0, touchType: "direct", altitudeAngle: 0, azimuthAngle: 0 };
for (const [name, value] of Object.entries(TRAITS)) {
  defineProperty(Touch.prototype, name, { get: () => value, enumerable: true, configurable: true });
}

/** Gives an object values of its own, which hide its class's getters. @template {object} T @param {T} object @param {object} values */
function withValues(object, values) {
  for (const [name, value] of Object.entries(values)) defineProperty(object, name, { value });
  return object;
}

const NOWHERE = { clientX: 0, clientY: 0, screenX: 0, screenY: 0, pageX: 0, pageY: 0, radiusX: 0, radiusY: 0 };

window.Touch = new Proxy(Touch, {
  construct(kind, [init]) {
    if (init?.identifier === undefined || !init.target) throw new TypeError("A Touch needs an identifier and a target.");
    return withValues(Object.create(kind.prototype), { ...NOWHERE, ...init });
  },
});

/** @param {Iterable<Touch>} touches */
function listOf(touches) {
  const list = [...touches];
  return withValues(list, { item: (/** @type {number} */ index) => list[index] ?? null });
}

window.TouchEvent = new Proxy(TouchEvent, {
  construct(kind, [type, init], made) {
    const { touches = [], targetTouches = [], changedTouches = [], ...rest } = init ?? {};
    const lists = { touches: listOf(touches), targetTouches: listOf(targetTouches), changedTouches: listOf(changedTouches) };
    return withValues(Reflect.construct(kind, [type, rest], made), lists);
  },
});

// Pages written for iOS take a scale other than 1 for a pinch, and cancel it. pinch.js sets it on the events of two fingers.
for (const [name, value] of Object.entries({ scale: 1, rotation: 0 })) {
  defineProperty(TouchEvent.prototype, name, { get: () => value, enumerable: true, configurable: true });
}
