// A browser context that is one phone. Its pages are the phone's tabs.

const { randomUUID } = require('node:crypto');
const fs = require('node:fs/promises');
const path = require('node:path');
const { Cookies } = require('./cookies.js');
/** @import { Download, RunningPhone, Tab } from './phone.js' */
/** @import { IosSafariOptions } from '../playwright.d.ts' */

/** Why each of these options of a context cannot be had. @type {Record<string, (value: any) => string | false>} */
const impossible = {
  javaScriptEnabled: (on) => !on && 'the phone is driven through scripts in its pages',
  bypassCSP: (on) => on && "Safari's inspector cannot turn a content security policy off",
  proxy: () => "Safari's inspector cannot set a proxy",
  clientCertificates: (list) => list.length > 0 && "Safari's inspector cannot give a certificate",
  forcedColors: (mode) => mode === 'active' && 'iOS has no forced colours',
};

/**
 * @param {any} WVBrowserContext
 * @param {{Transport: any, Connection: any, Page: any}} classes
 */
function contextClass(WVBrowserContext, { Transport, Connection, Page }) {
  return class PhoneContext extends WVBrowserContext {
    /** @param {Record<string, unknown>} options */
    static refuseWhatCannotWork(options) {
      for (const [name, whyNot] of Object.entries(impossible)) {
        const why = options[name] !== undefined && whyNot(options[name]);
        if (why) throw new Error(`The option ${name} does not work on the phone: ${why}.`);
      }
    }

    /** The tabs that are pages, by id. @type {Map<string, any>} */
    #pages = new Map();
    /** Blank tabs that the next new pages can take. @type {Set<string>} */
    #spare = new Set();
    /** Every tab that is not news. @type {Set<string>} */
    #known = new Set();
    /** While a tool runs, a new tab may be the tool's own. */
    #toolsRunning = 0;
    #mayLocate = false;
    #release;
    /** The page that was last acted on. @type {any} */
    lastUsed;
    /** The origins that the test has gone to by their addresses. @type {Set<string>} */
    opened = new Set();
    /** Whether the test may mean to answer a dialog. The fixture knows better. */
    awaitsDialog = () => true;

    /**
     * @param {any} browser
     * @param {any} options
     * @param {RunningPhone} phone
     * @param {IosSafariOptions & {stockAgents: string[]}} settings
     * @param {() => void} release
     */
    constructor(browser, options, phone, settings, release) {
      super(browser);
      const { viewport, screen, pixelRatio } = phone.description;
      // What one of Playwright's devices says of itself gives way to the phone.
      const userAgent = settings.stockAgents.includes(options.userAgent) ? undefined : options.userAgent;
      this._options = { ...options, viewport, screen, userAgent, deviceScaleFactor: pixelRatio, hasTouch: true, isMobile: true };
      this._isPersistentContext = false;
      this._selectors = new /** @type {any} */ (this)._selectors.constructor(options.selectorEngines ?? [], options.testIdAttributeName);
      this.phone = phone;
      this.settings = settings;
      this.jar = new Cookies(this);
      this.#release = release;
    }

    async initialize() {
      for (const tab of await this.phone.tabs()) {
        this.#known.add(tab.id);
        this.#spare.add(tab.id);
      }
      await this.phone.listen(({ tabs, download }) => {
        if (tabs && !this.#toolsRunning) this.#adoptPopups(tabs);
        if (download) void this.#deliver(download);
      });
      await super.initialize();
      const { locale, timezoneId, offline, httpCredentials } = this._options;
      // Any emulation makes every request wait for the inspector, so the phone's own language is not asked for.
      if (locale && locale !== 'en-US') await this.#emulate({ locale });
      if (timezoneId) await this.#emulate({ timezone: timezoneId });
      if (offline) await this.doUpdateOffline();
      if (httpCredentials) await this.doSetHTTPCredentials(httpCredentials);
    }

    /**
     * @param {string} tool
     * @param {object} [args]
     */
    call(tool, args) {
      return this.whileToolsRun(() => this.phone.call(tool, args));
    }

    /**
     * @template T
     * @param {() => Promise<T>} work
     */
    async whileToolsRun(work) {
      this.#toolsRunning++;
      try {
        return await work();
      } finally {
        const tabs = await this.phone.tabs().catch(() => []);
        if (--this.#toolsRunning === 0) this.#adoptPopups(tabs);
      }
    }

    /** @param {object} settings */
    async #emulate(settings) {
      await this.call('emulate', settings);
    }

    /** @param {Tab[]} tabs */
    #adoptPopups(tabs) {
      for (const tab of tabs) {
        if (!this.#known.has(tab.id) && !this.isClosingOrClosed()) this.#attach(tab, this.lastUsed?._page);
      }
    }

    /**
     * @param {Tab} tab
     * @param {any} [opener]
     */
    #attach(tab, opener) {
      const { protocolLogger, browserLogsCollector } = this._browser.options;
      const transport = new Transport(tab.webSocketDebuggerUrl, this.phone.headers);
      const connection = new Connection(transport, () => this.#forget(tab.id, page), protocolLogger, browserLogsCollector);
      const page = new Page(this, connection, tab.id, opener);
      this.#known.add(tab.id);
      this.#spare.delete(tab.id);
      this.#pages.set(tab.id, page);
      this.lastUsed = page;
      transport.open();
      return page;
    }

    /**
     * @param {string} id
     * @param {any} page
     */
    #forget(id, page) {
      if (this.#pages.get(id) !== page) return;
      this.#pages.delete(id);
      if (this.lastUsed === page) this.lastUsed = [...this.#pages.values()].at(-1);
      page.connection.close();
      page.didClose();
    }

    possiblyUninitializedPages() {
      return [...this.#pages.values()].map((page) => page._page);
    }

    doCreateNewPage() {
      return this.whileToolsRun(async () => {
        let tab = (await this.phone.tabs()).find(({ id }) => this.#spare.has(id));
        if (!tab) {
          await this.phone.call('tab', { action: 'new' });
          tab = (await this.phone.tabs()).findLast(({ id }) => !this.#known.has(id));
        }
        if (!tab) throw new Error('The phone opened no new tab.');
        const page = this.#attach(tab)._page;
        await page.waitForInitializedOrError();
        await this.jar.giveTo(page.delegate);
        return page;
      });
    }

    /**
     * Safari closes only a tab that has no history, and the tools need one tab. So a tab may be emptied and kept.
     * @param {any} page
     */
    async closeTab(page) {
      const tabs = await this.phone.tabs();
      const index = tabs.findIndex(({ id }) => id === page.tabId);
      await this.jar.keepThoseOf(page);
      this.#forget(page.tabId, page);
      if (index < 0) return;
      if (tabs.length > 1 && page.canClose) {
        await this.call('tab', { action: 'close', page: index }).catch(() => {}); // it is no page any more
        return;
      }
      await this.call('navigate', { url: 'about:blank', page: index });
      this.#spare.add(page.tabId);
    }

    /** @param {Download} download */
    async #deliver({ url, name, path: file, error }) {
      const page = this.lastUsed?.opener?.delegate ?? this.lastUsed;
      if (!page) return;
      const id = randomUUID();
      const { downloadsPath } = this._browser.options;
      if (file) {
        await fs.mkdir(downloadsPath, { recursive: true });
        await fs.copyFile(file, path.join(downloadsPath, id)).catch((failure) => (error = failure.message));
      }
      this._browser.downloadCreated(page._page, id, url, name);
      this._browser.downloadFinished(id, error);
    }

    /** A download is told of only once it has ended. */
    async cancelDownload() {}

    /** @param {string[]} urls */
    doGetCookies(urls) {
      return this.jar.get(urls);
    }

    /** @param {object[]} cookies */
    addCookies(cookies) {
      return this.jar.add(cookies);
    }

    doClearCookies() {
      return this.jar.clear();
    }

    /**
     * @param {string} _origin
     * @param {string[]} permissions
     */
    async doGrantPermissions(_origin, permissions) {
      const others = permissions.filter((name) => name !== 'geolocation');
      if (others.length) throw new Error(`The phone can grant only geolocation. Safari asks the person for ${others.join(', ')}.`);
      this.#mayLocate ||= permissions.length > 0;
      await this.setGeolocation(this._options.geolocation);
    }

    async doClearPermissions() {
      if (this.#mayLocate) await this.#emulate({ geolocation: '' });
      this.#mayLocate = false;
    }

    /** @param {{latitude: number, longitude: number} | undefined} place */
    async setGeolocation(place) {
      this._options.geolocation = place;
      if (this.#mayLocate) await this.#emulate({ geolocation: place ? `${place.latitude},${place.longitude}` : '' });
    }

    doUpdateOffline() {
      return this.#emulate({ offline: !!this._options.offline });
    }

    /** @param {any} given */
    async doSetHTTPCredentials(given) {
      this._options.httpCredentials = given;
      this.requestInterceptors = this.requestInterceptors.filter((/** @type {unknown} */ other) => other !== this.#authorize);
      if (given) this.requestInterceptors.push(this.#authorize);
      await this.doUpdateRequestInterception();
    }

    /**
     * Safari would answer a challenge with a form of its own, so the header goes with the first request. Credentials
     * that name no origin go only to those that the test has opened itself.
     * @param {any} route
     * @param {any} request
     */
    #authorize = (route, request) => {
      const { origin } = new URL(request.url());
      const isFor = (/** @type {{origin?: string}} */ login) =>
        login.origin ? new URL(login.origin).origin === origin : this.opened.has(origin);
      const login = request.headerValue('authorization') ? undefined : [this._options.httpCredentials].flat().find(isFor);
      const value = login && `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
      const headers = login && [...request.headers(), { name: 'Authorization', value }];
      route.continue({ isFallback: true, headers }).catch(() => {}); // its page may have gone
    };

    async doClose() {
      for (const [id, page] of this.#pages) this.#forget(id, page);
      if (this.settings.shared) await this.phone.call('emulate', { reset: true }).catch(() => {}); // it may have been stopped
      this.#release();
    }
  };
}

module.exports = { contextClass };
