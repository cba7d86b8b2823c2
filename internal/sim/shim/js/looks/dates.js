// The size of a date field: see adjustInputElementButtonStyle in WebCore/rendering/ios/RenderThemeIOS.mm.
import { ceil, styleOf } from "../base/natives.js";
import { isSafariSince } from "../view/state.js";
import { afterChanges, computed, measure, override } from "./overrides.js";

/** The widest text of each type. WebKitGTK shows seconds, which iOS does not. @type {Record<string, string>} */
const WIDEST = {
  date: "May 28, 2000",
  time: "10:00:00 AM",
  month: "September 2000",
  week: "Week 48, 2000",
  "datetime-local": "10/28/2000, 10:00:00 AM",
};

export const DATE_FIELDS = `input:is(${Object.keys(WIDEST).map((type) => `[type=${type} i]`)})`;

/** @type {Map<HTMLInputElement, Animation | undefined>} */
const fields = new Map();

/** @param {HTMLInputElement} field @returns {Keyframe | undefined} */
function styleOnIOS(field) {
  const style = styleOf(field);
  // An empty field holds one space, and only the native look keeps that from collapsing.
  if (style.appearance === "none") return { whiteSpace: "nowrap" };
  const width = computed(field, "width");
  if (/^[\d.]+px$/.test(width) && parseFloat(width) > 0) return undefined;
  // Safari 26 is reported to keep a percentage, and so to overflow by the padding: github.com/actualbudget/actual/pull/6145.
  if (width !== "auto" && isSafariSince(26, 0)) return { boxSizing: "content-box" };
  return { boxSizing: "content-box", width: `${ceil(measure(WIDEST[field.type], style).width)}px` };
}

afterChanges((roots) => {
  for (const root of roots) {
    for (const field of /** @type {any} */ (root).querySelectorAll?.(DATE_FIELDS) ?? []) fields.set(field, fields.get(field));
  }
  for (const [field, animation] of fields) {
    animation?.cancel();
    if (!field.isConnected || !WIDEST[field.type]) fields.delete(field);
  }
  const styles = [...fields.keys()].map((field) => ({ field, style: styleOnIOS(field) }));
  for (const { field, style } of styles) fields.set(field, style && override(field, style));
});
