// iOS changes some styles after the cascade. Here a paused animation does that, since it leaves the page's markup and
// style sheets as they are. A page is not told of those animations.
import { followers } from "../base/changes.js";
import { listen, native, nextFrame, wrap } from "../base/natives.js";

const [NativeAnimation, NativeEffect] = [Animation, KeyframeEffect];
const styleMapOf = native(Element.prototype, "computedStyleMap");

/** @type {WeakSet<Animation>} */
const ours = new WeakSet();

for (const owner of [Document.prototype, ShadowRoot.prototype, Element.prototype]) {
  wrap(owner, "getAnimations", (_self, args, original) => original(...args).filter((/** @type {Animation} */ one) => !ours.has(one)));
}

/** The style holds until the animation is cancelled. @param {Element} element @param {Keyframe} style */
export function override(element, style) {
  const animation = new NativeAnimation(new NativeEffect(element, [style, style], { duration: 1, fill: "both" }));
  animation.currentTime = 0;
  ours.add(animation);
  return animation;
}

/** A property's value before layout, where a width may still be auto or a percentage. @param {Element} element @param {string} name */
export function computed(element, name) {
  return String(styleMapOf(element).get(name));
}

/** Calls back, at most once a frame, when content or styles may have come. @param {(roots: Node[]) => void} callback */
export function afterChanges(callback) {
  /** @type {Set<Node>} */
  const changed = new Set();
  const run = () => {
    const roots = [...changed];
    changed.clear();
    if (roots.length) callback(roots);
  };
  /** @param {Node} root */
  const note = (root) => {
    if (changed.size === 0) nextFrame(run);
    changed.add(root);
  };
  followers.push((_elements, roots) => roots.forEach(note));
  listen("click resize", () => note(document));
  listen("load", () => note(document), document);
  listen("DOMContentLoaded load", () => {
    note(document);
    run();
  });
}

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let pen;

/** Measures a text in an element's font. @param {string} text @param {CSSStyleDeclaration} style */
export function measure(text, { fontStyle, fontWeight, fontSize, fontFamily }) {
  pen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
  return pen.measureText(text);
}
