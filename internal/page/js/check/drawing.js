// Whether a page has drawn all that it will, and the scrolling that makes it draw the rest.

import { isSecret } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { selectorOf } from '../dom/selector.js';
import { allElements } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { isStarting } from '../runtime/pending.js';
import { nextFrame, pause } from '../runtime/waiting.js';
import { isAnythingAnimating } from './busy.js';
import { captionOf, isOnShow, textFieldsUnder } from './fields.js';
import { isScrollLocked, isScroller } from './pinning.js';

const asksForLogin = '[autocomplete~=username], [type=password]:not([autocomplete=new-password])';

/** @param {Element} element */
function saysLoading(element) {
  // A bar that has been given a width shows an amount.
  const marked = element.matches('[aria-busy=true], [role=progressbar]:not([aria-valuenow], [style*="%"]), progress:indeterminate');
  return (marked || (!element.firstElementChild && /^\s*loading[\s.…]*$/i.test(element.textContent ?? ''))) && isOnShow(element);
}

/** @param {{frameMs: number}} args */
export async function readDrawing({ frameMs }) {
  if (window.parent === window) await nextFrame(frameMs);
  const elements = allElements();
  const fields = textFieldsUnder().filter(isRendered);
  return {
    url: location.href,
    language: document.documentElement?.lang ?? '',
    elements: elements.length,
    fields: fields.length,
    frames: elements.filter(isFrameElement).length,
    working: isStarting() || isAnythingAnimating(),
    spinners: elements.filter(saysLoading).length,
    signIn: fields.some((field) => field.matches(asksForLogin) && (isSecret(field) || fields.length === 1)),
  };
}

/** @typedef {{scroller: string, top: number}} Stop */

const mostSteps = 60;

/** @type {{origins: Map<Element, number>, reached: Map<Element, number>, seen: Map<Element, Stop>} | null} */
let tour = null;

/** @param {Element} scroller @param {number} top @param {number} frameMs */
async function scrollAndDraw(scroller, top, frameMs) {
  scroller.scrollTo({ top, behavior: 'instant' });
  await nextFrame(frameMs);
  await pause(0); // observers of intersection are told after the frame
}

/**
 * Scrolls the page and its scrollers to their ends, a screen at a time, going on from where the last call stopped.
 * @param {{frameMs: number, ms: number}} args
 * @returns {Promise<boolean>} whether there was anywhere to go
 */
export async function scrollThrough({ frameMs, ms }) {
  const { origins, reached, seen } = (tour ??= { origins: new Map(), reached: new Map(), seen: new Map() });
  const page = document.scrollingElement ?? document.documentElement;
  const scrollers = allElements().filter(
    (box) => box.clientHeight > 100 && box.localName !== 'textarea' && isScroller(box) && isOnShow(box),
  );
  for (const scroller of [page, ...scrollers]) if (!origins.has(scroller)) origins.set(scroller, scroller.scrollTop);
  const end = performance.now() + ms;
  let moved = false;
  for (const scroller of isScrollLocked() ? scrollers : [...scrollers, page]) {
    const last = scroller.scrollHeight - scroller.clientHeight;
    const step = Math.max(scroller.clientHeight, last / mostSteps);
    let top = reached.get(scroller) ?? 0;
    if (top < last - 2 && scroller !== page) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    for (; top < last - 2 && performance.now() < end; moved = true) {
      top = Math.min(top + step, last);
      reached.set(scroller, top);
      await scrollAndDraw(scroller, top, frameMs);
      for (const field of textFieldsUnder()) if (!seen.has(field)) seen.set(field, { scroller: selectorOf(scroller), top });
    }
  }
  return moved;
}

/**
 * Scrolls back, and gives the places that have fields only while they are in view. Rows that differ by a number count once.
 * @param {{frameMs: number}} args
 * @returns {Promise<Stop[]>}
 */
export async function scrollBack({ frameMs }) {
  const { origins, seen } = tour ?? { origins: [], seen: [] };
  tour = null;
  for (const [scroller, top] of origins) if (scroller.scrollTop !== top) await scrollAndDraw(scroller, top, frameMs);
  /** @param {Element} field */
  const kindOf = (field) => `${captionOf(field)} ${field.getAttribute('name')} ${field.className}`.replace(/\d+/g, '');
  const kinds = new Set(textFieldsUnder().map(kindOf));
  const stops = [...seen].filter(([field]) => !field.isConnected && !kinds.has(kindOf(field)) && kinds.add(kindOf(field)));
  return stops.map(([, stop]) => stop);
}

/** @param {{top: number, frameMs: number}} args @param {Element} scroller */
export function scrollToStop({ top, frameMs }, scroller) {
  return scrollAndDraw(scroller, top, frameMs);
}
