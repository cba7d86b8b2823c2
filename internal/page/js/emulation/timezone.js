// Date's local time in another zone. A wall time is a time whose UTC fields are what a clock in that zone shows.

import { wrap, wrapConstructor } from './patch.js';

const minute = 60_000;
const day = 24 * 60 * minute;
const fields = ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
// A date alone is in UTC, if it is written as ISO 8601 has it.
const namesItsZone = /^([+-]\d\d)?\d{4}(-\d\d){0,2}$|(\dZ|\b(Z|UTC?|GMT|[ECMP][SD]T))\b|:\d\d(\.\d+)?\s*[+-]\d\d/i;

/** @param {string} timeZone */
export function setTimeZone(timeZone) {
  const RealDate = Date;
  const { parse } = Date;
  /** @type {Record<string, Function>} */
  const real = Object.fromEntries(
    Object.entries(Object.getOwnPropertyDescriptors(Date.prototype)).map(([name, { value }]) => [name, value]),
  );
  const [offsetName, longName] = /** @type {const} */ (['longOffset', 'long']).map((timeZoneName) => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName });
    return (/** @type {number} */ time) => format.formatToParts(time).find((part) => part.type === 'timeZoneName')?.value ?? '';
  });

  /** @param {number} time */
  const offsetAt = (time) => {
    if (!(Math.abs(time) <= 8.64e15)) return NaN;
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /(\D)(\d+):(\d+):?(\d+)?/.exec(offsetName(time)) ?? [];
    return (sign === '+' ? 1 : -1) * ((+hours * 60 + +minutes) * minute + +seconds * 1000);
  };
  /** @param {Date} date */
  const wallOf = (date) => new RealDate(real.getTime.call(date) + offsetAt(real.getTime.call(date)));
  /** A time that the clocks skip, or show twice, takes the offset from before they change. @param {number} wall */
  const timeAt = (wall) => {
    const [before, after] = [offsetAt(wall - day), offsetAt(wall + day)];
    return wall - (offsetAt(wall - before) !== before && offsetAt(wall - after) === after ? after : before);
  };
  /** @param {unknown} text */
  const parseHere = (text) => {
    const time = parse(`${text}`);
    return namesItsZone.test(`${text}`.trim()) ? time : timeAt(time - real.getTimezoneOffset.call(new RealDate(time)) * minute);
  };
  /** @param {Date} date */
  const words = (date) => {
    const [weekday, dayOfMonth, month, year, clock] = wallOf(date).toUTCString().split(/,? /);
    const offset = offsetName(+date).replace(':', '').padEnd(8, '+0000').slice(0, 8);
    return { date: `${weekday} ${month} ${dayOfMonth} ${year}`, time: `${clock} ${offset} (${longName(+date)})` };
  };

  for (const field of fields) {
    wrap(Date.prototype, `get${field}`, (_, date) => real[`getUTC${field}`].call(wallOf(date)));
    wrap(Date.prototype, `set${field}`, (_, date, args) =>
      real.setTime.call(date, timeAt(real[`setUTC${field}`].apply(wallOf(date), args))));
  }
  wrap(Date.prototype, 'getYear', (_, date) => date.getFullYear() - 1900);
  wrap(Date.prototype, 'getTimezoneOffset', (_, date) => 0 - offsetAt(+date) / minute);
  wrap(Date.prototype, 'toDateString', (invalid, date) => (isNaN(date) ? invalid.call(date) : words(date).date));
  wrap(Date.prototype, 'toTimeString', (invalid, date) => (isNaN(date) ? invalid.call(date) : words(date).time));
  wrap(Date.prototype, 'toString', (invalid, date) => (isNaN(date) ? invalid.call(date) : Object.values(words(date)).join(' ')));
  wrap(Date, 'parse', (_, __, [text]) => parseHere(text));
  /** @param {any[]} args */
  const absolute = (args) => {
    if (args.length > 1) return [timeAt(Reflect.apply(RealDate.UTC, null, args))];
    return typeof args[0] === 'string' ? [parseHere(args[0])] : args;
  };
  wrapConstructor(window, 'Date', absolute, { apply: () => new RealDate().toString() });
}
