// The second tap of a pair comes as the mouse's second click. It zooms, unless it is on something that takes clicks.
import { frameElementOf, outOf, post, topics } from "../base/frames.js";
import { isTop, listen, max, min, parentWindow, styleOf } from "../base/natives.js";
import { layoutBox, matches, upFrom } from "../base/tree.js";
import { firstScale, tag, zoomAround } from "../view/fitting.js";
import { actualSize, layoutStart, room, view, visibleStart } from "../view/state.js";
import { allowsTouchAction, touchedElement } from "./pointer.js";
import { listensFor } from "./responding.js";

const CONTROLS = "a[href], button, input, textarea, select, label, summary, [contenteditable], [role=button]";
const MARGIN_POINTS = 8;
// A block that fills the screen already is still enlarged by this much.
const LEAST_ZOOM = 1.6;

/** A listener on something that fills the screen, as a framework's root does, makes no control of it. @param {any} element */
function isControl(element) {
  const { y } = layoutBox(element);
  const listens = listensFor(element, ["click", "dblclick"]);
  return matches(element, CONTROLS) || styleOf(element).cursor === "pointer" || (listens && y.end - y.start < actualSize().height * 0.9);
}

/** Zooms in on a block, or back out. @param {Box} block as wide as it is, at the height of the tap @param {number} x of the tap */
function zoom(block, x) {
  const { scalable, maximum } = tag();
  if (!scalable) return;
  const first = firstScale();
  const fitsBlock = (room().small.width - 2 * MARGIN_POINTS) / (block.x.end - block.x.start);
  const scale = view.scale > first * 1.01 ? first : min(max(min(fitsBlock, 1.6), first * LEAST_ZOOM), maximum);
  const start = layoutStart();
  const centred = scale <= fitsBlock;
  const place = { x: start.x + (centred ? (block.x.start + block.x.end) / 2 : block.x.start + x), y: start.y + block.y.start };
  zoomAround(scale, place, {
    x: centred ? room().small.width / 2 : (place.x - visibleStart("x")) * view.scale,
    y: (place.y - visibleStart("y")) * view.scale,
  });
}

/** @param {{block: Box | undefined, x: number}} tap x is from the block's left edge */
function report({ block, x }) {
  if (!isTop) post(parentWindow, "doubleTap", { block, x });
  else if (block) zoom(block, x);
}

topics.doubleTap = ({ block, x }, source) => {
  const frame = frameElementOf(source);
  if (frame) report({ block: outOf(frame, block), x });
};

/** What the last press was. @type {"single" | "double" | "zoom"} */
let press = "single";

listen("mousedown mouseup click dblclick", (/** @type {MouseEvent} */ event) => {
  const target = touchedElement(event);
  if (!event.isTrusted || !target) return;
  if (event.type === "mousedown") {
    press = event.detail < 2 ? "single" : "double";
    if (press === "double" && ![...upFrom(target)].some(isControl) && allowsTouchAction(target, /auto/)) {
      press = "zoom";
      const { x } = layoutBox([...upFrom(target)].find((box) => styleOf(box).display !== "inline") ?? target);
      const start = layoutStart();
      const y = event.pageY - start.y;
      report({ block: { x, y: { start: y, end: y } }, x: event.pageX - start.x - x.start });
    }
  }
  if (press !== "zoom" || event.detail < 2) return;
  event.stopImmediatePropagation();
  event.preventDefault();
});

// Outside a field, only a desktop selects a word for it.
listen("selectstart", (/** @type {Event} */ event) => {
  const target = touchedElement(event);
  if (press === "double" && target && !matches(target, ":read-write")) event.preventDefault();
});
