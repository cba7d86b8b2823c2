// The phone's screen: patches at one pixel a point while it moves, and over them a sharp picture once it rests.

import { part } from '../shared/dom.js';
import { place, touchMark } from '../shared/journal.js';
import { send } from './link.js';
/** @import { Touch } from '../shared/journal.js' */

const sharpKind = 2;
const headBytes = 9;
/** A patch that is no wider is a caret, which shows through a hole in the sharp picture. */
const caretPoints = 4;

const patches = /** @type {HTMLCanvasElement} */ (part('patches'));
const sharp = /** @type {HTMLCanvasElement} */ (part('sharp'));
const patchPen = /** @type {CanvasRenderingContext2D} */ (patches.getContext('2d', { alpha: false }));
const sharpPen = /** @type {CanvasRenderingContext2D} */ (sharp.getContext('2d'));

/** Pictures are decoded side by side, and drawn in their order. */
let drawn = Promise.resolve();

/** @param {ArrayBuffer} message */
export function showPicture(message) {
  const head = new DataView(message);
  const [width, height, x, y] = [1, 3, 5, 7].map((at) => head.getUint16(at));
  const decoded = createImageBitmap(new Blob([message.slice(headBytes)]));
  const isSharp = head.getUint8(0) === sharpKind;
  drawn = drawn.then(() => decoded).then((picture) => {
    if (isSharp) drawSharp(picture);
    else drawPatch(picture, x, y, width, height);
    picture.close();
  }).catch(reportError).finally(() => {
    // A tab that is hidden gets no frames, and so asks for no more pictures.
    if (!isSharp) requestAnimationFrame(() => send({ do: 'seen' }));
  });
}

/** @param {ImageBitmap} picture @param {number} x @param {number} y @param {number} width @param {number} height */
function drawPatch(picture, x, y, width, height) {
  if (patches.width !== width || patches.height !== height) {
    Object.assign(patches, { width, height });
    document.body.style.setProperty('--shape', String(width / height));
    document.body.classList.toggle('wide', width > height);
  }
  patchPen.drawImage(picture, x, y);
  const scale = sharp.width / width;
  if (picture.width > caretPoints) sharp.hidden = true;
  else sharpPen.clearRect(x * scale, y * scale, picture.width * scale, picture.height * scale);
}

/**
 * A browser scales a canvas roughly, so this one gets the display's own pixels.
 * @param {ImageBitmap} picture
 */
function drawSharp(picture) {
  const scale = Math.min(1, (patches.clientWidth * devicePixelRatio) / picture.width);
  Object.assign(sharp, { width: Math.round(picture.width * scale), height: Math.round(picture.height * scale), hidden: false });
  sharpPen.imageSmoothingQuality = 'high';
  sharpPen.drawImage(picture, 0, 0, sharp.width, sharp.height);
}

/** @param {Touch} touch */
export function markTouch({ from, to, ms }) {
  const fadeMs = 450;
  const mark = part('screen').appendChild(touchMark(from));
  const way = [
    { ...place(from), opacity: 1 },
    { ...place(to), opacity: 1, scale: 1, offset: ms / (ms + fadeMs) },
    { ...place(to), opacity: 0, scale: 1.5 },
  ];
  mark.animate(way, { duration: ms + fadeMs, fill: 'forwards' });
  setTimeout(() => mark.remove(), ms + fadeMs);
}

/**
 * Covers the live screen with a picture, or with none shows it again.
 * @param {string} [png] In base64.
 */
export function showStill(png) {
  const still = /** @type {HTMLImageElement} */ (part('still'));
  if (png) still.src = `data:image/png;base64,${png}`;
  still.hidden = part('frozen').hidden = !png;
  part('hint').hidden = !!png;
}

export function isStill() {
  return !part('still').hidden;
}

export function isLandscape() {
  return patches.width > patches.height;
}
