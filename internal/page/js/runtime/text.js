/**
 * Text on one line, cut to a length.
 * @param {string | null | undefined} text
 * @param {number} length
 */
export function excerpt(text, length) {
  const line = (text ?? '').replace(/\s+/g, ' ').trim();
  return line.length > length ? line.slice(0, length - 1) + '…' : line;
}

/** @param {string} words */
export function wordSet(words) {
  return new Set(words.split(' '));
}
