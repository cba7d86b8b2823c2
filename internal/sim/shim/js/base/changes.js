// Follows the elements that say how the page is laid out: the viewport tag, style sheets and style attributes.
import { adjust, listen, native, wrap } from "./natives.js";
import { elementsIn, matches, rootOf, selectIn, shadowOf } from "./tree.js";

const { properties, functions, values } = $lacks.removed;
const removed = [properties, functions, values].flatMap((names) => names ?? []).map((name) => `[style*="${name.split(":").pop()}" i]`);
const TELLING = ["meta[name=viewport i], [style*=v i], [media]", ...removed.filter((selector) => !/left|right/.test(selector))].join();

/**
 * Each is given the telling elements that have come or changed, and the roots whose sheets may have.
 * @type {((elements: Element[], roots: Set<Node>) => void)[]}
 */
export const followers = [];

/** @param {Element} element */
function tellingIn(element) {
  return [...(matches(element, TELLING) ? [element] : []), ...selectIn(element, TELLING)];
}

/** @param {MutationRecord[]} records */
function announce(records) {
  /** @type {Element[][]} */
  const found = [];
  const [added, roots] = [new Set(), new Set()];
  for (const { type, target, addedNodes } of records) {
    if (type === "attributes") {
      if (matches(target, TELLING)) found.push([/** @type {Element} */ (target)]);
      continue;
    }
    // What is added to a new element has been searched along with it.
    const searched = added.has(target);
    if (!searched) roots.add(rootOf(target));
    for (const node of addedNodes) {
      if (!(node instanceof Element)) continue;
      added.add(node);
      if (!searched) found.push(tellingIn(node));
    }
  }
  for (const follow of followers) follow(found.flat(), roots);
}

const observer = new MutationObserver(announce);
const observe = native(MutationObserver.prototype, "observe");
const takeRecords = native(MutationObserver.prototype, "takeRecords");
const watched = new WeakSet();

/** @param {Document | ShadowRoot} root */
function watch(root) {
  watched.add(root);
  observe(observer, root, { subtree: true, childList: true, characterData: true, attributeFilter: ["style", "content", "name", "media"] });
}

const sheets = document.styleSheets;
let sheetCount = 0;

/** Deals with changes now, since a script that has just made one is about to measure its effect. */
export function catchUp() {
  const records = takeRecords(observer);
  if (records.length) announce(records);
  // A script that has waited for a linked sheet runs before that sheet's load event.
  if (sheets.length === sheetCount) return;
  sheetCount = sheets.length;
  for (const follow of followers) follow([], new Set([document]));
}

watch(document);
wrap(Element.prototype, "attachShadow", (_host, args, original) => {
  const root = original(...args);
  watch(root);
  return root;
});

// A root that the parser made has not passed through attachShadow.
listen("DOMContentLoaded", () => {
  for (const root of elementsIn(document).map(shadowOf)) {
    if (!root || watched.has(root)) continue;
    watch(root);
    for (const follow of followers) follow([...root.querySelectorAll(TELLING)], new Set([root]));
  }
});

const unchanged = (/** @type {number} */ value) => value;
for (const name of ["offsetTop", "offsetLeft", "offsetWidth", "offsetHeight"]) adjust(HTMLElement.prototype, name, unchanged, catchUp);
for (const name of ["clientWidth", "clientHeight", "scrollWidth", "scrollHeight"]) adjust(Element.prototype, name, unchanged, catchUp);
for (const [owner, name] of /** @type {const} */ ([[window, "getComputedStyle"], [Element.prototype, "getBoundingClientRect"]])) {
  wrap(owner, name, (_self, args, original) => {
    catchUp();
    return original(...args);
  });
}
