import { encode } from './json.js';

// Tells this document from every other, so that an element's id can never name an element of a later page.
export const documentToken = Math.random().toString(36).slice(2) + Date.now().toString(36);
const writeDebug = console.debug.bind(console);

// WebKit folds a message into the one before it if they are the same, so each signal carries a number.
// See WebKit's InspectorConsoleAgent.cpp.
let signalCount = 0;

/**
 * Tells the host something at once. Unlike an answer, it gets out even if the page then navigates. The protocol has
 * no bindings, so it travels as a console message.
 * @param {string} name
 * @param {unknown} data
 */
export function signal(name, data) {
  writeDebug('\u0001ios-safari ' + name + ' ' + encode(data), ++signalCount);
}
