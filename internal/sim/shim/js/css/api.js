// Rewrites the CSS that scripts hand to the browser, and gives it back to them as they wrote it.
import { adjust, isTop, native, wrap, wrapSetter } from "../base/natives.js";
import { actualSize, view } from "../view/state.js";
import { restoreOnReading, styleAttributeOf } from "./sheets.js";
import { restore, rewrite, rewriteMedia, rewriteSupports, scaleMedia } from "./text.js";

/** @param {unknown} value @returns {unknown} */
function rewriteAny(value) {
  if (typeof value === "string") return rewrite(value);
  if (Array.isArray(value)) return value.map(rewriteAny);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, rewriteAny(inner)]));
}

/** @param {object} owner @param {string} name @param {number} index */
function rewriteArgument(owner, name, index) {
  wrap(owner, name, (_self, args, original) => original(...args.map((arg, i) => (i === index ? rewriteAny(arg) : arg))));
}

for (const name of ["insertRule", "replace", "replaceSync"]) rewriteArgument(CSSStyleSheet.prototype, name, 0);
for (const owner of [CSSGroupingRule.prototype, CSSStyleRule.prototype]) {
  if (Object.hasOwn(owner, "insertRule")) rewriteArgument(owner, "insertRule", 0);
}
rewriteArgument(CSSStyleSheet.prototype, "addRule", 1);
rewriteArgument(CSSKeyframesRule.prototype, "appendRule", 0);
rewriteArgument(Element.prototype, "animate", 0);

// An element's own style is rewritten once it has changed. Nothing tells of a change to a rule's.
wrap(CSSStyleDeclaration.prototype, "setProperty", (style, args, original) =>
  style.parentRule && args.length > 1 ? original(args[0], rewriteAny(args[1]), ...args.slice(2)) : original(...args),
);
wrapSetter(CSSStyleDeclaration.prototype, "cssText", (style, text, original) => original(style.parentRule ? rewriteAny(text) : text));

for (const owner of [CSSStyleDeclaration.prototype, CSSRule.prototype]) adjust(owner, "cssText", restore);
for (const name of ["innerHTML", "outerHTML"]) adjust(Element.prototype, name, restore);
wrap(CSSStyleDeclaration.prototype, "getPropertyValue", (_self, args, original) => restore(original(...args)));
wrap(Element.prototype, "getAttribute", (element, args, original) => (args[0] === "style" ? styleAttributeOf(element) : original(...args)));

// A rule that came as text is not searched for its properties, so these are restored in any case.
const sample = document.createElementNS("http://www.w3.org/1999/xhtml", "p").style;
for (const name of ["height", "min-height", "max-height", "top", "bottom", "padding", "padding-top", "padding-bottom"]) restoreOnReading(sample, name);

wrap(CSS, "supports", (_self, args, original) => {
  const condition = `(${args.slice(0, 2).join(": ")})`;
  const rewritten = rewriteSupports(condition);
  return rewritten === condition ? original(...args) : original(rewritten);
});

const matchInView = native(window, "matchMedia");
const matchesInView = native(MediaQueryList.prototype, "matches");
wrap(window, "matchMedia", (_self, args, original) => (args.length ? original(rewriteMedia(String(args[0]))) : original()));
for (const owner of [MediaQueryList.prototype, MediaQueryListEvent.prototype]) {
  const queryOf = native(owner, "media");
  adjust(owner, "media", restore);
  if (!isTop) continue;
  adjust(owner, "matches", (matches, list) => {
    const times = actualSize().width / view.layoutWidth;
    return times === 1 || times === 0 ? matches : matchesInView(matchInView(window, scaleMedia(queryOf(list), times)));
  });
}
