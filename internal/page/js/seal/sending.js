// What a sealed document may not send. A page can keep a method for later, so these are in place from its first line.

import { hook, hookAccessor, listen } from '../runtime/presence.js';
import { heldWindow } from '../tab/mishaps.js';
import { fullSeal, holdingSeal, noteHeld } from './seal.js';
/** @import { Seal } from './seal.js' */

/** @param {unknown} url */
function absolute(url) {
  try {
    return new URL(`${url}`, document.baseURI).href;
  } catch {
    return `${url}`;
  }
}

/** @param {Seal} seal @param {string} url */
function isAllowed(seal, url) {
  return seal.allowed !== '' && new RegExp(seal.allowed).test(url);
}

/**
 * The seal that holds this request, if one does. The host parses what may be a GraphQL query, where it gets to see it.
 * @param {string} method
 * @param {string} url
 * @param {unknown} body
 */
function sealOnRequest(method, url, body) {
  const seal = /^(GET|HEAD|OPTIONS)$/.test(method) || !/^https?:/.test(url) ? null : holdingSeal();
  if (!seal || isAllowed(seal, url)) return null;
  // WebKit shows the inspector no request of a page that a service worker controls: InspectorNetworkAgent.cpp.
  const isSeen = !seal.lingers && (seal.screened || !navigator.serviceWorker?.controller);
  const mayBeQuery = body instanceof Request || (typeof body === 'string' && body.includes('"query"'));
  if (isSeen && method === 'POST' && mayBeQuery) return null;
  noteHeld('request', method, url);
  return seal;
}

/** @param {Seal} seal @param {(succeed: boolean) => void} answer */
function answerLater(seal, answer) {
  if (seal.lingers) answer(false);
  else seal.waiting.push(answer);
}

function hookFetch() {
  hook(window, 'fetch', (original, self, args) => {
    const [input, options] = args;
    const request = input instanceof Request ? input : undefined;
    const method = `${options?.method ?? request?.method ?? 'GET'}`.toUpperCase();
    const seal = sealOnRequest(method, request?.url ?? absolute(input), options?.body ?? request);
    if (seal) {
      return new Promise((resolve, reject) => {
        answerLater(seal, (succeed) => (succeed ? resolve(new Response(null, { status: 204 })) : reject(new TypeError('Load failed'))));
      });
    }
    // The inspector is not shown a request that may outlive its page.
    if (fullSeal() && (options?.keepalive || request?.keepalive)) return original.call(self, input, { ...options, keepalive: false });
    return Reflect.apply(original, self, args);
  });
}

function hookXMLHttpRequest() {
  /** @type {WeakMap<XMLHttpRequest, {method: string, url: string, waits: boolean}>} */
  const opened = new WeakMap();
  const { open } = XMLHttpRequest.prototype;
  hook(XMLHttpRequest.prototype, 'open', (original, request, args) => {
    opened.set(request, { method: `${args[0]}`.toUpperCase(), url: absolute(args[1]), waits: args.length > 2 && !args[2] });
    return Reflect.apply(original, request, args);
  });
  hook(XMLHttpRequest.prototype, 'send', (original, request, args) => {
    const { method = 'GET', url = '', waits = false } = opened.get(request) ?? {};
    // Nor is the inspector shown a synchronous request.
    const seal = sealOnRequest(method, url, waits ? undefined : args[0]);
    if (!seal) return Reflect.apply(original, request, args);
    answerLater(seal, (succeed) => {
      open.call(request, 'GET', succeed ? 'data:,' : 'data:', true);
      original.call(request);
    });
    return undefined;
  });
}

/**
 * @param {any} kind a class
 * @param {string} name its method that sends
 * @param {(self: any, seal: Seal) => 'socket' | 'worker' | 'tab' | undefined} heldAs
 */
function hookMessages(kind, name, heldAs) {
  hook(kind?.prototype, name, (original, self, args) => {
    const seal = holdingSeal();
    const held = seal && heldAs(self, seal);
    if (held) return noteHeld(held, undefined, held === 'socket' ? self.url : self.scriptURL);
    if (name === 'postMessage') noteTransfers(self, args[1]?.transfer ?? args[1]);
    return Reflect.apply(original, self, args);
  });
}

/**
 * What each port that leads out of the document leads to. Frameworks schedule their work through ports that do not.
 * @type {WeakMap<object, object>}
 */
const farEnds = new WeakMap();
/** @type {WeakMap<object, object>} */
const twins = new WeakMap();

/** @param {object} receiver @param {unknown} transferred */
function noteTransfers(receiver, transferred) {
  for (const item of Array.isArray(transferred) ? transferred : []) {
    const twin = twins.get(item);
    if (twin) farEnds.set(twin, farEnds.get(receiver) ?? receiver);
  }
}

function followPorts() {
  const names = ['port1', 'port2'];
  const readers = names.map((name) => Object.getOwnPropertyDescriptor(MessageChannel.prototype, name)?.get);
  for (const name of names) {
    hookAccessor(MessageChannel.prototype, name, 'get', (read, channel) => {
      const [first, second] = readers.map((reader) => reader?.call(channel));
      twins.set(first, second).set(second, first);
      return read.call(channel);
    });
  }
  hookAccessor(window.SharedWorker?.prototype, 'port', 'get', (read, worker) => {
    const port = read.call(worker);
    farEnds.set(port, worker);
    return port;
  });
  hookAccessor(MessageEvent.prototype, 'ports', 'get', (read, event) => {
    const ports = read.call(event);
    const sender = event.target instanceof MessagePort ? farEnds.get(event.target) : event.target;
    if (sender && sender !== window) for (const port of ports) farEnds.set(port, sender);
    return ports;
  });
}

function hookWorkers() {
  // A dedicated worker ends with its page, and may be what gives the suggestions.
  /** @param {object | undefined} receiver @param {Seal} seal */
  const toWorker = (receiver, seal) => (!receiver || (seal.screened && receiver instanceof Worker) ? undefined : 'worker');
  followPorts();
  hookMessages(Worker, 'postMessage', toWorker);
  hookMessages(window.ServiceWorker, 'postMessage', toWorker);
  hookMessages(MessagePort, 'postMessage', (port, seal) => toWorker(farEnds.get(port), seal));
  hookMessages(window.BroadcastChannel, 'postMessage', () => 'tab');
}

/**
 * Whether to keep a form from being sent. An opener may send one that only reads.
 * @param {HTMLFormElement} form
 * @param {Element | null} [submitter]
 */
function holdsForm(form, submitter) {
  const seal = holdingSeal();
  const method = (submitter?.getAttribute('formmethod') ?? form.getAttribute('method') ?? 'GET').toUpperCase();
  const url = absolute(submitter?.getAttribute('formaction') ?? form.getAttribute('action') ?? location.href);
  if (!seal || method === 'DIALOG' || (seal.forOpener && (method !== 'POST' || isAllowed(seal, url)))) return false;
  noteHeld('form', method, url);
  return true;
}

/**
 * Also listened for in a field's shadow root, which the event does not leave.
 * @param {Event} event
 */
export function refuseSubmit(event) {
  if (!holdsForm(/** @type {HTMLFormElement} */ (event.target), /** @type {SubmitEvent} */ (event).submitter)) return;
  event.preventDefault();
  if (fullSeal()) event.stopImmediatePropagation();
}

/** A new tab would be under no seal. @param {Event} click */
function refuseNewTab(click) {
  const link = fullSeal() && click.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!link || !link.matches('[href]:is([download], [ping], [target]:not([target=""], [target=_self]))')) return;
  click.preventDefault();
  noteHeld('tab', 'GET', link.href);
}

export function hookSending() {
  hookFetch();
  hookXMLHttpRequest();
  hookWorkers();
  hook(Navigator.prototype, 'sendBeacon', (original, self, args) => {
    return sealOnRequest('POST', absolute(args[0]), undefined) ? true : Reflect.apply(original, self, args);
  });
  hookMessages(WebSocket, 'send', (socket, seal) => (isAllowed(seal, socket.url) ? undefined : 'socket'));
  hookMessages(window.RTCDataChannel, 'send', () => 'socket');
  listen('submit', refuseSubmit);
  hook(HTMLFormElement.prototype, 'submit', (original, form) => {
    if (!holdsForm(form)) original.call(form);
  });
  hook(HTMLFormElement.prototype, 'requestSubmit', (original, form, args) => {
    if (!fullSeal() || !holdsForm(form, args[0])) Reflect.apply(original, form, args);
  });
  listen('click', refuseNewTab);
  hook(window, 'open', (original, self, args) => {
    if (!fullSeal()) return Reflect.apply(original, self, args);
    noteHeld('tab', 'GET', absolute(args[0] ?? ''));
    heldWindow(`${args[1]}`);
    return null;
  });
}
