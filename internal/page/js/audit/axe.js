// The accessibility audit. axe-core runs in each frame by itself, and the top frame joins the parts.

import { masked } from '../dom/fields.js';
import { childFrame } from '../dom/frames.js';
import { fellowMatches } from '../find/select.js';
import { quote } from '../runtime/json.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';
import { evaluateGlobally } from '../tab/run.js';

/** @type {any} */
let axeCore;
let axeName = '';
/** @type {unknown} The top frame's part, which need not cross the link. */
let ownAxePart;

/** @param {{name: string, source: string}} args */
export function loadAxe({ name, source }) {
  // The page's own axe, and its module loader, are left as they were.
  const theirs = Object.getOwnPropertyDescriptor(window, 'axe');
  const load = evaluateGlobally(`(function (define, module, Promise) {${source}\n})`);
  try {
    load(undefined, undefined, Promise);
    axeCore = /** @type {any} */ (window).axe;
  } finally {
    if (theirs) Object.defineProperty(window, 'axe', theirs);
    else Reflect.deleteProperty(window, 'axe');
  }
  axeName = name;
}

/** @param {string[] | null} tags */
function axeOptions(tags) {
  // Preloading would fetch style sheets, which shows in the page's log and may break its CSP.
  const options = { preload: false, resultTypes: ['violations', 'incomplete'] };
  if (!tags?.length) return options;
  /** @type {Set<string>} */
  const known = new Set(axeCore.getRules().flatMap((/** @type {{tags: string[]}} */ rule) => rule.tags));
  const only = tags.map((tag) => {
    const spelt = [...known].find((name) => name.toLowerCase() === tag.trim().toLowerCase());
    if (spelt) return spelt;
    throw new Refusal(`axe-core has no tag ${quote(tag)}. Some are: ${[...known].filter((name) => !/\d{3}|\d\./.test(name)).join(', ')}`);
  });
  return { ...options, runOnly: { type: 'tag', values: only } };
}

/**
 * @param {{name: string, tags: string[] | null, selector: string, context: unknown}} args
 * @param {Element} [first]
 */
export async function runAxePart({ name, tags, selector, context }, first) {
  if (axeName !== name) return { unloaded: true };
  const options = axeOptions(tags);
  const scope = context ?? (first ? { include: fellowMatches(selector, first) } : document);
  const frames = axeCore.utils.getFrameContexts(scope, options).map((/** @type {any} */ inner) => ({
    frame: childFrame(axeCore.utils.shadowSelect(inner.frameSelector)),
    context: inner.frameContext,
  }));
  ownAxePart = await axeCore.runPartial(scope, options);
  return { frames, part: context ? ownAxePart : undefined };
}

/** @param {{tags: string[] | null, parts: unknown[], maxNodes: number}} args */
export async function finishAxe({ tags, parts, maxNodes }) {
  const results = await axeCore.finishRun([ownAxePart, ...parts], axeOptions(tags));
  ownAxePart = undefined;
  /** @param {any} rule */
  const finding = (rule) => ({
    id: rule.id,
    impact: rule.impact,
    help: rule.help,
    url: rule.helpUrl.split('?')[0],
    count: rule.nodes.length,
    nodes: rule.nodes.slice(0, maxNodes).map((/** @type {any} */ node) => ({
      selector: node.target.flat().join(' >>> '),
      // React copies a field's value into its attribute, and the field may be a secret one.
      html: excerpt(node.html.replace(/(<input\b[^<]*?\svalue=")[^"]+/g, `$1${masked}`), 160),
      fix: excerpt(node.failureSummary?.replace(/([^:\s])\s*\n\s*/g, '$1; '), 400),
    })),
  });
  return {
    axe: axeCore.version,
    passes: results.passes.length,
    violations: results.violations.map(finding),
    incomplete: results.incomplete.map(finding),
  };
}
