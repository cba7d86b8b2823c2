// What the top page reads of its viewports. On iOS client coordinates start at the visible part, so everything that
// gives or takes them is shifted by the pan.
import { catchUp } from "../base/changes.js";
import { adjust, isTop, max, min, native, round, wrap } from "../base/natives.js";
import { bodyElement, rootElement } from "../base/tree.js";
import { along, contentSpan, heardLength, lagging, layoutSize, unobscured, view, viewSize, visibleStart } from "./state.js";

const NAMES = /** @type {const} */ ([
  { axis: "x", side: "Left", length: "Width", letter: "X" },
  { axis: "y", side: "Top", length: "Height", letter: "Y" },
]);

const compatMode = native(Document.prototype, "compatMode");

/** The element whose client size is the layout's. @param {Element} element */
function standsForViewport(element) {
  return element === (compatMode(document) === "BackCompat" ? bodyElement() : rootElement());
}

/** innerWidth and innerHeight ignore the keyboard, but end with the document. @param {Axis} axis */
export function innerLength(axis) {
  if (axis === "y" && lagging.innerHeight !== null) return lagging.innerHeight;
  const length = min(along(unobscured(), axis) / view.scale, along(viewSize(), axis));
  return round(view.pan[axis] ? min(length, contentSpan(axis).end - visibleStart(axis)) : length);
}

/** A box that is not rendered reads 0 wherever the view is. @param {DOMRect} rect */
function toClient(rect) {
  if ((view.pan.x || view.pan.y) && (rect.x || rect.y || rect.width || rect.height)) {
    rect.x -= view.pan.x;
    rect.y -= view.pan.y;
  }
  return rect;
}

function patchSizesAndOffsets() {
  for (const { axis, side, length, letter } of NAMES) {
    adjust(window, `inner${length}`, () => innerLength(axis), catchUp);
    adjust(Element.prototype, `client${length}`, (own, element) => (standsForViewport(element) ? along(layoutSize(), axis) : own));
    adjust(VisualViewport.prototype, length.toLowerCase(), () => heardLength(axis), catchUp);
    adjust(VisualViewport.prototype, `offset${side}`, (at) => max(0, at + view.pan[axis]));
    adjust(VisualViewport.prototype, `page${side}`, (at) => at + view.pan[axis]);
    for (const name of [`scroll${letter}`, `page${letter}Offset`]) adjust(window, name, (at) => round(at + view.pan[axis]));
    for (const name of [`client${letter}`, axis]) {
      adjust(MouseEvent.prototype, name, (at, event) => (event.isTrusted ? at - round(view.pan[axis]) : at));
    }
    if (window.Touch) adjust(Touch.prototype, `client${letter}`, (at) => at - round(view.pan[axis]));
  }
  adjust(VisualViewport.prototype, "scale", () => view.scale, catchUp);
}

function patchClientCoordinates() {
  for (const owner of [Element.prototype, Range.prototype]) {
    wrap(owner, "getBoundingClientRect", (_self, _args, original) => toClient(original()));
    wrap(owner, "getClientRects", (_self, _args, original) => {
      const rects = original();
      for (let i = 0; i < rects.length; i++) toClient(rects[i]);
      return rects;
    });
  }
  for (const owner of [Document.prototype, ShadowRoot.prototype]) {
    for (const name of ["elementFromPoint", "elementsFromPoint", "caretRangeFromPoint", "caretPositionFromPoint"]) {
      wrap(owner, name, (_self, args, original) => {
        if (args.length < 2) return original(...args);
        const [x, y, ...rest] = args;
        const outside = x < 0 || y < 0 || x >= innerLength("x") || y >= innerLength("y");
        return outside ? original(-1, -1) : original(+x + view.pan.x, +y + view.pan.y, ...rest);
      });
    }
  }
}

if (isTop) {
  patchSizesAndOffsets();
  patchClientCoordinates();
}
