// The timings of the present document, as far as this WebKit measures them.

import { excerpt } from '../runtime/text.js';
import { whereabouts } from '../tab/location.js';

/**
 * The entries of a kind that the page has collected, or null if this WebKit has no such kind.
 * @param {string} type
 * @returns {any[] | null}
 */
function bufferedEntries(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return null;
  /** @type {PerformanceEntry[]} */
  const entries = [];
  // Some versions of WebKit hand over what is buffered at once, and others queue it.
  const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
  observer.observe({ type, buffered: true });
  entries.push(...observer.takeRecords());
  observer.disconnect();
  return entries;
}

/** The worst run of shifts that are under a second apart, and at most five seconds long. @param {any[]} shifts */
function worstShiftWindow(shifts) {
  let [worst, sum, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { startTime, value } of shifts.filter((shift) => !shift.hadRecentInput)) {
    if (startTime - last >= 1000 || startTime - first >= 5000) [sum, first] = [0, startTime];
    [sum, last] = [sum + value, startTime];
    worst = Math.max(worst, sum);
  }
  return worst;
}

export function vitals() {
  /** @type {Record<string, number>} */
  const measured = {};
  /** @type {Record<string, string>} */
  const unavailable = {};
  /**
   * @param {string} name
   * @param {string} type
   * @param {(entries: any[]) => number | undefined} read
   */
  const measure = (name, type, read) => {
    const entries = bufferedEntries(type);
    const value = entries ? read(entries) : undefined;
    if (value !== undefined) measured[name] = value;
    else unavailable[name] = entries ? 'it has not happened in this document' : `this WebKit has no ${type} entries`;
  };
  measure('ttfb_ms', 'navigation', ([load]) => load?.responseStart);
  measure('fcp_ms', 'paint', (paints) => paints.find((paint) => paint.name === 'first-contentful-paint')?.startTime);
  measure('dom_content_loaded_ms', 'navigation', ([load]) => load?.domContentLoadedEventEnd || undefined);
  measure('load_ms', 'navigation', ([load]) => load?.loadEventEnd || undefined);
  measure('lcp_ms', 'largest-contentful-paint', (paints) => paints.at(-1)?.startTime);
  measure('cls', 'layout-shift', worstShiftWindow);
  measure('inp_ms', 'event', (events) =>
    events.filter((event) => event.interactionId).sort((a, b) => b.duration - a.duration)[0]?.duration);
  measure('long_tasks', 'longtask', (tasks) => tasks.length);
  const resources = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  const slowest = [...resources].sort((a, b) => b.duration - a.duration).slice(0, 5);
  return {
    url: whereabouts().url,
    measured,
    unavailable,
    resources: {
      count: resources.length,
      transferred_bytes: resources.reduce((sum, resource) => sum + resource.transferSize, 0),
      slowest: slowest.map(({ name, duration }) => ({ url: excerpt(name, 200), ms: duration })),
    },
  };
}
