// How calls, log lines and touches look. Their shapes are those of internal/record/shown.go.

import { make } from './dom.js';

/** @typedef {'running' | 'done' | 'problems' | 'failed'} Outcome */
/**
 * @typedef {{id: number, within?: number, client: string, tool: string, args: string, outcome: Outcome, result: string,
 *   ms: number}} Call
 */
/** @typedef {{id: number, request?: boolean, level: string, text: string, detail: string, count?: number}} Line */
/** @typedef {{x: number, y: number}} Point In fractions of the screen. */
/** @typedef {{from: Point, to: Point, ms: number}} Touch */

const signs = { running: '…', done: '✓', problems: '!', failed: '✕' };

/** @param {string} text @returns {unknown} */
export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * JSON in which only what is too long for a line is broken up.
 * @param {unknown} value
 * @param {string} margin
 * @returns {string}
 */
function folded(value, margin) {
  const lineLength = 56;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const items = Object.entries(value).map(
    ([name, item]) => (open === '{' ? `${JSON.stringify(name)}: ` : '') + folded(item, `${margin}  `),
  );
  const line = open + items.join(', ') + close;
  return margin.length + line.length <= lineLength ? line : `${open}\n${margin}  ${items.join(`,\n${margin}  `)}\n${margin}${close}`;
}

/** @param {string} text JSON, or else any text. */
export function indented(text) {
  const value = parsed(text);
  return typeof value === 'object' ? folded(value, '') : text;
}

/** @param {string} args */
function gist(args) {
  const value = parsed(args) ?? {};
  if (typeof value !== 'object') return args;
  const parts = Object.entries(value).map(([name, given]) => (typeof given === 'string' ? given : `${name} ${JSON.stringify(given)}`));
  return parts.join(' · ');
}

/** @param {number} ms */
export function duration(ms) {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** @param {string} client */
export function clientTag(client) {
  return make('span', client === 'person' ? 'tag person' : 'tag client', client.replace(/^mcp-/, 'agent ') || 'shell');
}

/**
 * A call in one line.
 * @param {Call} call
 * @param {Node} [tag]
 */
export function callLine(call, tag) {
  const sign = make('span', `sign ${call.outcome}`, signs[call.outcome]);
  sign.setAttribute('role', 'img');
  sign.setAttribute('aria-label', call.outcome);
  const took = make('span', 'took', call.outcome === 'running' ? '' : duration(call.ms));
  return [sign, make('b', '', call.tool), make('span', 'clipped', gist(call.args)), tag ?? '', took];
}

/** @param {Line} line */
export function logLine(line) {
  const grave = /^(error|warning)$/.test(line.level);
  return make('li', grave ? `line ${line.level}` : 'line',
    grave && make('span', 'tag', line.request ? 'failed' : line.level),
    (line.count ?? 0) > 1 && make('span', 'tag', `×${line.count}`),
    line.text,
    line.detail !== '' && make('small', '', line.detail));
}

/** @param {Point} point */
export function place(point) {
  return { left: `${100 * point.x}%`, top: `${100 * point.y}%` };
}

/** @param {Point} point */
export function touchMark(point) {
  const mark = make('span', 'touch');
  Object.assign(mark.style, place(point));
  return mark;
}

/** @param {{device: string, phone: string, keyboard: string}} source */
export function deviceWords({ device, phone, keyboard }) {
  return [device, phone, keyboard === 'ios' ? 'iOS’s keyboard' : 'modelled keyboard'].filter(Boolean).join(' · ');
}
