// The viewport's events. After each listener of a real event the microtasks run, and React counts on that to draw what
// one listener has set before the next one measures. They do not within one dispatchEvent, so the page's listeners are
// kept in a list here, and each is called from an animation callback of its own, all in one frame.
import { NativeEvent, addListener, apply, defineProperty, dispatch, isTop, native, nextFrame, wrap } from "../base/natives.js";

const NativeTarget = EventTarget;
const removeListener = native(EventTarget.prototype, "removeEventListener");
const visual = /** @type {VisualViewport} */ (window.visualViewport);

/** @typedef {{target: EventTarget, type: string, listener: any, capture: boolean, once?: boolean, signal?: AbortSignal}} Entry */

/** In the order in which they were added. @type {Set<Entry>} */
const entries = new Set();

/** The properties such as onscroll, which some libraries replace. @type {Map<EventTarget, Record<string, (self: any) => unknown>>} */
const handlers = new Map(/** @type {[EventTarget, any][]} */ ([
  [visual, { resize: native(VisualViewport.prototype, "onresize"), scroll: native(VisualViewport.prototype, "onscroll") }],
  [document, { scroll: native(Document.prototype, "onscroll") }],
  [window, { scroll: native(window, "onscroll") }],
]));

/** @param {any} self @param {any[]} args of addEventListener @returns {Entry | undefined} */
function entryOf(self, [type, listener, options]) {
  const target = self ?? window;
  if ((type !== "scroll" && type !== "resize") || !listener || !handlers.get(target)?.[type]) return undefined;
  const { capture, once, signal } = typeof options === "object" && options ? options : { capture: options, once: false, signal: undefined };
  return { target, type, listener, capture: Boolean(capture), once, signal };
}

/** @param {Entry} like */
function listed({ target, type, listener, capture }) {
  return [...entries].find((e) => e.target === target && e.type === type && e.listener === listener && e.capture === capture);
}

if (isTop) {
  wrap(EventTarget.prototype, "addEventListener", (self, args, original) => {
    original(...args);
    const entry = entryOf(self, args);
    if (!entry || entry.signal?.aborted || listed(entry)) return;
    entries.add(entry);
    const forget = () => entries.delete(entry);
    if (entry.signal) addListener(entry.signal, "abort", forget, { once: true });
    // One of WebKit's own events may use it up.
    if (entry.once) addListener(entry.target, entry.type, forget, { once: true, capture: entry.capture });
  });
  wrap(EventTarget.prototype, "removeEventListener", (self, args, original) => {
    original(...args);
    const entry = entryOf(self, args);
    if (entry) entries.delete(/** @type {Entry} */ (listed(entry)));
  });
}

/**
 * Calls one listener through a real dispatch, which sets window.event and reports what it throws.
 * @param {Event} event @param {EventTarget} target @param {any} listener
 */
function call(event, target, listener) {
  const carrier = new NativeTarget();
  defineProperty(event, "currentTarget", { value: target, configurable: true });
  addListener(carrier, event.type, () => (typeof listener === "function" ? apply(listener, target, [event]) : listener.handleEvent(event)));
  dispatch(carrier, event);
}

/** Gives an event to one more listener at each step. @param {EventTarget} origin @param {string} type */
function* deliver(origin, type) {
  const event = new NativeEvent(type, { bubbles: origin === document });
  let stopped = "";
  for (const name of ["target", "srcElement"]) defineProperty(event, name, { value: origin });
  for (const name of ["stopPropagation", "stopImmediatePropagation"]) defineProperty(event, name, { value: () => (stopped = name) });
  for (const [target, capture] of origin === document ? [[window, true], [document, true], [document, false], [window, false]] : [[origin, true], [origin, false]]) {
    for (const entry of [...entries].filter((e) => e.target === target && e.type === type && e.capture === capture)) {
      if (stopped === "stopImmediatePropagation" || !entries.has(entry)) continue;
      if (entry.once) {
        entries.delete(entry);
        removeListener(target, type, entry.listener, capture);
      }
      yield call(event, entry.target, entry.listener);
    }
    const owner = /** @type {EventTarget} */ (target);
    const handler = !capture && stopped !== "stopImmediatePropagation" && handlers.get(owner)?.[type](owner);
    if (typeof handler === "function") yield call(event, owner, handler);
    if (stopped) return;
  }
}

/** @typedef {"resize" | "scroll" | "pan"} Change the last is a scroll of the visual viewport within the layout one */

/** @type {Set<Change>} */
const due = new Set();
/** @type {Iterator<unknown> | null} */
let delivering = null;

function* deliverDue() {
  const changes = [...due];
  due.clear();
  if (changes.includes("resize")) yield* deliver(visual, "resize");
  if (changes.includes("scroll")) yield* deliver(document, "scroll");
  if (changes.includes("pan")) yield* deliver(visual, "scroll");
}

function callNextListener() {
  if (delivering?.next().done) delivering = null;
}

/** Has the next frame deliver whatever is due by then, even if an earlier callback of that frame announces it. */
export function deliverNextFrame() {
  const MOST_HANDLERS = 4;
  nextFrame(() => {
    if (due.size) delivering = deliverDue();
  });
  for (let turn = 0; turn < entries.size + MOST_HANDLERS; turn++) nextFrame(callNextListener);
  // Listeners that have been added since.
  nextFrame(() => {
    while (delivering) callNextListener();
  });
}

/** Events come with the next frame, as WebKit's own do. @param {Change} change */
export function announce(change) {
  if (due.size === 0) deliverNextFrame();
  due.add(change);
}
