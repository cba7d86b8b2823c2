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

/** @param {any} element */
export function takesKeyboard(element) {
  if (!element || element.inputMode === "none") return false;
  if (!isControl(element)) return element.isContentEditable === true;
  return !element.readOnly && !element.disabled && (element.type === "textarea" || TEXT_TYPES.includes(element.type));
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

/** The caret's line in the layout viewport. @param {any} field @returns {Box | undefined} */
export function caretBox(field) {
  if (field.localName === "input") return undefined;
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
