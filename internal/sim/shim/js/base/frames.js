// Frames of any origin talk by postMessage, and the page's listeners are kept from hearing it.
import { listen, styleOf } from "./natives.js";
import { elementsIn, layoutBox, shifted } from "./tree.js";

/** @type {Record<string, (body: any, source: Window | null) => void>} */
export const topics = {};

/** @param {Window | null} frame @param {string} topic @param {unknown} body */
export function post(frame, topic, body) {
  frame?.postMessage({ __simulator: topic, body }, "*");
}

listen("message", (event) => {
  const topic = event.data?.__simulator;
  if (typeof topic !== "string") return;
  event.stopImmediatePropagation();
  topics[topic]?.(event.data.body, event.source);
});

/** An embed does not say which window it holds, so those that no other element owns are taken in their order. @param {any} element @returns {Window | null} */
export function windowIn(element) {
  if (element.localName !== "embed") return element.contentWindow ?? null;
  const owned = [...document.querySelectorAll("iframe, frame, object")].map(windowIn);
  const rest = Array.from({ length: window.length }, (_, i) => window[i]).filter((frame) => !owned.includes(frame));
  return rest[[...document.querySelectorAll("embed")].indexOf(element)] ?? null;
}

/** @param {Window | null} source @returns {Element | undefined} */
export function frameElementOf(source) {
  return source ? elementsIn(document).find((element) => windowIn(element) === source) : undefined;
}

/** Carries a box from inside a frame's element out into this frame. @param {Element} frame @param {Box | undefined} box */
export function outOf(frame, box) {
  const { x, y } = layoutBox(frame);
  const { paddingLeft, paddingTop } = styleOf(frame);
  return box && shifted(box, { x: x.start + frame.clientLeft + parseFloat(paddingLeft), y: y.start + frame.clientTop + parseFloat(paddingTop) });
}
