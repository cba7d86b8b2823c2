// The top page decides when the keyboard is up, from what each frame reports of its focus.
import { isTop, listen, min, round, startTimer, tell } from "../base/natives.js";
import { shifted } from "../base/tree.js";
import { firstScale, tag, zoomTo } from "../view/fitting.js";
import { aligned, clamp, revealing } from "../view/model.js";
import { AXES, change, contentSpan, fittingScale, layoutStart, showFrom, view, visibleLength, visibleStart, whenSized } from "../view/state.js";
import { outsideClick } from "./interaction.js";

// Focus that passes from one field to another, perhaps in another frame, has this long to arrive.
const HANDOVER_MS = 20;
// Safari zooms until a field's text is this many points high, and keeps the caret this many inside the edges.
const READABLE_FONT = 16;
const CARET_MARGIN = 8;

/** The field that has the keyboard or is about to, with its box in the document. @type {{id: number, box?: Box, fontSize?: number} | null} */
let served = null;

export function isServing() {
  return served !== null;
}

function lowerKeyboard() {
  served = null;
  if (!view.typing) return;
  tell({ kind: "hide" });
  change({ typing: false });
}

/** The document is then a whole number of points wide. @param {number} fontSize */
function scaleFor(fontSize) {
  const { scalable, maximum } = tag();
  if (!scalable || !(fontSize > 0)) return view.scale;
  const [least, { start, end }] = [min(firstScale(), fittingScale()), contentSpan("x")];
  const scale = clamp(READABLE_FONT / fontSize, least, maximum);
  return scale === least ? least : round((end - start) * scale) / (end - start);
}

/** @param {NonNullable<typeof served>} field @param {Box | undefined} caret */
function reveal(field, caret) {
  const { box, fontSize = 0 } = field;
  if (!box || field !== served) return;
  const corner = () => {
    const [x, y] = AXES.map((axis) => revealing(visibleStart(axis), visibleLength(axis), box[axis], caret?.[axis], CARET_MARGIN / view.scale));
    return { x, y };
  };
  zoomTo(scaleFor(fontSize), corner);
  // Zooming in on a page that was shrunk to fit resizes WebKit's view, which can scroll further afterwards.
  whenSized(() => field === served && change({}, corner));
}

/** After an edit WebKit scrolls as little as shows the caret. @param {Span} caret */
function followCaret(caret) {
  const [start, length] = [visibleStart("y"), visibleLength("y")];
  if (caret.start < start || caret.end > start + length) showFrom({ y: aligned(start, length, caret, "nearest") });
}

/** @param {FocusReport} report */
export function serve({ kind, id, gesture, fixed, box, unseen, fontSize, field, before, caret }) {
  if (kind === "focus") {
    if (gesture || served || view.typing) served = { id, fontSize, box: box && shifted(box, layoutStart()) };
  } else if (id !== served?.id) {
    // A field that got no keyboard, or has since passed it on.
  } else if (kind === "blur") {
    served = null;
    startTimer(() => outsideClick(() => served || lowerKeyboard()), HANDOVER_MS);
  } else if (kind === "edit") {
    // WebKit scrolls for something that is fixed to the page only when that is zoomed.
    if (caret && view.typing && (!fixed || view.scale > fittingScale())) followCaret(shifted(caret, layoutStart()).y);
  } else {
    const [target, caretInDocument] = [served, caret && shifted(caret, layoutStart())];
    tell({ kind: "show", field, before });
    change({ typing: true, collapsed: false });
    if (!unseen) whenSized(() => reveal(target, caretInDocument));
  }
}

if (isTop) listen("pagehide", lowerKeyboard);
