// The top page's one view state. WebKit's view is the layout viewport, and the simulator draws the part of it that
// starts at `pan`, enlarged by `scale`. All that a page reads of its viewports follows from here.
import { abs, isTop, max, min, native, round, startTimer, styleOf, tell } from "../base/natives.js";
import { bodyElement, rootElement, scrollingElement } from "../base/tree.js";
import { announce } from "./events.js";
import { place } from "./model.js";

export const AXES = /** @type {const} */ (["x", "y"]);

const widthOfView = native(window, "innerWidth");
const heightOfView = native(window, "innerHeight");
const scrollOfView = { x: native(window, "scrollX"), y: native(window, "scrollY") };
const lengthOfContent = { x: native(Element.prototype, "scrollWidth"), y: native(Element.prototype, "scrollHeight") };
export const scrollViewTo = native(window, "scrollTo");

/** The size that WebKit's view has now, which follows viewSize a moment later. @returns {Size} */
export function actualSize() {
  return { width: widthOfView(window), height: heightOfView(window) };
}

const startsInLandscape = isTop && actualSize().width > actualSize().height;

export const view = {
  landscape: startsInLandscape,
  cover: false,
  collapsed: false,
  typing: false,
  /** The keyboard shortens the layout too, as interactive-widget=resizes-content asks. */
  resizesContent: false,
  layoutWidth: phone.rooms[+startsInLandscape][0].small.width,
  /** The scale at which viewport units are measured. */
  unitScale: 1,
  scale: 1,
  pan: { x: 0, y: 0 },
};

/** How the page reads that the phone is held. That changes before the layout does. */
export const held = { landscape: startsInLandscape };

const [major, minor] = (/Version\/(\d+)\.(\d+)/.exec(navigator.userAgent) ?? []).slice(1).map(Number);

/** Whether the Safari that the page is told of is of this version or later. @param {number} version @param {number} update */
export function isSafariSince(version, update) {
  return major > version || (major === version && minor >= update);
}

export function room() {
  return phone.rooms[+view.landscape][+view.cover];
}

/** The scale at which the layout just fills the screen. */
export function fittingScale() {
  return room().small.width / view.layoutWidth;
}

/** @param {Size} points @param {number} scale @returns {Size} */
function inPixels({ width, height }, scale) {
  return { width: round(width / scale), height: round(height / scale) };
}

/** The initial containing block, which the bars, the keyboard and zoom all leave alone. */
export function layoutSize() {
  return inPixels(view.typing && view.resizesContent ? room().typing : room().small, fittingScale());
}

/** The room between the bars as they are now, in points. */
export function unobscured() {
  if (view.typing && view.resizesContent) return room().typing;
  return view.collapsed ? room().large : room().small;
}

/** The layout viewport, which is larger than the layout where more than that shows. */
export function viewSize() {
  return inPixels(unobscured(), min(fittingScale(), view.scale));
}

/** @param {Size} size @param {Axis} axis */
export function along(size, axis) {
  return axis === "x" ? size.width : size.height;
}

/** While the keyboard arrives: whether the page has yet to hear of its height, and an innerHeight that is out of step. */
export const lagging = { height: false, innerHeight: /** @type {number | null} */ (null) };

/** What the page reads of how much of it shows. @param {Axis} axis */
export function heardLength(axis) {
  return visibleLength(axis, view.typing && !lagging.height);
}

/** How much of the page shows. @param {Axis} axis */
export function visibleLength(axis, typing = view.typing) {
  const length = along(typing ? room().typing : unobscured(), axis) / view.scale;
  const whole = along(viewSize(), axis);
  return length > whole - 0.51 ? whole : length;
}

/** Whether only a part of the layout viewport shows, so that the page scrolls further than WebKit's view does. */
export function isCropped() {
  return AXES.some((axis) => visibleLength(axis) < along(viewSize(), axis));
}

/** Where the layout viewport starts in the document. @returns {Point} */
export function layoutStart() {
  return { x: scrollOfView.x(window), y: scrollOfView.y(window) };
}

/** @param {Axis} axis */
export function visibleStart(axis) {
  return scrollOfView[axis](window) + view.pan[axis];
}

/** The whole document. One that reads from right to left grows to the left. @param {Axis} axis @returns {Span} */
export function contentSpan(axis) {
  const [scroller, least] = [scrollingElement() ?? rootElement(), along(viewSize(), axis)];
  const length = max(least, scroller ? lengthOfContent[axis](scroller) : 0);
  const start = axis === "x" && length > least && styleOf(bodyElement() ?? scroller).direction === "rtl" ? least - length : 0;
  return { start, end: start + length };
}

export function hasItsSize() {
  return AXES.every((axis) => along(actualSize(), axis) === along(viewSize(), axis));
}

/** Waits until the simulator has resized WebKit's view. @param {() => void} callback */
export function whenSized(callback, tries = 200) {
  if (hasItsSize() || tries === 0) callback();
  else startTimer(() => whenSized(callback, tries - 1), 4);
}

/** Called after each change but a pan. @type {(() => void)[]} */
export const viewFollowers = [];

/** Sends the simulator a view.State. */
export function publish() {
  tell({ kind: "view", view: { ...view, size: viewSize() } });
}

/** Where the layout viewport was last put on purpose. @type {Point} */
export const placed = { x: 0, y: 0 };

/** Moves the viewports, and says whether the pan changed. @param {Partial<Point>} corner @param {number} past */
function moveTo(corner, past = 0) {
  const was = layoutStart();
  const [start, pan] = [{ ...was }, { ...view.pan }];
  for (const axis of AXES) {
    const layout = { start: was[axis], end: was[axis] + along(viewSize(), axis) };
    const at = corner[axis] ?? visibleStart(axis);
    ({ start: start[axis], pan: pan[axis] } = place(at, visibleLength(axis), layout, contentSpan(axis)));
  }
  pan.y += past;
  Object.assign(placed, start);
  const scrolls = start.x !== was.x || start.y !== was.y;
  if (scrolls) scrollViewTo(window, { left: start.x, top: start.y, behavior: "instant" });
  if (AXES.every((axis) => abs(pan[axis] - view.pan[axis]) < 1e-6)) return false;
  view.pan = pan;
  announce("pan");
  if (!scrolls) announce("scroll");
  return true;
}

/**
 * Scrolls so that the visible part starts at a corner. An axis that is left out stays.
 * @param {Partial<Point>} corner @param {number} [past] how far a finger has taken it beyond the top or the bottom
 */
export function showFrom(corner, past) {
  if (moveTo(corner, past)) publish();
}

/**
 * Changes the state, and then shows the page from a corner that may depend on the new state.
 * @param {Partial<typeof view>} changes @param {() => Partial<Point>} [corner]
 */
export function change(changes, corner) {
  const keys = /** @type {(keyof typeof view)[]} */ (Object.keys(changes));
  if (keys.every((key) => changes[key] === view[key])) return corner && showFrom(corner());
  const [size, shown] = [viewSize(), AXES.map(heardLength)];
  Object.assign(view, changes);
  // WebKit announces a new size of its view by itself.
  const resized = AXES.some((axis) => along(size, axis) !== along(viewSize(), axis));
  if (!resized && AXES.some((axis, i) => heardLength(axis) !== shown[i])) announce("resize");
  if (corner || view.pan.x || view.pan.y) moveTo(corner?.() ?? {});
  publish();
  for (const follow of viewFollowers) follow();
}
