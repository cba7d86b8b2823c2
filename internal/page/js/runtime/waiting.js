// Waiting happens in the page, where looking again costs no round trip.

export const pollMs = 4;

/**
 * A timer of ours, which the page's own clock and wrappers know nothing of.
 * @param {(value?: any) => void} action
 * @param {number} ms
 */
export function later(action, ms) {
  return setTimeout(action, ms);
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function pause(ms) {
  return new Promise((done) => later(done, ms));
}

/**
 * Waits for a condition, and tells whether it came to hold within the time.
 * @param {() => unknown} condition
 * @param {number} ms
 */
export async function until(condition, ms) {
  const start = performance.now();
  while (!condition()) {
    const waited = performance.now() - start;
    if (waited >= ms) return false;
    // A long wait looks less often, so that a costly condition does not starve the page.
    await pause(Math.min(50, pollMs + waited / 20));
  }
  return true;
}

/**
 * Waits for the page's next frame, and tells whether it came within `ms`: a tab in the background draws none.
 * @param {number} ms
 * @returns {Promise<boolean>}
 */
export function nextFrame(ms) {
  return new Promise((done) => {
    requestAnimationFrame(() => done(true));
    later(() => done(false), ms);
  });
}

/**
 * Waits until the messages that the page has posted to its own ports have arrived. React schedules its renders by them,
 * and WebKit carries them through another process, so a timer can overtake them.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function nextMessage(ms) {
  return new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    const end = () => done(port1.close());
    port1.onmessage = end;
    port2.postMessage(0);
    later(end, ms);
  });
}
