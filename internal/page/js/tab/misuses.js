// Calls that an iPhone treats otherwise than this browser may. Watching them slows a page a little, so only a check does.

import { replace } from '../runtime/presence.js';
import { afterCall, mishap } from './mishaps.js';

// The smallest limit of any Safari that we know.
const leastCanvasArea = 4096 * 4096;
const mostDates = 20;

/** The texts that Date could not read. @type {Set<string>} */
export const unreadDates = new Set();

let watching = false;

export function watchMisuses() {
  if (watching) return;
  watching = true;
  watchDates();
  watchCanvases();
  watchCookies();
  afterCall(HTMLMediaElement.prototype, 'play', (video) => {
    const isBare = video instanceof HTMLVideoElement && !video.matches('[playsinline], [webkit-playsinline], [controls]');
    if (isBare && video.isConnected) mishap('playedVideo', video);
  });
}

function watchDates() {
  /** @param {unknown[]} args @param {unknown} time */
  const note = (args, time) => {
    const isText = args.length === 1 && typeof args[0] === 'string';
    if (isText && Number.isNaN(Number(time)) && unreadDates.size < mostDates) unreadDates.add(`${args[0]}`.slice(0, 60));
  };
  const original = Reflect.get(window, 'Date');
  afterCall(original, 'parse', (_, args, time) => note(args, time));
  /** @type {any} */
  const watched = new Proxy(original, {
    construct(target, args, made) {
      const date = Reflect.construct(target, args, made === watched ? target : made);
      if (made === watched) note(args, date);
      return date;
    },
  });
  replace(window, 'Date', watched);
  replace(original.prototype, 'constructor', watched);
}

function watchCanvases() {
  /** @type {WeakSet<HTMLCanvasElement>} */
  const told = new WeakSet();
  for (const name of ['drawImage', 'putImageData', 'fill', 'stroke', 'fillText', 'fillRect']) {
    afterCall(CanvasRenderingContext2D.prototype, name, ({ canvas }, args) => {
      const { width, height } = canvas;
      // A library that looks for the limit draws one pixel.
      if (width * height <= leastCanvasArea || told.has(canvas) || (name === 'fillRect' && args[2] * args[3] <= 1)) return;
      told.add(canvas);
      mishap('largeCanvas', canvas, { width, height });
    });
  }
}

function watchCookies() {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie');
  const set = cookie?.set;
  if (location.protocol !== 'http:' || !set) return;
  /** @type {ProxyHandler<Function>['apply']} */
  const apply = (target, self, args) => {
    const text = `${args[0]}`;
    // The value stays in the page.
    if (/;\s*secure\s*(;|$)/i.test(text)) mishap('secureCookie', null, { text: text.replace(/=[^;]+/, '=x').slice(0, 300) });
    return Reflect.apply(target, self, args);
  };
  Object.defineProperty(Document.prototype, 'cookie', { ...cookie, set: /** @type {any} */ (new Proxy(set, { apply })) });
}
