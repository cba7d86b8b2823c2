// Chooses the layout's width and the first scale from the viewport tag and the content, and the limits of zoom.
import { catchUp, followers } from "../base/changes.js";
import { post, topics } from "../base/frames.js";
import { NativeEvent, addListener, dispatch, hooks, isTop, listen, max, min, nextFrame, parentWindow } from "../base/natives.js";
import { attributeOf, bodyElement, contentType, doctype, matches, rootElement, rootOf } from "../base/tree.js";
import { announce } from "./events.js";
import { clamp } from "./model.js";
import { change, contentSpan, fittingScale, hasItsSize, held, isSafariSince, layoutSize, publish, room, view, visibleStart, whenSized } from "./state.js";
import { asksToResize, coversScreen, readTag } from "./tag.js";

// iOS does not shrink a page to fit content that is wider than this.
const TOO_WIDE = 1920;

/** The content of the last viewport tag. @type {string | undefined} */
let declared;
/** Whether the scale is the user's, or a field's, and no longer the first one. */
let zoomed = false;
/** The scale at which the content just fills the screen, as a share of the layout's. */
let filling = 1;

/** Until its body begins, a page with no tag may still get one. */
function isForDesktop() {
  return /html/.test(contentType()) && !/XHTML Mobile/i.test(doctype()?.publicId ?? "") && bodyElement()?.hasChildNodes();
}

export function tag(between = room().small) {
  return readTag(declared ?? (isForDesktop() ? "" : "width=device-width, initial-scale=1"), between);
}

/** A view that is larger than the layout hides the content's size, so the last measure then stands. */
function fillingScale() {
  if (hasItsSize() && view.scale >= fittingScale() && rootElement()) {
    const [x, y] = [contentSpan("x"), contentSpan("y")];
    const width = x.end - x.start;
    filling = width > TOO_WIDE || !tag().shrinks ? 1 : max(view.layoutWidth / width, layoutSize().height / y.end);
  }
  return max(filling * fittingScale(), min(fittingScale(), room().small.width / phone.widest));
}

export function firstScale() {
  const { initial, minimum, maximum } = tag();
  return initial ? max(initial, fittingScale()) : clamp(fillingScale(), minimum, maximum);
}

/** The least and the most that a pinch reaches. It does not obey a tag that forbids it. */
export function pinchLimits() {
  const { minimum, maximum } = tag();
  return [max(min(minimum, 1), fillingScale()), max(maximum, 5)];
}

/**
 * Zooms, and keeps a place of the document at a place on the screen.
 * @param {number} scale @param {Point} place @param {Point} onScreen in points from the page's corner
 */
export function zoomAround(scale, place, onScreen) {
  zoomTo(scale, () => ({ x: place.x - onScreen.x / scale, y: place.y - onScreen.y / scale }));
}

/** @param {number} scale @param {() => Point} corner where the visible part then starts */
export function zoomTo(scale, corner) {
  zoomed = scale !== firstScale();
  change({ scale }, corner);
}

/** The place in the document that shows at so many points from the page's corner. @param {Point} onScreen */
export function placeAt({ x, y }) {
  return { x: visibleStart("x") + x / view.scale, y: visibleStart("y") + y / view.scale };
}

/** Lays the page out as its tag asks. @param {boolean} landscape */
function layOut(landscape = view.landscape) {
  const cover = coversScreen(declared ?? "");
  const { small } = phone.rooms[+landscape][+cover];
  const { width, initial, minimum, maximum } = tag(small);
  const [fitting, same] = [small.width / width, width === view.layoutWidth && landscape === view.landscape];
  const unitScale = initial ? max(initial, fitting) : clamp(fitting, minimum, maximum);
  zoomed &&= same;
  if (!same) filling = 1;
  const scale = zoomed ? clamp(view.scale, minimum, maximum) : same && !initial ? view.scale : unitScale;
  // MDN's data has this from Safari 27.3.
  const resizesContent = asksToResize(declared ?? "") && isSafariSince(27, 3);
  change({ landscape, cover, resizesContent, layoutWidth: width, unitScale, scale });
  fitContent();
}

let fitIsDue = false;

/** With no initial-scale, the first scale follows the content's width. */
function fitContent() {
  if (fitIsDue || zoomed || tag().initial) return;
  fitIsDue = true;
  nextFrame(fitContentNow);
}

function fitContentNow() {
  fitIsDue = false;
  whenSized(() => zoomed || change({ scale: firstScale() }));
}

/** Tells this frame and those in it that the phone has turned. */
function announceTurn() {
  for (let i = 0; i < window.length; i++) post(window[i], "turn", held.landscape);
  dispatch(window, new NativeEvent("orientationchange"));
  if (screen.orientation) dispatch(screen.orientation, new NativeEvent("change"));
}

addListener(window, "orientationchange", (/** @type {Event} */ event) => /** @type {any} */ (window).onorientationchange?.(event));

topics.whichWay = (_, source) => view.landscape && post(source, "turn", true);

if (isTop) {
  let wasForDesktop = false;
  followers.push((elements) => {
    const last = elements.findLast((element) => matches(element, "meta[name=viewport i][content]") && rootOf(element) === document);
    if (last) declared = attributeOf(last, "content");
    if (last || (declared === undefined && !wasForDesktop && (wasForDesktop = isForDesktop()))) layOut();
    else fitContent();
  });
  hooks.turn = (/** @type {boolean} */ landscape) => {
    if (landscape === view.landscape) return publish();
    // The event comes while the page still has its old size: see LayoutTests/fast/events/ios/rotation.
    held.landscape = landscape;
    announceTurn();
    change({ collapsed: false });
    layOut(landscape);
    // WebKit's view may have been resized before the page was told of the turn, and its event then had the old size.
    if (hasItsSize()) {
      nextFrame(() => dispatch(window, new NativeEvent("resize")));
      announce("resize");
    }
    whenSized(() => hooks.command("reveal"));
  };
  listen("DOMContentLoaded pageshow", () => {
    catchUp();
    publish();
    if (!tag().initial) fitContentNow();
  });
  listen("pagehide", () => change({ collapsed: false }));
} else {
  topics.turn = (landscape) => {
    view.landscape = landscape === true;
    held.landscape = view.landscape;
    announceTurn();
  };
  post(parentWindow, "whichWay", null);
}
