// iOS's arithmetic along one axis, in the document's pixels.
import { ceil, max, min, round } from "../base/natives.js";

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return max(low, min(value, high));
}

/**
 * Where the two viewports go when the visible one is asked to start at `at`. The layout viewport moves only when pushed.
 * @param {number} at @param {number} visible its length @param {Span} layout @param {Span} content
 */
export function place(at, visible, layout, content) {
  const length = layout.end - layout.start;
  at = clamp(round(at), content.start, content.end - visible);
  const start = clamp(clamp(layout.start, ceil(at + visible - length - 1e-6), at), content.start, content.end - length);
  return { start, pan: max(0, at - start) };
}

/**
 * Where the visible part starts once Safari has revealed a field: centred if it fits, and with the caret in view.
 * @param {number} at where it starts now @param {number} visible its length
 * @param {Span} field @param {Span | undefined} caret @param {number} margin around the caret
 */
export function revealing(at, visible, field, caret, margin) {
  const length = field.end - field.start;
  const start = length < visible ? field.start - (visible - length) / 2 : clamp(at, field.start - visible / 2, field.start);
  const caretInField = caret && caret.end > field.start && caret.start < field.end;
  return caretInField ? clamp(start, caret.end + margin - visible, caret.start - margin) : start;
}

/**
 * Where the visible part starts after scrollIntoView.
 * @param {number} at where it starts now @param {number} visible its length @param {Span} box @param {string} alignment
 */
export function aligned(at, visible, box, alignment) {
  const [atStart, atEnd] = [box.start, box.end - visible];
  if (alignment === "nearest") return clamp(at, min(atStart, atEnd), max(atStart, atEnd));
  if (alignment === "if-needed" && at <= atStart && at >= atEnd) return at;
  return { start: atStart, end: atEnd }[alignment] ?? (atStart + atEnd) / 2;
}
