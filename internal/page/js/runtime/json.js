/**
 * JSON that neither a replaced JSON.stringify nor a toJSON on a prototype can change. Numbers keep three decimals.
 * @param {any} value
 * @returns {string}
 */
export function encode(value) {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number') return Number.isFinite(value) ? '' + Math.round(value * 1000) / 1000 : 'null';
  if (typeof value === 'boolean') return '' + value;
  if (typeof value !== 'object' || value === null) return 'null';
  let text = '';
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) text += (i ? ',' : '') + encode(value[i]);
    return '[' + text + ']';
  }
  for (const key of Object.keys(value)) {
    if (value[key] !== undefined) text += (text ? ',' : '') + quote(key) + ':' + encode(value[key]);
  }
  return '{' + text + '}';
}

/** @param {string} text */
export function quote(text) {
  /** @param {string} unit */
  const escaped = (unit) =>
    '\\' + (unit === '\n' ? 'n' : unit === '"' || unit === '\\' ? unit : 'u' + unit.charCodeAt(0).toString(16).padStart(4, '0'));
  // With the u flag, only a surrogate that lacks its partner matches.
  return '"' + text.replace(/["\\\u0000-\u001f\ud800-\udfff]/gu, escaped) + '"';
}
