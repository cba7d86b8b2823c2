// How far a finger takes the top page, as the scroll view of iOS lets it: whether a lock holds, and the pull at an end.
import { abs, max, nextFrame, round, styleOf } from "../base/natives.js";
import { isLocked, rootElement } from "../base/tree.js";
import { followSwipe } from "../view/bars.js";
import { firstScale } from "../view/fitting.js";
import { clamp } from "../view/model.js";
import { byPanning } from "../view/scrolling.js";
import { AXES, contentSpan, isSafariSince, room, showFrom, view, visibleLength, visibleStart } from "../view/state.js";

// UIScrollView's resistance to a pull, and how long the page takes to come two thirds of the way back.
const RESISTANCE = 0.55;
const RETURN_MS = 80;

// WebKit bug 240859, which Safari 26.4 is reported to end.
const collapsedBarsUnlock = !isSafariSince(26, 4);

/** How far the finger has gone past an end, and how far the page has followed it there. */
let [pull, stretch] = [0, 0];
/** Counts the touches, since a new one takes over a page that is springing back. */
let touches = 0;

/** Whether overflow: hidden holds: see _updateScrollViewForTransaction in WKWebViewIOS.mm. @param {Axis} axis */
function holds(axis) {
  const isForcedOn = view.typing || view.scale > firstScale() || (view.collapsed && collapsedBarsUnlock);
  return isLocked(axis) && !(isForcedOn && axis === "y");
}

/** Where the visible part starts when it ends with the document. */
function lastStart() {
  return max(0, contentSpan("y").end - visibleLength("y"));
}

/**
 * The keyboard's inset is added to that of Safari's lower bar, so a drag shows a blank strip below the document
 * (github.com/tailwindlabs/headlessui/issues/2727). That the strip is as high as that bar is inferred.
 */
function blankStrip() {
  const { small } = room();
  return view.typing && !view.landscape ? (screen.height - small.y - small.height) / view.scale : 0;
}

/** @param {number} x @param {number} y where the page would rest */
function show(x, y) {
  const length = visibleLength("y");
  stretch = round(Math.sign(pull) * length * (1 - 1 / ((abs(pull) * RESISTANCE) / length + 1)));
  showFrom({ x, y }, round(max(0, y - lastStart())) + stretch);
}

/** Reports whether the page had room to go on. @param {Point} delta @param {boolean} byFinger and not by a flick's momentum */
export function scrollTopPage(delta, byFinger) {
  const from = { x: visibleStart("x"), y: visibleStart("y") - stretch + pull };
  const [x, y] = AXES.map((axis) => (holds(axis) ? byPanning(axis, from[axis] + delta[axis]) : from[axis] + delta[axis]));
  const resting = clamp(y, 0, lastStart() + blankStrip());
  const bounces = byFinger && !holds("y") && styleOf(rootElement()).overscrollBehaviorY !== "none";
  pull = bounces ? y - resting : 0;
  show(x, resting);
  if (!holds("y") || delta.y < 0) followSwipe(delta.y);
  return visibleStart("x") !== from.x || visibleStart("y") !== from.y;
}

/** Reports whether the page was pulled past an end, from which it now comes back. */
export function springBack() {
  const [touch, pulled] = [touches, pull];
  let began = 0;
  const step = (/** @type {number} */ time) => {
    if (touch !== touches) return;
    began ||= time;
    const resting = visibleStart("y") - stretch;
    pull = round(pulled * Math.exp((began - time - 16) / RETURN_MS));
    show(visibleStart("x"), clamp(resting, 0, lastStart() + blankStrip()));
    if (pull) nextFrame(step);
  };
  if (pulled) nextFrame(step);
  return pulled !== 0;
}

export function catchPage() {
  touches++;
}
