// Elements that an iPhone draws or plays in its own way.

import { rectOf } from '../../dom/geometry.js';
import { isInHiddenBox } from '../../dom/sight.js';
import { nearest, parentOf } from '../../dom/tree.js';
import { isDisplayed, isRendered } from '../../dom/visibility.js';
import { faultOf } from './fault.js';

/**
 * @param {Element} element
 * @param {string} property
 */
function isAutomatic(element, property) {
  return `${element.computedStyleMap?.().get(property)}` === 'auto';
}

/** @param {Element[]} elements */
export function collapsedPictures(elements) {
  return elements.flatMap((svg) => {
    if (!(svg instanceof SVGSVGElement) || svg.ownerSVGElement || svg.hasAttribute('width') || !svg.hasAttribute('viewBox'))
      return [];
    const { width, height } = rectOf(svg);
    const holder = parentOf(svg);
    if (width >= 1 || height < 4 || !isAutomatic(svg, 'width') || !isDisplayed(svg) || isInHiddenBox(svg) || !holder) return [];
    const shapes = [...svg.querySelectorAll('path, rect, circle, ellipse, line, polyline, polygon, use, text, image')];
    // A box that has been given no room takes it from its picture in every browser.
    const shrinksToFit = rectOf(holder).width >= 1 ? true : isAutomatic(holder, 'width') && isRendered(parentOf(holder) ?? holder);
    if (!shrinksToFit || shapes.every((shape) => shape.closest('defs, symbol, clipPath, mask'))) return [];
    const drawing = svg.viewBox.baseVal;
    return [faultOf(svg, [], { by: (height * drawing.width) / (drawing.height || drawing.width || 1) })];
  });
}

/**
 * Videos that start by themselves and do not ask to stay in the page. One with sound starts nowhere.
 * @param {Element[]} elements
 */
export function bareVideos(elements) {
  const videos = elements.filter(
    (video) => video.matches('video[autoplay]:not([playsinline], [webkit-playsinline])') && isRendered(video),
  );
  return videos
    .filter((video) => /** @type {HTMLVideoElement} */ (video).muted || !video.matches('[controls]'))
    .map((video) => faultOf(video, [], {}));
}

/** @param {Element[]} elements */
export function flatDateFields(elements) {
  const dates = 'input:is([type=date], [type=time], [type=datetime-local], [type=month])';
  /** @param {Element} field */
  const hasNoLine = (field) => {
    const { paddingTop, paddingBottom, fontSize } = getComputedStyle(field);
    const room = field.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
    return room < parseFloat(fontSize) / 2 && isAutomatic(field, 'height');
  };
  const empty = elements.filter(
    (field) => field.matches(dates) && isDisplayed(field) && !(/** @type {HTMLInputElement} */ (field).value),
  );
  return empty.filter(hasNoLine).map((field) => faultOf(field, [], {}));
}

/**
 * Selects that hide an option which can still be chosen. One with no value is a prompt.
 * @param {Element[]} elements
 */
export function hiddenOptions(elements) {
  /** @param {HTMLOptionElement} option */
  const isHidden = (option) => option.value && !option.disabled && !option.selected && getComputedStyle(option).display === 'none';
  return elements.flatMap((select) => {
    const options = select instanceof HTMLSelectElement && isRendered(select) ? [...select.options].filter(isHidden) : [];
    return options.length ? [faultOf(select, [], { by: options.length })] : [];
  });
}

/**
 * What shows a date that could not be read.
 * @param {Element[]} elements
 */
export function brokenDates(elements) {
  /** @param {Node} node */
  const isBroken = (node) => node instanceof Text && node.data.length < 80 && /Invalid Date|\bNaN\b/i.test(node.data);
  const shown = elements.filter((box) => [...box.childNodes].some(isBroken) && isRendered(box) && !box.closest('code, pre'));
  return shown.slice(0, 1).map((box) => faultOf(box, [], {}));
}

/**
 * Pictures that are to cover the screen and stay still, each with how many times too large iOS paints it. iOS fits such
 * a picture to the whole document: see fixedBackgroundsPaintRelativeToDocument in WebKit's BackgroundPainter.cpp.
 * @param {Element[]} elements
 */
export function fixedBackgrounds(elements) {
  const times = document.documentElement.scrollHeight / innerHeight;
  if (times < 2) return [];
  /** @param {Element} box */
  const isFixed = (box) => {
    const style = getComputedStyle(box);
    if (!style.backgroundAttachment.includes('fixed') || !style.backgroundSize.includes('cover')) return false;
    // A drawing stays sharp at any size, and a transformed box has no fixed background in any browser.
    const isPhoto = /url\((?!"data:image\/svg)(?![^)]*\.svg)/.test(style.backgroundImage);
    return isPhoto && isRendered(box) && !nearest(box, (outer) => getComputedStyle(outer).transform !== 'none');
  };
  return elements.filter(isFixed).map((box) => faultOf(box, [], { by: times }));
}

/**
 * PDFs that are shown inside the page, with no link that opens them by themselves.
 * @param {Element[]} elements
 */
export function embeddedDocuments(elements) {
  /** @param {Element} element */
  const addressOf = (element) => `${['src', 'data', 'href'].map((name) => Reflect.get(element, name)).find(Boolean)}`.split(/[?#]/)[0];
  /** @param {Element} box */
  const isPDF = (box) => box.matches('[type="application/pdf" i]') || /\.pdf$/i.test(addressOf(box));
  const shown = elements.filter((box) => box.matches('iframe, embed, object') && isPDF(box) && isRendered(box));
  // What is inside an object is drawn only by a browser that shows no PDF.
  const links = shown.length ? elements.filter((link) => link.matches('a[href]:not(object *)') && isRendered(link)).map(addressOf) : [];
  return shown.filter((box) => !links.includes(addressOf(box)) && !box.matches('object *')).map((box) => faultOf(box, [], {}));
}
