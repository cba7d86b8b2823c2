// What the other modules stand on. Natives are taken now, before a page can replace them.

export const isTop = window === window.top;
export const parentWindow = window.parent;
export const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
export const { abs, ceil, hypot, max, min, random, round } = Math;
export const startTimer = setTimeout.bind(window);
export const nextFrame = requestAnimationFrame.bind(window);
export const styleOf = getComputedStyle.bind(window);
export const NativeEvent = Event;
const NativeChannel = MessageChannel;

/**
 * A method or getter as it is now, as a function of its object.
 * @param {object} owner @param {string} name @returns {(self: any, ...args: any[]) => any}
 */
export function native(owner, name) {
  const { get, value } = getOwnPropertyDescriptor(owner, name) ?? {};
  return (self, ...args) => apply(get ?? value, self, args);
}

export const addListener = native(EventTarget.prototype, "addEventListener");
export const dispatch = native(EventTarget.prototype, "dispatchEvent");

// Messages go by way of bridge.js, which may start later than this. They are events on something that document.open() leaves alone.
const [carrier, NativeCustomEvent, { stringify }] = [performance, CustomEvent, JSON];
/** @type {object[]} */
const untold = [];

/** Sends the simulator a shim.Message. @param {object} message */
export function tell(message) {
  const event = new NativeCustomEvent("simulator-message", { detail: stringify(withoutPrototypes(message)), cancelable: true });
  if (dispatch(carrier, event)) untold.push(message);
}

/** Calls back once the simulator has sent all that follows the present touch. @param {() => void} callback */
export function afterTouch(callback) {
  addListener(carrier, "simulator-touch-over", callback, { once: true });
  dispatch(carrier, new NativeEvent("simulator-await-touch"));
}

/** A page may have given every object a toJSON. @param {any} value @returns {unknown} */
function withoutPrototypes(value) {
  if (typeof value !== "object" || !value) return value;
  const copy = Object.setPrototypeOf(Array.isArray(value) ? [] : {}, null);
  for (const name of Object.keys(value)) copy[name] = withoutPrototypes(value[name]);
  return copy;
}

addListener(carrier, "simulator-ready", () => untold.splice(0).forEach(tell), { once: true });

/**
 * Wraps a method. It keeps its name and length, and still prints as native code.
 * @param {any} owner @param {string} name
 * @param {(self: any, args: any[], original: (...args: any[]) => any) => any} replacement
 */
export function wrap(owner, name, replacement) {
  if (!owner[name]) return;
  owner[name] = new Proxy(owner[name], {
    apply: (method, self, args) => replacement(self, args, (...given) => apply(method, self, given)),
  });
}

/**
 * Changes what a property reads.
 * @param {object} owner @param {string} name @param {(value: any, self: any) => any} change
 * @param {() => void} [prepare] runs before the property is read
 */
export function adjust(owner, name, change, prepare) {
  const original = getOwnPropertyDescriptor(owner, name)?.get;
  if (!original) return;
  defineProperty(owner, name, {
    get() {
      prepare?.();
      return change(apply(original, this, []), this);
    },
  });
}

/**
 * Changes what setting a property does.
 * @param {object} owner @param {string} name @param {(self: any, value: any, original: (value: any) => void) => void} replacement
 */
export function wrapSetter(owner, name, replacement) {
  const original = /** @type {Function} */ (getOwnPropertyDescriptor(owner, name)?.set);
  defineProperty(owner, name, {
    set(value) {
      replacement(this, value, (given) => apply(original, this, [given]));
    },
  });
}

/** @type {(() => void)[]} */
const listeners = [];

/**
 * Hears an event before any of the page's listeners.
 * @param {string} types @param {(event: any) => void} listener @param {EventTarget} target
 */
export function listen(types, listener, target = window) {
  for (const type of types.split(" ")) {
    // A touch listener that is not passive would change how the page scrolls.
    const add = () => addListener(target, type, listener, { capture: true, passive: type.startsWith("touch") });
    listeners.push(add);
    add();
  }
}

/** What the simulator, and the same scripts in a frame below, may call. @type {Record<string, Function>} */
export const hooks = { listenAgain: () => listeners.forEach((add) => add()) };
defineProperty(window, "__simulator", { value: hooks });

/** Calls back after this task, and before any that the page goes on to ask for. @param {() => void} callback */
export function afterTask(callback) {
  let called = false;
  const channel = new NativeChannel();
  const once = () => {
    if (called) return;
    called = true;
    channel.port1.close();
    callback();
  };
  channel.port1.onmessage = once;
  channel.port2.postMessage(0);
  startTimer(once);
  nextFrame(once);
}
