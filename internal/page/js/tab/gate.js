// Keeps a page from sending anything while the check uses it. The host holds the page's HTTP requests. This holds what
// the host cannot see: forms, sockets, workers, beacons, and requests that outlive or block the page.

import { listen, onLeaving, replace } from '../runtime/presence.js';
import { later } from '../runtime/waiting.js';

/** `sealed` also holds messages to sockets and workers. */
const gate = { forms: 0, closed: false, sealed: false };

let reopen = () => {};
let hooked = false;

/** @param {Event} event */
function refuseSubmit(event) {
  if (!gate.forms) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Listeners are called in the order in which they came, so only one from before the page's first line is sure to be first.
listen('submit', refuseSubmit);
onLeaving(openGate);

/**
 * Keeps every form from being submitted, until the returned function is called.
 * @param {Node[]} roots the shadow roots to listen in too, since the event does not leave one
 */
export function holdForms(roots) {
  hookSending();
  gate.forms++;
  for (const root of [window, ...roots]) root.addEventListener('submit', refuseSubmit, true);
  return () => void gate.forms--;
}

/**
 * @param {any} prototype
 * @param {string} name
 * @param {(args: any[], self: any) => unknown} holds whether to drop this call; it may change the arguments instead
 * @param {unknown} [instead] what a dropped call returns
 */
function hook(prototype, name, holds, instead) {
  if (typeof prototype?.[name] !== 'function') return;
  /** @type {ProxyHandler<any>['apply']} */
  const apply = (original, self, args) => (holds(args, self) ? instead : Reflect.apply(original, self, args));
  replace(prototype, name, new Proxy(prototype[name], { apply }));
}

/** A page can keep a method for later, so this is best done before its first line. It changes nothing while the gate is open. */
export function hookSending() {
  if (hooked) return;
  hooked = true;
  const globals = /** @type {any} */ (window);
  for (const name of ['submit', 'requestSubmit']) hook(HTMLFormElement.prototype, name, () => gate.forms);
  for (const owner of ['WebSocket', 'RTCDataChannel']) hook(globals[owner]?.prototype, 'send', () => gate.sealed);
  for (const owner of ['Worker', 'ServiceWorker']) hook(globals[owner]?.prototype, 'postMessage', () => gate.sealed);
  hookSharedWorkers();
  hook(window, 'open', () => gate.sealed, null);
  hook(Navigator.prototype, 'sendBeacon', () => gate.closed, true);
  // These two are made into ordinary requests, which the host can hold.
  hook(window, 'fetch', (args) => {
    if (gate.closed && (args[1]?.keepalive || args[0]?.keepalive)) args[1] = { ...args[1], keepalive: false };
  });
  hook(XMLHttpRequest.prototype, 'open', (args) => {
    if (gate.closed && args.length > 2 && !/^get$/i.test(args[0])) args[2] = true;
  });
}

/** Only their ports are held: frameworks schedule their own work through others. */
function hookSharedWorkers() {
  const prototype = window.SharedWorker?.prototype;
  const read = prototype && Object.getOwnPropertyDescriptor(prototype, 'port')?.get;
  if (!read) return;
  const ports = new WeakSet();
  Object.defineProperty(prototype, 'port', {
    get() {
      ports.add(read.call(this));
      return read.call(this);
    },
  });
  onLeaving(() => Object.defineProperty(prototype, 'port', { get: read }));
  hook(MessagePort.prototype, 'postMessage', (_, port) => gate.sealed && ports.has(port));
}

/** Returns what puts the page's storage back as it is now, so that no draft or outbox keeps what the check did. */
function rememberStorage() {
  try {
    const areas = [localStorage, sessionStorage].map((area) => ({ area, items: new Map(Object.entries(area)) }));
    return () => {
      for (const { area, items } of areas) {
        for (const key of Object.keys(area)) if (!items.has(key)) area.removeItem(key);
        for (const [key, value] of items) if (area.getItem(key) !== value) area.setItem(key, value);
      }
    };
  } catch {
    return () => {}; // a sandboxed frame has none
  }
}

/** @param {{seal: boolean, lifeMs: number}} args lifeMs opens it again, in case the host has died */
export function closeGate({ seal, lifeMs }) {
  openGate();
  const releaseForms = holdForms([]);
  const restoreStorage = seal ? rememberStorage() : () => {};
  const expiry = later(openGate, lifeMs);
  Object.assign(gate, { closed: true, sealed: seal });
  window.addEventListener('pagehide', restoreStorage);
  listen('pageshow', reopenIfRestored);
  reopen = () => {
    clearTimeout(expiry);
    window.removeEventListener('pagehide', restoreStorage);
    releaseForms();
    if (window.event?.type !== 'pageshow') restoreStorage();
    Object.assign(gate, { closed: false, sealed: false });
  };
}

/** A page that is left with its gate closed can come back by the Back button. @param {PageTransitionEvent} event */
function reopenIfRestored(event) {
  if (event.persisted) openGate();
}

export function openGate() {
  reopen();
  reopen = () => {};
}
