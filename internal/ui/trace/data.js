// The blocks that internal/record/trace.go appends to the page.

/** @import { Call, Line, Touch } from '../shared/journal.js' */

/** @typedef {{touches?: Touch[], lines?: Line[]}} Logs */
/** @typedef {Call & Logs & {atMs: number, place?: string, url?: string, before?: number, found?: number, after?: number}} Step */
/** @typedef {{device: string, keyboard: string, phone: string, version: string, started: string}} Start */

/**
 * The last block may have been cut off halfway.
 * @param {string} kind
 */
function blocks(kind) {
  return [...document.querySelectorAll(`script.${kind}`)].flatMap((block) => {
    try {
      return [JSON.parse(block.textContent ?? '')];
    } catch {
      return [];
    }
  });
}

/**
 * The failed requests and the page's errors, which may be why a later step failed.
 * @param {Step} step
 */
export function errorsOf(step) {
  return (step.lines ?? []).filter((line) => line.level === 'error');
}

export function readTrace() {
  /** @type {Step[]} */
  const steps = blocks('step').sort((a, b) => a.atMs - b.atMs || a.id - b.id);
  /** @type {(Logs & {cutOff?: string}) | undefined} */
  const end = blocks('end')[0];
  const last = steps.at(-1);
  if (last) last.lines = [...(last.lines ?? []), ...(end?.lines ?? [])];
  return {
    start: /** @type {Start} */ (blocks('start')[0]),
    pictures: /** @type {string[]} */ (blocks('picture')),
    steps,
    untaken: /** @type {{tool: string, place: string}[]} */ (blocks('untaken').flat()),
    cutOff: end ? end.cutOff : 'it was still being recorded, or its daemon was killed',
  };
}
