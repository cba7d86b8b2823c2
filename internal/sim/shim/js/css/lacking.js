// Hides CSS that the chosen Safari lacks, by giving it a name that WebKit does not know. Nothing here may need a document.

export const LACKING = "-ios-safari-lacks-";

/** Matches just before each of the features' names. @param {Features[]} lists */
function patternOf(...lists) {
  /** @param {keyof Features} kind */
  const names = (kind) => lists.flatMap((list) => list[kind] ?? []);
  /** @param {keyof Features} kind */
  const any = (kind) => `(?:${names(kind).join("|") || "(?!)"})`;
  const places = [
    String.raw`(?<=^|[\s;{(])(?=${any("properties")}\s*:)`,
    String.raw`(?<=^|[\s,(:])(?=${any("functions")}\()`,
    String.raw`(?<=@)(?=${any("atRules")}\b)`,
    String.raw`(?<=selector\([^()]*:)(?=${any("selectors")}(?![\w-]))`,
    ...names("values").map((pair) => {
      const [property, keyword] = pair.split(":");
      return String.raw`(?=${keyword}(?![\w-]))(?<=(?:^|[\s;{(])${property}\s*:(?:[^;{}]*[\s,])?)`;
    }),
  ];
  return new RegExp(places.join("|"), "gi");
}

const { removed, unsupported } = $lacks;

/** The properties that no style may keep. */
export const removedProperties = removed.properties ?? [];
export const removedAtRules = removed.atRules ?? [];

const removedValues = [
  ...(removed.functions ?? []).map((name) => String.raw`\b${name}\(`),
  ...(removed.values ?? []).map((pair) => pair.replace(":", ":[^;]*")),
];
const valueSuspect = new RegExp(removedValues.join("|") || "(?!)", "i");
const suspect = new RegExp([...removedValues, ...removedProperties, ...removedAtRules].join("|") || "(?!)", "i");

// Most pages need neither.
/** @type {{text?: RegExp, condition?: RegExp}} */
const patterns = {};

/** A quick test, which may say yes in vain. @param {string} css */
export function mayHoldRemoved(css) {
  return suspect.test(css);
}

/** A declaration with such a value has replaced its fallback as it was parsed, so only its text can be mended. @param {string} css */
export function mayHoldRemovedValue(css) {
  return valueSuspect.test(css);
}

/** @param {string} css */
export function withoutRemoved(css) {
  if (!mayHoldRemoved(css)) return css;
  patterns.text ??= patternOf(removed);
  // Strings, addresses and comments are the odd parts.
  const parts = css.split(/("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|url\([^)"']*\)|\/\*[^]*?\*\/)/);
  return parts.map((part, i) => (i % 2 ? part : part.replace(/** @type {RegExp} */ (patterns.text), LACKING))).join("");
}

/** @param {string} condition of @supports */
export function withoutUnsupported(condition) {
  patterns.condition ??= patternOf(removed, unsupported);
  return condition.replace(patterns.condition, LACKING);
}
