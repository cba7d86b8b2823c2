// A script's scrolling of the top page while the keyboard or zoom crops it, when it can go further than WebKit's own.
import { adjust, afterTask, isTop, round, styleOf, wrap, wrapSetter } from "../base/natives.js";
import { anyStyleUp, isLocked, layoutBox, scrollingElement } from "../base/tree.js";
import { aligned, clamp } from "./model.js";
import { AXES, along, fittingScale, isCropped, layoutStart, placed, scrollViewTo, showFrom, view, viewSize, visibleLength, visibleStart } from "./state.js";

const SIDES = /** @type {const} */ ({ x: ["left", "right"], y: ["top", "bottom"] });

/** @param {any} target */
function isPageScroller(target) {
  return !target || target === window || target === scrollingElement();
}

/** Lets WebKit move the scrollers inside the page, but not the page. @param {() => void} scroll */
export function keepingPage(scroll) {
  const { x, y } = layoutStart();
  scroll();
  scrollViewTo(window, { left: x, top: y, behavior: "instant" });
}

let undoing = false;

/** Takes back what WebKit itself scrolls the page by in this task. What a script scrolls it by stays. */
export function undoWebKitsScroll() {
  if (undoing || !isCropped()) return;
  undoing = true;
  Object.assign(placed, layoutStart());
  afterTask(() => {
    undoing = false;
    scrollViewTo(window, { left: placed.x, top: placed.y, behavior: "instant" });
  });
}

/** The nearest start of the visible part that leaves the layout viewport where it is. @param {Axis} axis @param {number} at */
export function byPanning(axis, at) {
  const start = layoutStart()[axis];
  return clamp(at, start, start + along(viewSize(), axis) - visibleLength(axis));
}

/** @param {Element} element @param {Record<Axis, string>} alignment @param {() => void} scrollInside */
function bringIntoView(element, alignment, scrollInside) {
  keepingPage(scrollInside);
  const box = layoutBox(element);
  const fixed = anyStyleUp(element, (style) => style.position === "fixed");
  // WebKit scrolls for something that is fixed to the page only when that is zoomed.
  if (AXES.every((axis) => !box[axis].start && !box[axis].end) || (fixed && view.scale <= fittingScale())) return;
  const style = styleOf(element);
  const [x, y] = AXES.map((axis) => {
    const [before, after] = SIDES[axis].map((side) => parseFloat(style.getPropertyValue(`scroll-margin-${side}`)) || 0);
    const start = layoutStart()[axis];
    const span = { start: start + box[axis].start - before, end: start + box[axis].end + after };
    const at = aligned(visibleStart(axis), visibleLength(axis), span, alignment[axis]);
    return fixed ? byPanning(axis, at) : at;
  });
  showFrom({ x, y });
}

function patchScrolling() {
  for (const owner of [window, Element.prototype]) {
    for (const name of ["scroll", "scrollTo", "scrollBy"]) {
      wrap(owner, name, (self, args, original) => {
        if (!isPageScroller(self) || !isCropped()) return original(...args);
        // See LayoutTests/fast/scrolling/ios/programmatic-scroll-while-zoomed.html.
        if (!view.typing && AXES.every(isLocked)) return;
        const options = args.length > 1 ? { left: args[0], top: args[1] } : (args[0] ?? {});
        const [x, y] = AXES.map((axis) => {
          const given = options[SIDES[axis][0]];
          return given === undefined ? given : (+given || 0) + (name === "scrollBy" ? visibleStart(axis) : 0);
        });
        showFrom({ x, y });
      });
    }
  }

  for (const [name, axis] of /** @type {const} */ ([["scrollLeft", "x"], ["scrollTop", "y"]])) {
    adjust(Element.prototype, name, (at, element) => (view.pan[axis] && isPageScroller(element) ? round(at + view.pan[axis]) : at));
    wrapSetter(Element.prototype, name, (element, at, original) =>
      isPageScroller(element) && isCropped() ? showFrom({ [axis]: +at || 0 }) : original(at),
    );
  }

  wrap(Element.prototype, "scrollIntoView", (element, args, original) => {
    if (!isCropped()) return original(...args);
    const options = { block: args[0] === false ? "end" : "start", inline: "nearest", ...args[0] };
    bringIntoView(element, { x: options.inline, y: options.block }, () => original({ ...options, behavior: "instant" }));
  });
  wrap(Element.prototype, "scrollIntoViewIfNeeded", (element, args, original) => {
    if (!isCropped()) return original(...args);
    const alignment = args[0] === false ? "nearest" : "if-needed";
    bringIntoView(element, { x: alignment, y: alignment }, () => original(...args));
  });
}

if (isTop) patchScrolling();
