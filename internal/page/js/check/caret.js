// Where the caret is, and what hides it.

import { isFrameElement } from '../dom/frames.js';
import { band, centerOf, hitTest, intersection, rectOf } from '../dom/geometry.js';
import { actsOn } from '../dom/reach.js';
import { isWithin, nearest, parentOf } from '../dom/tree.js';
import { isFadedOut, opacityOf } from '../dom/visibility.js';
import { forceStyles } from '../screen/marker.js';
import { staysPut } from './pinning.js';
/** @import { Rect } from '../dom/geometry.js' */

/**
 * The line that holds the caret, as wide as the field.
 * @param {Element} field
 * @returns {Rect}
 */
export function caretLine(field) {
  const box = rectOf(field);
  if (field instanceof HTMLInputElement || isFrameElement(field)) return box;
  const style = getComputedStyle(field);
  const height = Math.min(parseFloat(style.lineHeight) || parseFloat(style.fontSize) * 1.2, box.height);
  const firstLine = box.y + field.clientTop + parseFloat(style.paddingTop);
  if (field instanceof HTMLTextAreaElement) {
    const y = firstLine + heightBeforeCaret(field, style) - field.scrollTop;
    // The field scrolls itself to keep the caret in its box.
    return { ...box, y: Math.max(box.y, Math.min(y, box.y + box.height - height)), height };
  }
  const selection = getSelection();
  const node = selection?.focusNode;
  if (!selection || !node || !field.contains(node)) return { ...box, y: firstLine, height };
  const caret = new Range();
  caret.setStart(node, selection.focusOffset);
  // A caret on an empty line has no rectangle of its own.
  const line = caret.getClientRects()[0] ?? (node instanceof Element && node !== field ? rectOf(node) : null);
  return { ...box, y: line?.y ?? firstLine, height: Math.min(line?.height || height, 2 * height) };
}

/**
 * The height of the lines above a textarea's caret. No API gives it, so a copy of the text is laid out.
 * @param {HTMLTextAreaElement} field
 * @param {CSSStyleDeclaration} style
 */
function heightBeforeCaret(field, style) {
  if (!field.selectionEnd) return 0;
  const copy = document.createElement('div');
  const width = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  forceStyles(copy, { all: 'initial', position: 'fixed', visibility: 'hidden', width: width + 'px' });
  for (const name of ['font-family', 'font-size', 'font-weight', 'line-height', 'letter-spacing', 'white-space', 'overflow-wrap']) {
    forceStyles(copy, { [name]: style.getPropertyValue(name) });
  }
  copy.textContent = '.';
  document.documentElement.append(copy);
  const oneLine = copy.offsetHeight;
  copy.textContent = field.value.slice(0, field.selectionEnd) + '\u200b';
  const height = copy.offsetHeight - oneLine;
  copy.remove();
  return height;
}

/**
 * The field together with what is drawn around it: a border, icons, chips, a hint.
 * @param {Element} field
 */
export function drawnFrame(field) {
  const own = rectOf(field);
  let frame = own;
  for (let box = parentOf(field); box && box !== document.body; box = parentOf(box)) {
    const outer = rectOf(box);
    if (outer.height > own.height + 64) break;
    if (outer.height >= own.height) frame = outer;
  }
  return frame;
}

/**
 * The opaque pinned element that lies over the whole of the caret's line. A floating label or an icon covers a part.
 * @param {Element} field
 * @param {Rect} caret
 */
export function coverOver(field, caret) {
  const shown = intersection(caret, band());
  if (!shown) return null;
  const covers = [0.1, 0.5, 0.9].map((across) => {
    const hit = hitTest(shown.x + shown.width * across, centerOf(shown).y);
    if (!hit || actsOn(hit, field)) return null;
    const painted = nearest(hit, (box) => isWithin(field, box) || opacityOf(getComputedStyle(box).backgroundColor) > 0.8);
    if (!painted || isWithin(field, painted) || isFadedOut(painted) || !staysPut(painted)) return null;
    const layer = nearest(painted, (box) => isWithin(field, box) || getComputedStyle(box).position !== 'static');
    return layer && !isWithin(field, layer) ? layer : painted;
  });
  return covers.every(Boolean) ? covers[1] : null;
}
