// On an iPhone the parser makes a link of each telephone number, so the first script already finds it: see
// linkifyPhoneNumbers in WebCore/html/parser/HTMLTreeBuilder.cpp. Apple's detector is closed, so only clear shapes are taken.
import { listen, native } from "./natives.js";
import { contentType } from "./tree.js";

const NUMBER = /(^|[\s:])((?:\+?1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}|\+\d{1,3}(?: \d{2,4}){3,4})(?=$|[\s,;]|\.(?:\s|$))/;
const UNLINKED = "a, button, input, select, textarea, script, style, tt, pre, code, head, noscript, svg";
const TURNED_OFF = /telephone\s*=\s*no/i;

const currentScript = native(Document.prototype, "currentScript");

function isTurnedOff() {
  return [...document.querySelectorAll("meta[name=format-detection i]")].some((meta) => TURNED_OFF.test(meta.getAttribute("content") ?? ""));
}

/** @param {Text} text */
function linkify(text) {
  for (let found = NUMBER.exec(text.data); found; found = NUMBER.exec(text.data)) {
    if (!text.parentElement || text.parentElement.closest(UNLINKED) || isTurnedOff()) return;
    const start = found.index + found[1].length;
    const number = start ? text.splitText(start) : text;
    const rest = number.length > found[2].length ? number.splitText(found[2].length) : null;
    const link = Object.assign(document.createElement("a"), { href: `tel:${found[2]}` });
    number.replaceWith(link);
    link.append(number);
    if (!rest) return;
    text = rest;
  }
}

// Records come before each script of the document starts, and again as it ends. Only the first are the parser's.
const observer = new MutationObserver(follow);

/** @param {MutationRecord[]} records */
function follow(records) {
  if (currentScript(document)) return;
  for (const { addedNodes, removedNodes, target } of records) {
    // The parser adds one node at a time, and removes none.
    const added = addedNodes.length === 1 && !removedNodes.length ? addedNodes[0] : null;
    if (added instanceof Text && added.parentNode === target) linkify(added);
  }
}

if (contentType() === "text/html" && document.readyState === "loading") {
  observer.observe(document, { subtree: true, childList: true });
  listen("readystatechange", () => {
    follow(observer.takeRecords());
    observer.disconnect();
  }, document);
}
