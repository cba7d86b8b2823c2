// What iOS looks at in a focused field.
import { max, min, styleOf } from "../base/natives.js";
import { activeElement, attributeOf, boxOfRect, isTransparent, layoutBox, rangeRect, shadowOf } from "../base/tree.js";

const TEXT_TYPES = ["text", "password", "search", "email", "url", "tel", "number"];

/** The focused element, through shadow roots. @returns {any} */
export function focusedElement() {
  let element = activeElement();
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}

/** @param {any} element */
function isControl(element) {
  return element.localName === "input" || element.localName === "textarea";
}

/** Whether iOS zooms and scrolls to an element as to a text field, with or without keys. @param {any} element */
export function takesInput(element) {
  if (!element) return false;
  if (!isControl(element)) return element.isContentEditable === true;
  return !element.disabled && (element.type === "textarea" || TEXT_TYPES.includes(element.type));
}

/** @param {any} element */
export function takesKeyboard(element) {
  return takesInput(element) && element.inputMode !== "none" && !element.readOnly;
}

/** A keyboard.Attributes. @param {any} field */
export function attributesOf(field) {
  /** @param {Element | null | undefined} element @param {string} name */
  const attribute = (element, name) => (element && attributeOf(element, name)) ?? "";
  /** @param {string} name */
  const inherited = (name) => attribute(field, name) || attribute(field.form, name);
  return {
    type: isControl(field) ? field.type : "contenteditable",
    inputMode: field.inputMode,
    enterKeyHint: field.enterKeyHint,
    pattern: attribute(field, "pattern"),
    autocapitalize: inherited("autocapitalize"),
    name: attribute(field, "name"),
    id: field.id,
    title: field.title,
    formAction: attribute(field.form, "action"),
  };
}

/** The selection's start, if it is in this editable element. @param {Element} field */
function caretRange(field) {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : null;
  range?.collapse(true);
  return range && field.contains(range.startContainer) ? range : null;
}

/** @param {any} field @returns {string} */
function textBeforeCaret(field) {
  if (isControl(field)) return field.value.slice(0, field.selectionStart ?? undefined);
  const range = caretRange(field);
  if (!range) return field.textContent;
  // Each block starts a new line.
  let block = /** @type {any} */ (range.startContainer);
  while (block !== field && (block.nodeType !== Node.ELEMENT_NODE || styleOf(block).display.startsWith("inline"))) {
    block = block.parentNode;
  }
  range.setStart(block, 0);
  return range.toString();
}

/** Enough of the text before the caret to decide on a capital, and never a password's. @param {any} field */
export function contextOf(field) {
  return field.type === "password" ? "" : textBeforeCaret(field).slice(-8);
}

/** An input does not say where its caret is, so the text before that is measured. @param {HTMLInputElement} input @returns {Box | undefined} */
function caretInLine(input) {
  const { direction, textAlign, paddingLeft, fontStyle, fontWeight, fontSize, fontFamily } = styleOf(input);
  const pen = input.value && direction === "ltr" && /start|left/.test(textAlign) && new OffscreenCanvas(1, 1).getContext("2d");
  if (!pen) return undefined;
  pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
  const { x, y } = layoutBox(input);
  const before = input.type === "password" ? "•".repeat(textBeforeCaret(input).length) : textBeforeCaret(input);
  const at = min(x.end - 1, x.start + input.clientLeft + parseFloat(paddingLeft) + pen.measureText(before).width - input.scrollLeft);
  const middle = (y.start + y.end) / 2;
  return { x: { start: at, end: at }, y: { start: middle, end: middle } };
}

/** The caret's line in the layout viewport. @param {any} field @returns {Box | undefined} */
export function caretBox(field) {
  if (field.localName === "input") return caretInLine(field);
  const range = isControl(field) ? null : caretRange(field);
  const rect = range && rangeRect(range);
  if (rect?.height) return boxOfRect(rect);
  // A caret on an empty line has no rectangle, but the line break that holds the line open has.
  const line = range?.startContainer.childNodes[range.startOffset] ?? range?.startContainer;
  if (line instanceof Element && line !== field) return layoutBox(line);

  // A textarea does not say where its caret is. Count the lines before it, at an average character's width.
  const style = styleOf(field);
  const size = parseFloat(style.fontSize);
  const lineHeight = parseFloat(style.lineHeight) || size * 1.2;
  const columns = max(1, field.clientWidth / (size / 2));
  const paragraphs = textBeforeCaret(field).split("\n");
  const lines = paragraphs.reduce((sum, text) => sum + max(1, Math.ceil(text.length / columns)), 0);
  const { x, y } = layoutBox(field);
  const end = min(y.end, y.start + field.clientTop + parseFloat(style.paddingTop) + lines * lineHeight - field.scrollTop);
  return { x: { start: x.start, end: x.start }, y: { start: end - lineHeight, end } };
}

/** Safari does not reveal a field that is tiny or transparent. @param {Element} field */
export function isUnseen(field) {
  const box = layoutBox(field);
  const area = (box.x.end - box.x.start) * (box.y.end - box.y.start);
  return area < 4 || isTransparent(field);
}
