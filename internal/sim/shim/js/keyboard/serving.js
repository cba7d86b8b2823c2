// The top page decides when the keyboard is up, from what each frame reports of its focus.
import { isTop, listen, tell } from "../base/natives.js";
import { expectWhen, inFrames } from "../base/pacing.js";
import { shifted } from "../base/tree.js";
import { deliverNextFrame } from "../view/events.js";
import { aligned } from "../view/model.js";
import { change, fittingScale, hasItsSize, layoutStart, showFrom, view, visibleLength, visibleStart } from "../view/state.js";
import { arrive, reveal } from "./arrival.js";
import { interacting, outsideClick } from "./interaction.js";
/** @import { Target } from "./arrival.js" */

// From the focus to the first change of the viewport. One iPhone 17 was measured at 124 ms.
const ARRIVAL_MS = 100;
// Focus that passes from one field to another, perhaps in another frame, has this long to arrive.
const HANDOVER_MS = 20;
const MOST_FRAMES_TO_WAIT = 60;

/** The field that iOS serves or is about to, and what it has reported since. @type {Target & {id: number, seen?: FocusReport} | null} */
let served = null;
/** From Done to the next gesture no focus brings the keyboard back: see _elementDidFocus in WKContentViewInteraction.mm. */
let dismissed = false;

export function isServing() {
  return served !== null;
}

function lowerKeyboard() {
  if (!view.typing) return;
  tell({ kind: "hide" });
  change({ typing: false });
}

function* lowerUnlessServing() {
  outsideClick(() => served || lowerKeyboard());
}

function endService() {
  served = null;
  inFrames(HANDOVER_MS, lowerUnlessServing(), deliverNextFrame);
}

export function dismissKeyboard() {
  dismissed = true;
  endService();
}

/** @param {NonNullable<typeof served>} field */
function* showKeyboard(field) {
  const isCurrent = () => field === served;
  for (let frame = 0; frame < MOST_FRAMES_TO_WAIT && isCurrent() && !(field.seen && (hasItsSize() || !view.typing)); frame++) yield;
  if (!isCurrent() || !field.seen) return;
  const { unseen, keyless, field: attributes, before } = field.seen;
  const target = unseen ? {} : field;
  if (keyless) lowerKeyboard();
  else tell({ kind: "show", field: attributes, before });
  if (keyless || view.typing) reveal(target, isCurrent);
  else yield* arrive(target, isCurrent);
}

/** After an edit WebKit scrolls as little as shows the caret. @param {Span} caret */
function followCaret(caret) {
  const [start, length] = [visibleStart("y"), visibleLength("y")];
  if (caret.start < start || caret.end > start + length) showFrom({ y: aligned(start, length, caret, "nearest") });
}

/** @param {FocusReport} report */
export function serve(report) {
  const { kind, id, gesture, fixed, fontSize } = report;
  const [box, caret] = [report.box, report.caret].map((inView) => inView && shifted(inView, layoutStart()));
  if (kind === "focus") {
    if (gesture) dismissed = false;
    if (dismissed || !(gesture || served || view.typing)) return;
    served = { id, fontSize, box };
    inFrames(view.typing ? 0 : ARRIVAL_MS, showKeyboard(served), deliverNextFrame);
  } else if (id !== served?.id) {
    // A field that got no keyboard, or has since passed it on.
  } else if (kind === "blur") {
    endService();
  } else if (kind === "edit") {
    // WebKit scrolls for something that is fixed to the page only when that is zoomed.
    if (caret && view.typing && (!fixed || view.scale > fittingScale())) followCaret(caret.y);
  } else {
    served.seen = report;
    served.caret = caret;
  }
}

if (isTop) {
  expectWhen(interacting);
  listen("pagehide", () => {
    served = null;
    lowerKeyboard();
  });
}
