// The viewport tag, as WebKit reads it on iOS.
import { abs, max, min, round } from "../base/natives.js";
import { clamp } from "./model.js";

const DESKTOP_WIDTH = 980;

/**
 * @typedef {object} Tag
 * @property {number} width of the layout
 * @property {number | undefined} initial
 * @property {number} minimum
 * @property {number} maximum
 * @property {boolean} scalable
 * @property {boolean} shrinks to fit content that is wider than the layout
 */

/** A semicolon separates nothing, so it spoils a word before it but not a number. @param {string} content */
function valuesOf(content) {
  const pairs = content.toLowerCase().matchAll(/([^\s,=]+)\s*=\s*([^\s,=]*)/g);
  return new Map([...pairs].map(([, key, value]) => [key, value]));
}

/** @param {string} content */
export function coversScreen(content) {
  return valuesOf(content).get("viewport-fit") === "cover";
}

/** @param {string} content */
export function asksToResize(content) {
  return valuesOf(content).get("interactive-widget") === "resizes-content";
}

/** @param {string} content @param {Size} room between the bars @returns {Tag} */
export function readTag(content, room) {
  const values = valuesOf(content);
  /** @param {string} key @param {Map<string, number>} words */
  const number = (key, words) => words.get(values.get(key) ?? "") ?? parseFloat(values.get(key) ?? "");
  /** @param {number} value @param {number} low @param {number} high */
  const valid = (value, low, high) => (value > 0 ? clamp(value, low, high) : undefined);
  const scales = new Map([["yes", 1], ["device-width", 10], ["device-height", 10]]);
  const sizes = new Map([["device-width", room.width], ["device-height", room.height]]);

  const minimum = valid(number("minimum-scale", scales), 0.1, 10) ?? 0.25;
  const maximum = valid(number("maximum-scale", scales), minimum, 10) ?? max(minimum, 5);
  const initial = valid(number("initial-scale", scales), minimum, maximum);
  const height = valid(number("height", sizes), 10, 10000);
  const asked = valid(number("width", sizes), 10, 10000) ?? (initial ? 0 : height ? (height * room.width) / room.height : DESKTOP_WIDTH);
  return {
    width: round(min(max(asked, room.width / (initial ?? maximum)), phone.widest)),
    initial,
    minimum,
    maximum,
    shrinks: !/^(no|0)$/.test(values.get("shrink-to-fit") ?? ""),
    scalable: !values.has("user-scalable") || abs(number("user-scalable", scales)) >= 1,
  };
}
