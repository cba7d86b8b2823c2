// What a caption speaks of, in any of the languages of internal/base/words. That package spells in the same way.

import { vocabulary } from './vocabulary.js';
/** @import { Meaning } from './vocabulary.js' */

const optionalMarks = /[\u00AD\u0307\u0591-\u05BD\u05C1\u05C2\u0640\u064B-\u0652\u093C\uFE0F]/g;
const unspaced = '\\u0E00-\\u0E7F\\u3040-\\uD7AF';
const word = new RegExp(`[\\p{So}×±]|[${unspaced}]+|[^\\P{L}${unspaced}](?:[^\\P{L}${unspaced}]|\\p{M})*`, 'gu');
const [variants, usualLetters] = ['ıςёأإآيىك', 'iσеاااییک'];

/**
 * Whether a text speaks of the meaning anywhere.
 * @param {Meaning} meaning
 * @param {string} text
 */
export function speaksOf(meaning, text) {
  const spelled = spell(meaning, text);
  return vocabulary[meaning].anywhere.some((piece) => spelled.includes(piece));
}

/**
 * Whether a button's caption commands the meaning: "Pay now" does, and "How to pay" does not.
 * @param {Meaning} meaning
 * @param {string} caption
 */
export function leadsWith(meaning, caption) {
  const spelled = spell(meaning, caption);
  return vocabulary[meaning].leading.some((piece) => spelled.includes(piece));
}

/**
 * @param {Meaning} meaning whose exceptions are left out
 * @param {string} text
 */
function spell(meaning, text) {
  const plain = text.normalize('NFKC').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase().replace(optionalMarks, '');
  const usual = [...plain].map((letter) => usualLetters[variants.indexOf(letter)] ?? letter).join('');
  const spelled = `^ ${(usual.match(word) ?? []).join(' ')} $`;
  return (vocabulary[meaning].exceptions ?? []).reduce((rest, exception) => rest.replaceAll(exception, ' | '), spelled);
}
