// A context's cookies. The phone sets any cookie, but Safari's inspector shows only those that go with an open page.

const fs = require('node:fs/promises');
const os = require('node:os');
const path = require('node:path');
/** @import { Cookie } from '@playwright/test' */

/** @param {Cookie} cookie */
const keyOf = ({ name, domain, path }) => `${name} ${domain} ${path}`;

/**
 * @param {Cookie} cookie
 * @param {string} address
 */
function goesTo(cookie, address) {
  const { hostname, pathname, protocol } = new URL(address);
  const isHost = cookie.domain.startsWith('.') ? `.${hostname}`.endsWith(cookie.domain) : hostname === cookie.domain;
  return isHost && pathname.startsWith(cookie.path) && (!cookie.secure || protocol === 'https:' || hostname === 'localhost');
}

/**
 * @param {any} given as addCookies takes it
 * @returns {Cookie}
 */
function complete({ url, ...cookie }) {
  if (!url && !(cookie.domain && cookie.path)) throw new Error('Cookie should have a url or a domain/path pair');
  const at = url && new URL(url);
  const place = at && { domain: at.hostname, path: at.pathname.replace(/[^/]*$/, ''), secure: at.protocol === 'https:' };
  const defined = Object.entries(cookie).filter(([, value]) => value !== undefined);
  return { expires: -1, httpOnly: false, secure: false, sameSite: 'Lax', ...Object.fromEntries(defined), ...place };
}

class Cookies {
  /** As they were last set or seen. @type {Map<string, Cookie>} */
  #known = new Map();
  /** Those that were added while there was no page to set them through. @type {Cookie[]} */
  #waiting = [];
  /** The hosts that may have set cookies since all were last read. @type {Set<string>} */
  #heardFrom = new Set();
  #context;

  /** @param {any} context */
  constructor(context) {
    this.#context = context;
  }

  /** @returns {any[]} */
  get #pages() {
    return this.#context.pages().map((/** @type {any} */ page) => page.delegate);
  }

  /**
   * @param {string} url
   * @param {string} type
   */
  noteRequest(url, type) {
    if (['Document', 'XHR', 'Fetch'].includes(type)) this.#heardFrom.add(new URL(url).hostname);
  }

  /** @param {object[]} given */
  async add(given) {
    const cookies = given.map(complete);
    for (const cookie of cookies) this.#known.set(keyOf(cookie), cookie);
    this.#waiting.push(...cookies);
    if (this.#pages.length) await this.giveTo(this.#pages[0]);
  }

  /** @param {any} page */
  async giveTo(page) {
    /** @type {object[]} */
    const cookies = [];
    // Of two with one name, the later stands.
    const latest = new Map(this.#waiting.splice(0).map((cookie) => [keyOf(cookie), cookie]));
    for (const { name, value, domain, path, expires, httpOnly, secure, sameSite } of latest.values()) {
      const session = expires === -1;
      if (!session && expires * 1000 <= Date.now()) {
        await page.deleteCookies([{ cookieName: name, url: `${secure ? 'https' : 'http'}://${domain.replace(/^\./, '')}${path}` }]);
      } else {
        cookies.push({ name, value, domain, path, httpOnly, secure, sameSite, session, expires: session ? 0 : expires * 1000 });
      }
    }
    // The tab in which the phone sets another site's cookies is no popup.
    if (cookies.length) await this.#context.whileToolsRun(() => page.ask('setCookies', { cookies }));
  }

  /** @param {any} page */
  async keepThoseOf(page) {
    const address = page._page.mainFrame().url();
    const shown = address.startsWith('http') && (await page.getCookies().catch(() => undefined));
    if (!shown) return;
    for (const [key, cookie] of this.#known) if (goesTo(cookie, address)) this.#known.delete(key);
    for (const { name, value, domain, path, session, expires, httpOnly, secure, sameSite } of shown) {
      const cookie = { name, value, domain, path, expires: session ? -1 : expires / 1000, httpOnly, secure, sameSite };
      this.#known.set(keyOf(cookie), cookie);
    }
  }

  /** Saving the login visits every site that the phone has been to, which takes a moment. */
  async #readEverySite() {
    const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'ios-safari-'));
    const file = path.join(folder, 'login.json');
    try {
      await this.#context.call('storage', { action: 'save', path: file });
      for (const cookie of JSON.parse(await fs.readFile(file, 'utf8')).cookies) this.#known.set(keyOf(cookie), cookie);
    } catch (error) {
      if (!/nothing was saved: log in first/.test(`${error}`)) throw error;
    } finally {
      await fs.rm(folder, { recursive: true });
    }
    this.#heardFrom.clear();
  }

  /** @param {string[]} urls */
  async get(urls) {
    const open = this.#pages.map((page) => new URL(page._page.mainFrame().url() || 'about:blank').hostname);
    const wanted = urls.length ? urls.map((url) => new URL(url).hostname) : [...this.#heardFrom];
    if (wanted.some((host) => this.#heardFrom.has(host) && !open.includes(host))) await this.#readEverySite();
    for (const page of this.#pages) await this.keepThoseOf(page);
    const isAlive = (/** @type {Cookie} */ { expires }) => expires === -1 || expires * 1000 > Date.now();
    return [...this.#known.values()].filter((cookie) => isAlive(cookie) && (!urls.length || urls.some((url) => goesTo(cookie, url))));
  }

  async clear() {
    await this.add((await this.get([])).map((cookie) => ({ ...cookie, expires: 0 })));
  }
}

module.exports = { Cookies };
