// WebKitGTK drops -webkit-text-size-adjust as it parses. So that is read again from the text of the styles, and kept in
// a custom property, which is inherited as it is.
import { native, styleOf, tell } from "../base/natives.js";
import { attributeOf, rootElement, selectIn } from "../base/tree.js";
import { SIZE_ADJUST, rewrite } from "../css/text.js";

const sheetsOfDocument = native(Document.prototype, "styleSheets");
const replaceText = native(CSSStyleSheet.prototype, "replaceSync");
const DECLARED = /-webkit-text-size-adjust\s*:\s*([\w.%]+)/i;
const SCALING = /-webkit-text-size-adjust\s*:\s*(?!100%)\d/i;

/** @type {WeakSet<CSSStyleSheet>} */
const recovered = new WeakSet();
/** Whether each <style> has a percentage that changes the size. @type {WeakMap<CSSStyleSheet, boolean>} */
const scales = new WeakMap();

/** @returns {CSSStyleSheet[]} */
const sheets = () => [...sheetsOfDocument(document)];
/** @returns {HTMLElement[]} */
const styledElements = () => [...selectIn(rootElement(), "[style*=text-size-adjust i]")];

/** A linked sheet is not looked into for this, as only the simulator can read its text. */
export function asksForScaling() {
  for (const sheet of sheets()) if (!scales.has(sheet)) scales.set(sheet, SCALING.test(sheet.ownerNode?.textContent ?? ""));
  return sheets().some((sheet) => scales.get(sheet)) || styledElements().some((element) => SCALING.test(attributeOf(element, "style")));
}

/** @param {any} from a sheet or a rule, parsed from the rewritten text @param {any} to the page's own */
function copyInto(to, from) {
  const value = from.style?.getPropertyValue(SIZE_ADJUST);
  if (value && from.selectorText === to.selectorText) to.style?.setProperty(SIZE_ADJUST, value);
  const rules = [...(to.cssRules ?? [])].filter((rule) => !(rule instanceof CSSImportRule));
  [...(from.cssRules ?? [])].forEach((rule, index) => rules[index] && copyInto(rules[index], rule));
}

/** The simulator calls the hook sheetsRewritten once it has done the linked sheets. */
export function recoverSizeAdjust() {
  for (const sheet of sheets().filter((one) => !recovered.has(one))) {
    recovered.add(sheet);
    const text = sheet.ownerNode?.textContent ?? "";
    if (sheet.href) tell({ kind: "sheet", address: sheet.href });
    if (!DECLARED.test(text)) continue;
    const parsed = new CSSStyleSheet();
    replaceText(parsed, rewrite(text));
    copyInto(sheet, parsed);
  }
  for (const element of styledElements()) {
    const declared = DECLARED.exec(attributeOf(element, "style"));
    if (declared && !element.style.getPropertyValue(SIZE_ADJUST)) element.style.setProperty(SIZE_ADJUST, declared[1]);
  }
}

/** By how much the page has an element's text scaled, or undefined if it leaves that to Safari. @param {Element} element */
export function askedScale(element) {
  const value = styleOf(element).getPropertyValue(SIZE_ADJUST).trim().toLowerCase();
  if (value === "none") return 1;
  return value.endsWith("%") ? parseFloat(value) / 100 : undefined;
}
