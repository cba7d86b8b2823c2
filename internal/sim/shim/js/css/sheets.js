// Rewrites the style sheets and style attributes of the document, through the CSSOM, as they come.
import { followers } from "../base/changes.js";
import { addListener, adjust, isTop, listen, native, tell } from "../base/natives.js";
import { attributeOf, elementsIn, matches, shadowOf } from "../base/tree.js";
import { room, view, viewFollowers, viewSize } from "../view/state.js";
import { mayHoldRemovedValue, removedAtRules, removedProperties } from "./lacking.js";
import { mayNeedRewriting, restore, rewrite, rewriteAllUnits, rewriteMedia, rewriteSupports, scaleMedia } from "./text.js";

const ruleText = native(CSSRule.prototype, "cssText");
const styleText = native(CSSStyleDeclaration.prototype, "cssText");
const valueOf = native(CSSStyleDeclaration.prototype, "getPropertyValue");
const setValue = native(CSSStyleDeclaration.prototype, "setProperty");
const sheetsOfDocument = native(Document.prototype, "styleSheets");
const adoptedByDocument = native(Document.prototype, "adoptedStyleSheets");
const inlineStyles = new Map([HTMLElement, SVGElement].map((kind) => [kind, native(kind.prototype, "style")]));

/** A shorthand with a function in it reads as empty parts once one of its parts is set again. */
const LOST_SHORTHAND = /(?:top|right|bottom|left|start|end): [;!]/;

let seen = new WeakSet();
/** How many times as wide as the layout WebKit's view is, which media queries must not see. */
let widening = 1;
/** @type {WeakMap<MediaList, string>} */
const unscaledMedia = new WeakMap();
/** Sheets that may hold an inset which the CSSOM does not show. @type {Set<CSSStyleSheet>} */
const lossy = new Set();
/** Sheets in which a value that this Safari lacks may have replaced its fallback. @type {WeakSet<CSSStyleSheet>} */
const misread = new WeakSet();
/** @type {WeakMap<Element, {written: string, rewritten: string}>} */
const styleAttributes = new WeakMap();
/** @type {Set<string>} */
const restoredProperties = new Set();

/** Makes style.name read what the page set. There are too many properties to do this for all. @param {CSSStyleDeclaration} style @param {string} name */
export function restoreOnReading(style, name) {
  if (restoredProperties.has(name)) return;
  restoredProperties.add(name);
  for (const spelling of new Set([name, name.replace(/-(\w)/g, (_, letter) => letter.toUpperCase())])) {
    for (const owner of new Set([Object.getPrototypeOf(style), CSSStyleDeclaration.prototype])) adjust(owner, spelling, restore);
  }
}

/** @param {CSSStyleDeclaration} style */
function rewriteStyle(style) {
  const text = styleText(style);
  if (!mayNeedRewriting(text)) return;
  // The shorthand animation sets some of them too, but only to what they are anyway.
  for (const name of removedProperties) if (text.includes(`${name}:`)) style.removeProperty(name);
  // A shorthand with a function in it can be read only whole.
  const shorthands = [...text.matchAll(/([\w-]+): [^;]*(?:env|var)\(/g)].map(([, name]) => name);
  for (const name of [...style, ...shorthands]) {
    const value = valueOf(style, name);
    const rewritten = rewrite(value);
    if (rewritten !== value) setValue(style, name, rewritten, style.getPropertyPriority(name));
    if (restore(rewritten) !== rewritten) restoreOnReading(style, name);
  }
}

/** @param {MediaList} media */
function rewriteMediaList(media) {
  const written = unscaledMedia.get(media) ?? media.mediaText;
  const rewritten = scaleMedia(rewriteMedia(written), widening);
  if (widening !== 1) unscaledMedia.set(media, written);
  if (rewritten !== media.mediaText) media.mediaText = rewritten;
}

/** @param {any} parent a sheet, or a rule that holds rules @param {CSSStyleSheet} sheet @param {boolean} everyMediaRule */
function rewriteRules(parent, sheet, everyMediaRule) {
  const rules = parent.cssRules;
  for (let i = 0; i < rules.length; i++) {
    const rule = rules[i];
    const text = ruleText(rule);
    if (LOST_SHORTHAND.test(text)) lossy.add(sheet);
    if (!mayNeedRewriting(text) && !(everyMediaRule && text.includes("@media"))) continue;
    if (removedAtRules.some((name) => text.startsWith(`@${name} `))) {
      parent.deleteRule(i--);
      continue;
    }
    if (rule.style && mayHoldRemovedValue(text)) misread.add(sheet);
    if (rule instanceof CSSSupportsRule && rewriteSupports(rule.conditionText) !== rule.conditionText) {
      // A condition cannot be set, but insertRule rewrites it.
      parent.deleteRule(i);
      parent.insertRule(text, i);
      continue;
    }
    if (rule.media) rewriteMediaList(rule.media);
    if (rule.style) rewriteStyle(rule.style);
    if (rule.cssRules) rewriteRules(rule, sheet, everyMediaRule);
  }
}

/** Only the simulator can read a sheet from another origin, or the text of a linked one. @param {CSSStyleSheet} sheet */
function rewriteByText({ href, ownerNode }) {
  if (href) return tell({ kind: "sheet", address: href });
  const text = ownerNode?.textContent ?? "";
  const isLost = text.includes("safe-area-inset") || mayHoldRemovedValue(text);
  if (ownerNode && isLost && rewrite(text) !== text) ownerNode.textContent = rewrite(text);
}

/** An inset of 0 needs no rewriting, and most pages never have another. */
function recoverLostInsets() {
  if (Object.values(room().insets).every((inset) => inset === 0)) return;
  lossy.forEach(rewriteByText);
  lossy.clear();
}

let everWidened = false;

/** @param {CSSStyleSheet | null | undefined} sheet */
function rewriteSheet(sheet) {
  if (!sheet) return;
  const isNew = !seen.has(sheet);
  seen.add(sheet);
  if (isNew && sheet.media) rewriteMediaList(sheet.media);
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return isNew ? rewriteByText(sheet) : undefined;
  }
  // Imports come first, and may have loaded since the last look.
  for (let i = 0; rules[i] instanceof CSSImportRule || rules[i] instanceof CSSLayerStatementRule; i++) {
    rewriteSheet(/** @type {CSSImportRule} */ (rules[i]).styleSheet);
  }
  if (isNew) rewriteRules(sheet, sheet, everWidened);
  if (isNew && lossy.has(sheet)) recoverLostInsets();
  if (isNew && misread.has(sheet)) rewriteByText(sheet);
}

/** @param {Element} element */
function rewriteElement(element) {
  if (matches(element, "link[media], style[media]")) {
    const media = /** @type {HTMLLinkElement} */ (element).sheet?.media;
    if (media) rewriteMediaList(media);
  }
  const written = attributeOf(element, "style");
  if (!mayNeedRewriting(written ?? "")) return;
  for (const [kind, styleOf] of inlineStyles) {
    if (!(element instanceof kind)) continue;
    if (mayHoldRemovedValue(styleText(styleOf(element)))) styleOf(element).cssText = rewrite(written);
    rewriteStyle(styleOf(element));
  }
  const rewritten = attributeOf(element, "style");
  if (rewritten !== written) styleAttributes.set(element, { written: restore(written), rewritten });
}

/** To the letter, since React compares a server's style attribute with its own text. @param {Element} element */
export function styleAttributeOf(element) {
  const [now, known] = [attributeOf(element, "style"), styleAttributes.get(element)];
  return known && known.rewritten === now ? known.written : restore(now);
}

/** @param {Event} event */
function onLoad({ target }) {
  if (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) rewriteSheet(target.sheet);
}

/** @param {Node} root */
function rewriteSheetsIn(root) {
  if (root instanceof ShadowRoot) addListener(root, "load", onLoad, true);
  const sheets = root instanceof ShadowRoot ? root.styleSheets : root === document ? sheetsOfDocument(document) : [];
  // This runs before each measurement that follows a change, and an index is many times as fast as the list's iterator.
  for (let i = 0; i < sheets.length; i++) if (!seen.has(sheets[i])) rewriteSheet(sheets[i]);
}

function rewriteEverythingAgain() {
  seen = new WeakSet();
  const elements = elementsIn(document);
  const shadows = elements.flatMap((element) => shadowOf(element) ?? []);
  [document, ...shadows].forEach(rewriteSheetsIn);
  [...adoptedByDocument(document), ...shadows.flatMap((root) => [...root.adoptedStyleSheets])].forEach(rewriteSheet);
  elements.forEach(rewriteElement);
}

followers.push((elements, roots) => {
  roots.forEach(rewriteSheetsIn);
  elements.forEach(rewriteElement);
});
listen("load", onLoad, document);

if (isTop) {
  viewFollowers.push(() => {
    recoverLostInsets();
    const { width } = viewSize();
    const [now, unitsAreTheViews] = [width / view.layoutWidth, Math.round(room().small.width / view.unitScale) === width];
    if (now === widening && (unitsAreTheViews || everWidened)) return;
    [widening, everWidened] = [now, true];
    rewriteAllUnits();
    rewriteEverythingAgain();
  });
}
