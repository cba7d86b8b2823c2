// How the keyboard comes. Its height, innerHeight and the move that reveals the field reach the page on three frames.
// Readings from iPhones have the height first (github.com/element-hq/hydrogen-web/pull/279), and reports have the move
// first on other taps (github.com/DuarteSantos8/openGym/issues/242).
import { defineProperty, isTop, min, round } from "../base/natives.js";
import { announce } from "../view/events.js";
import { firstScale, tag, zoomTo } from "../view/fitting.js";
import { clamp, revealing } from "../view/model.js";
import { innerLength } from "../view/readings.js";
import { AXES, change, contentSpan, fittingScale, hasItsSize, lagging, room, unobscured, view, visibleLength, visibleStart, whenSized } from "../view/state.js";

// Safari zooms until a field's text is this many points high, and keeps the caret this many inside the edges.
const READABLE_FONT = 16;
const CARET_MARGIN = 8;
const MOST_FRAMES_TO_RESIZE = 60;

/** A field to reveal, with its boxes in the document. @typedef {{box?: Box, caret?: Box, fontSize?: number}} Target */

let scrollsFirst = false;

// The inspector's client may choose the order for this document. On iOS nothing answers to this name.
if (isTop) {
  defineProperty(VisualViewport.prototype, Symbol.for("event order"), {
    value: (/** @type {string} */ order) => (scrollsFirst = order === "scroll-first"),
  });
}

/** The document is then a whole number of points wide. @param {number} fontSize */
function scaleFor(fontSize) {
  const { scalable, maximum } = tag();
  if (!scalable || !(fontSize > 0)) return view.scale;
  const [least, { start, end }] = [min(firstScale(), fittingScale()), contentSpan("x")];
  const scale = clamp(READABLE_FONT / fontSize, least, maximum);
  return scale === least ? least : round((end - start) * scale) / (end - start);
}

/** Where the visible part starts once the field is revealed. @param {Box} box @param {Box | undefined} caret */
function cornerFor(box, caret) {
  const [x, y] = AXES.map((axis) => revealing(visibleStart(axis), visibleLength(axis), box[axis], caret?.[axis], CARET_MARGIN / view.scale));
  return { x, y };
}

/** Waits until the simulator has resized WebKit's view. */
function* untilSized() {
  for (let frame = 0; frame < MOST_FRAMES_TO_RESIZE && !hasItsSize(); frame++) yield;
}

/** Zooms and scrolls to a field. @param {Target} target @param {() => boolean} isCurrent */
export function reveal({ box, caret, fontSize = 0 }, isCurrent) {
  if (!box) return;
  const corner = () => cornerFor(box, caret);
  zoomTo(scaleFor(fontSize), corner);
  // Zooming in on a page that was shrunk to fit resizes WebKit's view, which can scroll further afterwards.
  if (!hasItsSize()) whenSized(() => isCurrent() && change({}, corner));
}

/** What innerHeight will be after the reveal, unless that zooms. @param {Target} target */
function comingInnerHeight({ box, caret, fontSize = 0 }) {
  if (!box || scaleFor(fontSize) !== view.scale) return null;
  const { end } = contentSpan("y");
  const top = clamp(round(cornerFor(box, caret).y), 0, end - room().typing.height / view.scale);
  return round(min(unobscured().height / view.scale, end - top));
}

/** @param {Target} target @param {() => boolean} isCurrent */
function* heightFirst(target, isCurrent) {
  change({ typing: true, collapsed: false });
  yield;
  yield* untilSized();
  if (isCurrent()) lagging.innerHeight = comingInnerHeight(target);
  yield;
  lagging.innerHeight = null;
  if (isCurrent()) reveal(target, isCurrent);
}

/** @param {Target} target @param {() => boolean} isCurrent */
function* moveFirst(target, isCurrent) {
  lagging.height = true;
  change({ typing: true, collapsed: false });
  yield* untilSized();
  lagging.innerHeight = innerLength("y");
  if (isCurrent()) reveal(target, isCurrent);
  yield;
  lagging.innerHeight = null;
  yield;
  lagging.height = false;
  if (view.typing) announce("resize");
}

/** The frames of a keyboard that comes up. @param {Target} target @param {() => boolean} isCurrent while the field has the focus */
export function arrive(target, isCurrent) {
  return (scrollsFirst ? moveFirst : heightFirst)(target, isCurrent);
}
