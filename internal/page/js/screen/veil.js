// Without a graphics card, painting a styled page takes several times as long as all else in its check. So a page that
// nobody is looking at is not painted. It is laid out, animated and touched as ever: WebKit only skips the painting of a
// layer whose opacity is 0 (RenderLayer::paintLayer, TextureMapperLayer::isVisible).

import { nearest } from '../dom/tree.js';
import { hook, onLeaving } from '../runtime/presence.js';

/** @type {CSSStyleSheet | undefined} */
let sheet;
let wanted = false;

/** @param {boolean} on */
function drawVeil(on) {
  if (!sheet && on) {
    sheet = new CSSStyleSheet();
    // A backdrop is in the top layer, which the root's opacity does not reach.
    sheet.replaceSync(':root, ::backdrop { opacity: 0 !important; transition-property: none !important }');
    onLeaving(() => drawVeil(false));
    hideVeil();
  }
  if (!sheet || on === isVeiled()) return;
  document.adoptedStyleSheets = [...document.adoptedStyleSheets.filter((other) => other !== sheet), ...(on ? [sheet] : [])];
}

/** A page that asks whether an element shows must get the answer that it would with no veil. */
function hideVeil() {
  /** @param {Element} box */
  const isClear = (box) => box !== document.documentElement && getComputedStyle(box).opacity === '0';
  hook(Element.prototype, 'checkVisibility', (original, element, [options]) => {
    if (!isVeiled() || !(options?.checkOpacity || options?.opacityProperty)) return original.call(element, options);
    return original.call(element, { ...options, checkOpacity: false, opacityProperty: false }) && !nearest(element, isClear);
  });
}

export function isVeiled() {
  return sheet !== undefined && document.adoptedStyleSheets.includes(sheet);
}

export function putVeilOn() {
  wanted = true;
  updateVeil();
}

/** The page then shows in the first picture that has no marker, so that it is painted once for a screenshot. */
export function liftVeilWithMarker() {
  wanted = false;
}

/** Shows the page until the next update. */
export function liftVeil() {
  drawVeil(false);
}

export function updateVeil() {
  drawVeil(wanted);
}
