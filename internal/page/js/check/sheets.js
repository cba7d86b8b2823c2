// Finding rules in the page's style sheets.

import { nearest } from '../dom/tree.js';

/** The kinds of rule that the check looks for. */
const ruleKinds = {
  /** @param {CSSRule} rule */
  touchOnly: (rule) =>
    rule instanceof CSSMediaRule
      ? /pointer|hover/.test(rule.media.mediaText)
      : rule instanceof CSSSupportsRule && rule.conditionText.includes('-webkit-'),
  /** @param {CSSRule} rule */
  font: (rule) => rule instanceof CSSStyleRule && setsFont(rule.style),
  /** @param {CSSRule} rule */
  padding: (rule) => rule instanceof CSSStyleRule && Boolean(rule.style.paddingBottom || rule.style.padding),
  /** @param {CSSRule} rule */
  height: (rule) => rule instanceof CSSStyleRule && /[ds]vh|keyboard-inset/.test(rule.cssText),
};

/** @param {CSSStyleDeclaration} style */
export function setsFont(style) {
  return Boolean(style.fontSize || style.font || style.all);
}

// A theme has ten thousand rules, too many to read for each field. A sheet of this many is read again only if it grows or shrinks.
const largeSheet = 200;

/** @type {WeakMap<CSSStyleSheet, {length: number, byKind: Map<string, CSSRule[]>}>} */
const readSheets = new WeakMap();

/**
 * @param {CSSStyleSheet | CSSGroupingRule | null} group
 * @returns {CSSRule[]} nested ones too. A sheet from another origin cannot be read, and gives none.
 */
function rulesIn(group) {
  try {
    return [...(group?.cssRules ?? [])].flatMap((rule) => [
      rule,
      ...rulesIn(rule instanceof CSSImportRule ? rule.styleSheet : /** @type {CSSGroupingRule} */ (rule)),
    ]);
  } catch {
    return [];
  }
}

/**
 * @param {CSSStyleSheet} sheet
 * @param {keyof typeof ruleKinds} kind
 */
function rulesOfKind(sheet, kind) {
  let length;
  try {
    length = sheet.cssRules.length;
  } catch {
    return [];
  }
  let read = readSheets.get(sheet);
  if (read?.length !== length || length < largeSheet) readSheets.set(sheet, (read = { length, byKind: new Map() }));
  const rules = read.byKind.get(kind) ?? rulesIn(sheet).filter(ruleKinds[kind]);
  read.byKind.set(kind, rules);
  return rules;
}

/**
 * The rules of a kind in all the sheets that can apply to the element.
 * @param {Element} element
 * @param {keyof typeof ruleKinds} kind
 */
export function styleRulesAround(element, kind) {
  const roots = new Set([document]);
  nearest(element, (box) => !roots.add(/** @type {Document} */ (box.getRootNode())));
  return [...roots]
    .flatMap((root) => [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])])
    .flatMap((sheet) => rulesOfKind(sheet, kind));
}

/**
 * The declarations that match an element now, in the order of the sheets and with its own last.
 * @param {Element} element
 * @param {CSSRule[]} rules
 */
export function declarationsFor(element, rules) {
  /** @param {CSSRule} rule */
  const applies = (rule) => {
    if (!(rule instanceof CSSStyleRule)) return false;
    if (rule.parentRule instanceof CSSMediaRule && !matchMedia(rule.parentRule.media.mediaText).matches) return false;
    try {
      return element.matches(rule.selectorText);
    } catch {
      return false;
    }
  };
  return [.../** @type {CSSStyleRule[]} */ (rules.filter(applies)), /** @type {HTMLElement} */ (element)].map(({ style }) => style);
}
