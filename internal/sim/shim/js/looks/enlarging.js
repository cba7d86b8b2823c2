// An iPhone enlarges the text of blocks that are wider than its screen is upright: on a page for desktops, and on any
// page in landscape. See adjustFontSizes in WebCore/rendering/RenderBlockFlow.cpp. WebKitGTK is built without that.
// The glyphs grow by font-size-adjust, because on iOS lengths in em stay as they are.
import { adjust, hooks, isTop, max, min, native, round, styleOf, wrap } from "../base/natives.js";
import { bodyElement, layoutBox, rangeRect, upFrom } from "../base/tree.js";
import { hasItsSize, view } from "../view/state.js";
import { askedScale, asksForScaling, recoverSizeAdjust } from "./adjusting.js";
import { afterChanges, computed, measure, override } from "./overrides.js";

// From WebCore/page/SettingsBase.h, but for the first, which is Safari's minimumZoomFontSize.
const READABLE_POINTS = 15;
const ONE_LINE = 1.7;
const SEVERAL_LINES = 1.95;
const MOST_GROWTH = 1.7;

const SCREEN_WIDTH = phone.rooms[0][0].small.width;
const walkerOf = native(Document.prototype, "createTreeWalker");

/** The elements whose text has been dealt with, and the size that it got if it grew. @type {WeakMap<Element, number | null>} */
let sizes = new WeakMap();
/** @type {Map<Element, Animation>} */
const overrides = new Map();
let sizedForWidth = 0;

/** The elements with text of their own that shows, and has not been dealt with. */
function newTextHolders() {
  /** @type {Set<Element>} */
  const holders = new Set();
  const walker = walkerOf(document, bodyElement(), NodeFilter.SHOW_TEXT);
  for (let text = walker.nextNode(); text; text = walker.nextNode()) {
    const holder = text.parentElement;
    if (!sizes.has(holder) && holder instanceof HTMLElement && /\S/.test(text.data)) holders.add(holder);
  }
  return [...holders].filter((holder) => holder.localName !== "textarea" && holder.checkVisibility());
}

/** Text that grew there would be cut off, or run over what follows. @param {Element} box */
function hasFixedHeight(box) {
  if (!/^[\d.]+px$/.test(computed(box, "height"))) return false;
  const { display, overflowY } = styleOf(box);
  return display !== "inline" && !(overflowY === "visible" && box.scrollHeight > box.clientHeight);
}

/** @param {Element} block */
function hasSeveralLines(block) {
  const range = new Range();
  range.selectNodeContents(block);
  const { fontSize, lineHeight } = styleOf(block);
  return rangeRect(range).height > 1.7 * max(parseFloat(fontSize), parseFloat(lineHeight) || 0);
}

/** @param {Element} holder @param {number} size */
function automaticSize(holder, size) {
  const boxes = [...upFrom(holder)];
  const block = boxes.find((box) => !/^(inline|contents)$/.test(styleOf(box).display)) ?? holder;
  const { x } = layoutBox(block);
  const width = x.end - x.start;
  if (view.layoutWidth <= SCREEN_WIDTH || width <= SCREEN_WIDTH || size < 2 || boxes.some(hasFixedHeight)) return size;
  const growth = (hasSeveralLines(block) ? SEVERAL_LINES : ONE_LINE) / Math.log10(size);
  const readable = round((READABLE_POINTS * width) / SCREEN_WIDTH);
  return max(size, round(min(readable, size * min(growth, MOST_GROWTH))));
}

/** @param {Element} element @param {number} times @returns {Keyframe} */
function grownStyle(element, times) {
  const style = styleOf(element);
  const lineHeight = computed(element, "line-height").replace(/^[\d.]+/, (length) => String(+length * times));
  if (times === 1) return { lineHeight, fontSizeAdjust: style.fontSizeAdjust };
  return { lineHeight, fontSizeAdjust: `ch-width ${(times * measure("0", style).width) / parseFloat(style.fontSize)}` };
}

/** Everything is measured before anything changes, so that there is one layout. */
function enlarge() {
  if (!bodyElement() || !hasItsSize()) return;
  if (sizedForWidth !== view.layoutWidth) forget();
  if (view.layoutWidth <= SCREEN_WIDTH && !asksForScaling()) return;
  const holders = newTextHolders();
  if (holders.length) recoverSizeAdjust();
  /** @type {Map<Element, Keyframe>} */
  const styles = new Map();
  for (const holder of holders) {
    const { fontSize, fontSizeAdjust } = styleOf(holder);
    const [size, asked] = [parseFloat(fontSize), askedScale(holder)];
    const wanted = asked === undefined ? automaticSize(holder, size) : size * asked;
    // What is added to enlarged text has inherited its growth.
    const grows = wanted !== size && fontSizeAdjust === "none";
    sizes.set(holder, grows ? wanted : null);
    if (grows) styles.set(holder, grownStyle(holder, wanted / size));
  }
  for (const child of [...styles.keys()].flatMap((holder) => [...holder.children])) {
    if (!styles.has(child) && !overrides.has(child)) styles.set(child, grownStyle(child, 1));
  }
  for (const [element, animation] of overrides) {
    if (element.isConnected && !styles.has(element)) continue;
    animation.cancel();
    overrides.delete(element);
    if (!element.isConnected) sizes.delete(element);
  }
  for (const [element, style] of styles) overrides.set(element, override(element, style));
}

function forget() {
  for (const animation of overrides.values()) animation.cancel();
  overrides.clear();
  sizes = new WeakMap();
  sizedForWidth = view.layoutWidth;
}

/** The computed styles that a page has of enlarged text. @type {WeakMap<CSSStyleDeclaration, Element>} */
const owners = new WeakMap();

/** @param {string} value @param {CSSStyleDeclaration} style */
function readSize(value, style) {
  const owner = owners.get(style);
  const size = owner && sizes.get(owner);
  return size ? `${size}px` : value;
}

if (isTop) {
  afterChanges(enlarge);
  hooks.sheetsRewritten = () => {
    forget();
    enlarge();
  };
  wrap(window, "getComputedStyle", (_self, args, original) => {
    const style = original(...args);
    if (!args[1] && sizes.get(args[0])) owners.set(style, args[0]);
    return style;
  });
  const sample = document.createElementNS("http://www.w3.org/1999/xhtml", "p").style;
  for (const owner of new Set([Object.getPrototypeOf(sample), CSSStyleDeclaration.prototype])) adjust(owner, "fontSize", readSize);
  wrap(CSSStyleDeclaration.prototype, "getPropertyValue", (style, args, original) =>
    args[0] === "font-size" ? readSize(original(...args), style) : original(...args),
  );
}
