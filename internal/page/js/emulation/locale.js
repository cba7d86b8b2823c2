import { patch, wrap, wrapConstructor } from './patch.js';

const formats = [
  'Collator', 'DisplayNames', 'DurationFormat', 'ListFormat', 'NumberFormat', 'PluralRules', 'RelativeTimeFormat', 'Segmenter',
];

/**
 * Changes what is used where a page names no locale, or no time zone.
 * @param {string | undefined} locale @param {string | undefined} timeZone
 */
export function setFormats(locale, timeZone) {
  /** @param {any[]} args */
  const local = ([locales, options]) => [locales === undefined || locales?.length === 0 ? locale : locales, options];
  /** @param {any[]} args */
  const dated = ([locales, options]) => local([locales, { ...options, timeZone: options?.timeZone ?? timeZone }]);

  wrapConstructor(Intl, 'DateTimeFormat', dated);
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) {
    wrap(Date.prototype, name, (format, self, args) => format.apply(self, dated(args)));
  }
  if (!locale) return;
  for (const name of formats) wrapConstructor(Intl, name, local);
  for (const type of [Number, BigInt]) wrap(type.prototype, 'toLocaleString', (format, self, args) => format.apply(self, local(args)));
  for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase']) {
    wrap(String.prototype, name, (change, self, args) => change.apply(self, local(args)));
  }
  wrap(String.prototype, 'localeCompare', (compare, self, [other, ...args]) => compare.call(self, other, ...local(args)));
  const languages = Object.freeze([locale]);
  patch(Navigator.prototype, 'language', { get: () => locale });
  patch(Navigator.prototype, 'languages', { get: () => languages });
}
