// The entry point: it runs the host's commands, and starts what must be there before the page's first line.

import { idOf } from './dom/ids.js';
import { followShadowRoots } from './dom/tree.js';
import { resolve } from './find/select.js';
import { followDownloads } from './input/downloads.js';
import { followViewportListeners } from './input/order.js';
import { followPickers } from './input/pickers.js';
import { followSecrets } from './input/secrets.js';
import { followCommits } from './react/commits.js';
import { encode } from './runtime/json.js';
import { wrapTimers } from './runtime/pending.js';
import { onLeaving } from './runtime/presence.js';
import { Refusal } from './runtime/refusal.js';
import { followViewport } from './runtime/settle.js';
import { documentToken } from './runtime/signal.js';
import { followSaving } from './seal/saving.js';
import { asCommand, currentSeal, startSealing } from './seal/seal.js';
import { hookSending } from './seal/sending.js';
import { hookStoring } from './seal/storing.js';
import { followMishaps } from './tab/mishaps.js';
/** @import { Target } from './find/select.js' */
import './tab/closing.js';
import './tab/dialogs.js';

/** @typedef {(args: any, element: any) => unknown} Command */

/** @type {Map<string, Command>} */
const commands = new Map();

/**
 * Offers a bundle's commands to the host, under their own names.
 * @param {Record<string, Command>} functions
 */
function offer(functions) {
  for (const name of Object.keys(functions)) commands.set(name, functions[name]);
}

/**
 * Leaves the one global through which the host calls.
 * @param {string} entry its name
 * @param {Record<string, Command>} functions
 * @param {object} shared what the bundles that are loaded later import from this one
 * @param {{keys: object, verify: () => unknown, whenKept: (action: () => void) => void, forget: () => void}} natives
 *   as bundle.Natives declares it
 */
export function install(entry, functions, shared, { keys, verify, whenKept, forget }) {
  for (const start of [wrapTimers, followPickers, followDownloads, followCommits, followSecrets]) whenKept(start);
  for (const start of [followShadowRoots, followMishaps, followViewport, followViewportListeners]) whenKept(start);
  // A page can take the built-ins of a frame that it has made in the same breath, so a frame's hooks cannot wait.
  const whenSafe = window.parent === window ? whenKept : (/** @type {() => void} */ start) => start();
  for (const start of [() => startSealing(entry), hookSending, hookStoring, followSaving]) whenSafe(start);
  offer(functions);
  /** @type {typeof dispatch} */
  const call = (name, args, target) => {
    verify();
    return dispatch(name, args, target);
  };
  /** @param {(shared: object, add: typeof offer, keys: object) => void} bundle */
  const extend = (bundle) => bundle(shared, offer, keys);
  Object.defineProperty(window, entry, { value: Object.assign(call, { extend, currentSeal }), configurable: true });
  onLeaving(() => Reflect.deleteProperty(window, entry));
  onLeaving(forget);
}

/**
 * Runs a command for the host.
 * @param {string} name
 * @param {unknown} args
 * @param {Target | null} target
 * @returns {string | Promise<string> | 0} a reply as JSON; 0 asks for the command's bundle
 */
function dispatch(name, args, target) {
  const command = commands.get(name);
  if (!command) return 0;
  /** @type {Element | undefined} */
  let element;
  /** @param {unknown} value */
  const reply = (value) => encode({ value, document: documentToken, element: element && idOf(element) });
  /** @param {any} error */
  const failure = (error) =>
    encode({ error: error instanceof Refusal ? error : { code: 'fault', message: `${error}\n${error?.stack ?? ''}` } });
  try {
    if (target) {
      const found = resolve(target);
      if (!(found instanceof Element)) return encode({ inside: found, document: documentToken });
      element = found;
    }
    const value = asCommand(() => command(args, element));
    if (!(value instanceof Promise)) return reply(value);
    return (async () => {
      try {
        return reply(await value);
      } catch (error) {
        return failure(error);
      }
    })();
  } catch (error) {
    return failure(error);
  }
}
