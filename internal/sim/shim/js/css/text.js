// Rewrites CSS so that WebKitGTK gives it the meaning that it has on iOS. The simulator sets the custom properties
// that stand in for units and insets. It also runs this module by itself, so nothing here may need a document.
import { LACKING, mayHoldRemoved, withoutRemoved, withoutUnsupported } from "./lacking.js";

const OURS = "--ios-safari-";

/** The custom property that stands in for -webkit-text-size-adjust. */
export const SIZE_ADJUST = `${OURS}-webkit-text-size-adjust`;

/** The units that differ from those of WebKit's view when that is as wide as the layout. */
const TALL_UNITS = "[sl]?v(?:h|b|min|max)";
const ALL_UNITS = "[sld]?v(?:h|b|min|max|w|i)";

/** An iPhone's values of the media features that WebKitGTK does not know, or answers for a monitor. @type {Record<string, string[]>} */
const MEDIA = {
  "display-mode": [phone.standalone ? "standalone" : "browser"],
  "color-gamut": ["srgb", "p3"],
  "dynamic-range": ["standard", "high"],
};
const MEDIA_NAMES = Object.keys(MEDIA).join("|");
const MEDIA_FEATURE = new RegExp(String.raw`\(\s*(${MEDIA_NAMES})\s*(?::\s*([\w-]+)\s*)?\)`, "gi");

const IOS_PROPERTIES = /(\(\s*)(?=-webkit-(?:touch-callout|overflow-scrolling|text-size-adjust)\s*:|font\s*:\s*-apple-system-)/gi;

/** What holds no length: escapes, strings, addresses, comments, and what is rewritten already. */
const INERT = String.raw`\\[\da-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|url\([^)"']*\)|/\*[^]*?\*/|var\(${OURS}\w+, 1\w+\)`;

/** @param {string} units */
function patterns(units) {
  return {
    suspect: new RegExp(
      String.raw`\d${units}\b|safe-area-inset|${MEDIA_NAMES}|@supports|-webkit-(?:touch-c|overflow-s|text-size)|-apple-system-`,
      "i",
    ),
    token: new RegExp(
      String.raw`${INERT}|(@(?:media|supports|container|import)\b[^{;]*)|(env\(\s*)(?=safe-area-inset-)|(^|[\s,(:*/])([+-]?\d*\.?\d+)(${units})(?![\w-])` +
        String.raw`|(?<![\w-])(-webkit-text-size-adjust)(?=\s*:)`,
      "gi",
    ),
  };
}

let { suspect, token } = patterns(TALL_UNITS);

/** From now on every viewport unit is rewritten. */
export function rewriteAllUnits() {
  ({ suspect, token } = patterns(ALL_UNITS));
}

/** A quick test, which may say yes in vain. @param {string} css */
export function mayNeedRewriting(css) {
  return suspect.test(css) || mayHoldRemoved(css);
}

/** A custom property is always supported. @param {string} condition */
export function rewriteSupports(condition) {
  return withoutUnsupported(condition).replace(IOS_PROPERTIES, `$1${OURS}`);
}

/** What WebKit does not know yields to what it does. @param {string} query */
export function rewriteMedia(query) {
  return restore(query).replace(MEDIA_FEATURE, (feature, name, value) => {
    const holds = !value || MEDIA[name.toLowerCase()].includes(value.toLowerCase());
    return `(${feature} ${holds ? "or (width >= 0px)" : "and (width < 0px)"})`;
  });
}

/** A media query that asks of a view so many times as large what the given one asks of the layout. @param {string} query @param {number} times */
export function scaleMedia(query, times) {
  if (times === 1) return query;
  return query.replace(/\([^()]*\)/g, (feature) =>
    /width|height/i.test(feature) && !/device-/i.test(feature) ? feature.replace(/\d*\.?\d+(?=[a-z])/gi, (n) => String(+(+n * times).toFixed(4))) : feature,
  );
}

/** A value, a declaration, a rule or a whole sheet. @param {string} css */
export function rewrite(css) {
  if (!mayNeedRewriting(css)) return css;
  return withoutRemoved(css).replace(token, (whole, prelude, inset, before, number, unit, sizeAdjust) => {
    if (sizeAdjust) return SIZE_ADJUST;
    if (prelude) return /^@(supports|import)/i.test(prelude) ? rewriteSupports(rewriteMedia(prelude)) : rewriteMedia(prelude);
    if (inset) return `var(${OURS}`;
    return unit ? `${before}calc(${number} * var(${OURS}${unit.toLowerCase()}, 1${unit}))` : whole;
  });
}

const REWRITTEN = new RegExp(
  String.raw`calc\((\S+) \* var\(${OURS}\w+, 1(\w+)\)\)|(var\(${OURS})(?=safe-)|${OURS}|${LACKING}|` +
    String.raw`\((\(\s*(?:${MEDIA_NAMES})[^()]*\)) \w+ \(width \S+ 0px\)\)`,
  "g",
);

/** The CSS as the page wrote it. @template T @param {T} css @returns {T} */
export function restore(css) {
  if (typeof css !== "string" || !(css.includes("-ios-safari-") || css.includes("0px))"))) return css;
  return /** @type {T} */ (css.replace(REWRITTEN, (_, number, unit, inset, mode) => (unit ? number + unit : inset ? "env(" : (mode ?? ""))));
}
