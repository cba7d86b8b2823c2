// What follows when a finger lifts without having moved. The frame that it touched tells the simulator where the mouse
// is to go, and then whether it is to click: see handleSyntheticClick in WebKit/WebProcess/WebPage/ios/WebPageIOS.mm.
import { afterTask, listen, native, tell } from "../base/natives.js";
import { matches, upFrom } from "../base/tree.js";
import { creditTask, creditWatch, followChanges, stopFollowingChanges } from "./causes.js";
import { moveFollowers } from "./mouse.js";
import { touchedElement } from "./pointer.js";
import { identifyTap } from "./potential.js";
import { takesClicks } from "./responding.js";
import {
  clickablesShown, forgetTimers, observeShortTimers, observeTimers, revealedAtOnce, revealedSoon, stopObservingTimers, transitions,
} from "./revealing.js";

const placeOf = { x: native(MouseEvent.prototype, "clientX"), y: native(MouseEvent.prototype, "clientY") };

// A tap on these does not wait to see what appears.
const ROLES = "button checkbox combobox listbox radio searchbox slider spinbutton switch textbox".split(" ");
const CONTROLS = `button, input, select, textarea, ${ROLES.map((role) => `[role=${role} i]`)}`;

// WebKitGTK moves :hover to a finger as it lands, and clears it as the finger lifts. So what showed before a tap is what
// shows both at its start, before the page's listeners, and after its end, when :hover is back where it was.
/** @type {{landedOn?: Element, atStart: Set<Element>, atEnd?: Set<Element>} | null} */
let touch = null;
let starting = false;

/** What earlier taps have revealed by hovering. @type {Element[]} */
let held = [];

listen("pointerdown touchstart", (/** @type {Event} */ event) => {
  if (!event.isTrusted) return;
  if (!starting) {
    forgetTimers();
    followChanges();
    touch = { landedOn: touchedElement(event), atStart: clickablesShown() };
  }
  starting = event.type === "pointerdown";
  observeTimers();
});

listen("touchmove", (/** @type {Event} */ event) => {
  if (!event.isTrusted) return;
  touch = null;
  stopFollowingChanges();
});

listen("pointerup", (/** @type {PointerEvent} */ event) => {
  // What :hover held open may have gone from under the finger by now.
  const target = touch?.landedOn?.isConnected ? touch.landedOn : touchedElement(event);
  if (!event.isTrusted || !touch || !target) return;
  stopObservingTimers();
  creditTask();
  identifyTap(target, { x: placeOf.x(event), y: placeOf.y(event) });
});

listen("touchend", (/** @type {Event} */ event) => {
  if (!event.isTrusted || !touch) return;
  touch.atEnd = clickablesShown();
  observeShortTimers();
});

/** @param {Element[]} revealed */
function conclude(revealed) {
  const shown = held.length ? clickablesShown() : undefined;
  held = [...held.filter((element) => shown?.has(element)), ...revealed];
  tell({ kind: "watched", hovers: revealed.length > 0, holds: held.length > 0 });
}

/** @param {Element} target @param {Set<Element>} before */
function watch(target, before) {
  const responder = [...upFrom(target)].find(takesClicks);
  tell({ kind: "watching" });
  creditWatch();
  observeTimers();
  afterTask(async () => {
    const running = transitions();
    const revealed = revealedAtOnce(before, running);
    const isDecided = revealed.length > 0 || (responder && matches(responder, CONTROLS));
    conclude(isDecided ? revealed : await revealedSoon(before, running));
  });
}

moveFollowers.push(({ target, isTap, stays }) => {
  if (!touch?.atEnd) return;
  const { atStart, atEnd } = touch;
  if (isTap) {
    touch = null;
    watch(target, new Set([...atStart].filter((element) => atEnd.has(element))));
  } else if (stays && held.length) {
    touch.atEnd = new Set([...atEnd, ...clickablesShown(atEnd)]);
  }
});
