// One running phone, reached through `ios-safari endpoint`.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { Readable } = require('node:stream');
const { findProgram } = require('./program.js');
/** @import { ChildProcessWithoutNullStreams } from 'node:child_process' */
/** @import { IosSafariOptions, ToolResult } from '../playwright.d.ts' */

/** @typedef {{width: number, height: number}} Size */
/** @typedef {{name: string, device: string, viewport: Size, screen: Size, pixelRatio: number}} Description */
/** @typedef {{id: string, url: string, webSocketDebuggerUrl: string}} Tab */
/** @typedef {Phone} RunningPhone */
/** @typedef {{url: string, name: string, path?: string, error?: string}} Download */

/**
 * @param {IosSafariOptions} settings
 * @returns {string[]}
 */
function flagsOf({ device, phone, safari, orientation, shared, args = [] }) {
  const named = { device, phone, safari, orientation, name: typeof shared === 'string' ? shared : undefined };
  const flags = Object.entries(named).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  return [...flags, ...args, shared ? '--until-eof' : '--own'];
}

class Phone {
  /**
   * The endpoint ends its phone when its standard input closes, which happens however this process ends. It has a
   * process group of its own, so that it is still there to do that when ours is killed.
   * @param {IosSafariOptions} settings
   */
  static async start(settings) {
    const endpoint = spawn(findProgram(), ['endpoint', ...flagsOf(settings)], { detached: true });
    let complaint = '';
    endpoint.stderr.on('data', (text) => (complaint += text));
    const ended = once(endpoint, 'close');
    const [line] = await Promise.race([once(createInterface(endpoint.stdout), 'line'), ended.then(() => [''])]);
    if (!line) throw new Error(`The phone did not start. ${complaint.trim()}`);
    const phone = new Phone(endpoint, new URL(line), ended);
    try {
      phone.description = /** @type {Description} */ (await (await phone.#fetch('/phone')).json());
    } catch (error) {
      await phone.stop();
      throw error;
    }
    return phone;
  }

  /** @type {Description} */
  description = /** @type {any} */ (undefined);
  #endpoint;
  #ended;

  /**
   * @param {ChildProcessWithoutNullStreams} endpoint
   * @param {URL} address
   * @param {Promise<unknown>} ended
   */
  constructor(endpoint, address, ended) {
    this.#endpoint = endpoint;
    this.#ended = ended;
    this.origin = address.origin;
    this.headers = { Authorization: `Bearer ${address.searchParams.get('token')}` };
  }

  async stop() {
    this.#endpoint.stdin.end();
    await this.#ended;
  }

  /**
   * @param {string} path
   * @param {RequestInit} [options]
   */
  async #fetch(path, options) {
    const response = await fetch(this.origin + path, { headers: this.headers, ...options });
    if (!response.ok) throw new Error((await response.text()).trim());
    return response;
  }

  async tabs() {
    return /** @type {Tab[]} */ (await (await this.#fetch('/json')).json());
  }

  /** The screen with its keyboard and bars, as JPEG. */
  async screen() {
    return Buffer.from(await (await this.#fetch('/phone/screen')).arrayBuffer());
  }

  /**
   * @param {string} tool
   * @param {object} [args]
   * @returns {Promise<ToolResult>}
   */
  async call(tool, args = {}) {
    const path = `/phone/tools/${encodeURIComponent(tool)}?dir=${encodeURIComponent(process.cwd())}`;
    const response = await this.#fetch(path, { method: 'POST', body: JSON.stringify(args) });
    const { text, plain, notice, png, problems, failed } = /** @type {any} */ (await response.json());
    if (failed) throw new Error(`${tool} failed: ${text}`);
    return { value: plain || !text ? text : JSON.parse(text), notice, picture: png ? Buffer.from(png, 'base64') : undefined, problems };
  }

  /**
   * Tells of each change among the tabs, and of each download that has ended, until the phone stops.
   * @param {(event: {tabs?: Tab[], download?: Download}) => void} listener
   */
  async listen(listener) {
    const { body } = await this.#fetch('/phone/events');
    const lines = createInterface(Readable.fromWeb(/** @type {any} */ (body)));
    lines.on('line', (line) => listener(JSON.parse(line)));
    lines.on('error', () => {}); // the tabs' own sockets tell of a phone that has gone
  }
}

/**
 * Each context gets a phone that has never been used, since only that has no cache, storage or service worker. The next
 * one starts while a test runs.
 */
class Phones {
  /** @type {Promise<Phone> | undefined} */
  #next;
  /** @type {Promise<unknown>[]} */
  #stopping = [];
  #settings;

  /** @param {IosSafariOptions} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  /** @param {boolean} insecure whether it takes any certificate */
  async take(insecure) {
    if (insecure) return Phone.start({ ...this.#settings, args: [...(this.#settings.args ?? []), '--insecure'] });
    const taken = this.#next ?? Phone.start(this.#settings);
    this.#next = undefined;
    const phone = await taken;
    // A second VM would take more memory and time than it saves.
    if (phone.description.device === 'sim' && !this.#settings.shared) {
      this.#next ??= Phone.start(this.#settings);
      this.#next.catch(() => {}); // whoever takes it hears of that
    }
    return phone;
  }

  /** @param {Phone} phone one that has only been looked at */
  putBack(phone) {
    if (this.#next) this.discard(this.#next);
    this.#next = Promise.resolve(phone);
  }

  /** @param {Phone | Promise<Phone>} phone */
  discard(phone) {
    this.#stopping.push(Promise.resolve(phone).then((started) => started.stop(), () => {}));
  }

  async close() {
    if (this.#next) this.discard(this.#next);
    await Promise.all(this.#stopping);
  }
}

module.exports = { Phone, Phones };
