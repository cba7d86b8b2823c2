// Playwright Test, with its `page` on the phone.

const base = require('@playwright/test');
const { behind, launch } = require('./lib/browser.js');
const { checkScreen } = require('./lib/check.js');
const { followTyping } = require('./lib/typing.js');
/** @import { BrowserContext, Page, WorkerInfo } from '@playwright/test' */
/** @import { CheckOptions, IosSafariOptions } from './playwright.d.ts' */

/**
 * A project is on the phone if it has the setting. Where no project has, changing the import is enough for each one
 * that names no browser, or names an iPhone.
 * @param {IosSafariOptions | false | undefined} given
 * @param {WorkerInfo} worker
 * @returns {IosSafariOptions | undefined}
 */
function settingsOf(given, { config, project }) {
  if (given !== undefined) return given || undefined;
  if (config.projects.some(({ use }) => /** @type {any} */ (use).iosSafari)) return undefined;
  const { browserName, defaultBrowserType, channel, userAgent } = project.use;
  return !(browserName || defaultBrowserType || channel) || userAgent?.includes('iPhone') ? {} : undefined;
}

/** @param {BrowserContext} context */
const isOnPhone = (context) => !!behind(context).phone;

/** @param {BrowserContext} context */
const settingsOfCheck = (context) => {
  const { check } = behind(context).settings;
  return typeof check === 'object' ? check : {};
};

const test = /** @type {typeof import('./playwright.d.ts').test} */ (base.test).extend({
  iosSafari: [undefined, /** @type {any} */ ({ scope: 'worker', option: true })],

  // To name the stock fixture here would launch its browser for the phone's projects too, where it may not be installed.
  browser: [
    async ({ playwright, browserName, connectOptions, iosSafari }, use, worker) => {
      const settings = settingsOf(iosSafari, worker);
      const stock = playwright[browserName];
      const launchStock = () => (connectOptions ? stock.connect(connectOptions.wsEndpoint, connectOptions) : stock.launch());
      const browser = await (settings ? launch(playwright, settings) : launchStock());
      await use(browser);
      await browser.close({ reason: 'Test ended.' });
    },
    { scope: 'worker', timeout: 0 },
  ],

  browserName: [
    ({ defaultBrowserType, iosSafari }, use, worker) => use(settingsOf(iosSafari, worker) ? 'webkit' : defaultBrowserType),
    /** @type {any} */ ({ scope: 'worker', option: true, box: true }),
  ],

  context: async ({ context }, use, testInfo) => {
    /** @type {string[]} */
    const failures = [];
    if (isOnPhone(context) && behind(context).settings.check) {
      followTyping(context, async (page) => {
        const checking = checkScreen(page, settingsOfCheck(context), testInfo);
        const { passed, report } = await checking.catch((error) => ({ passed: false, report: error.message }));
        if (!passed) failures.push(report);
      });
    }
    const listens = (/** @type {any} */ emitter) => emitter.listenerCount('dialog') > 0;
    if (isOnPhone(context)) behind(context).awaitsDialog = () => [context, ...context.pages()].some(listens);
    await use(context);
    if (failures.length) throw new Error(`A screen on which the test types fails the iPhone check.\n\n${failures.join('\n\n')}`);
  },

  phone: async ({ context, page: _ }, use, testInfo) => {
    testInfo.skip(!isOnPhone(context), 'It uses the fixture phone, and this project is not on one.');
    const server = behind(context);
    await use({ ...server.phone.description, call: (tool, args) => base.test.step(`phone.call ${tool}`, () => server.call(tool, args)) });
  },
});

const expect = base.expect.extend({
  /**
   * @param {Page} page
   * @param {CheckOptions} [options]
   */
  async toPassIPhoneCheck(page, options) {
    if (typeof page?.context !== 'function') throw new Error('toPassIPhoneCheck takes a page. For a part of it, give a selector.');
    const testInfo = base.test.info();
    if (!isOnPhone(page.context())) {
      const description = `The project ${JSON.stringify(testInfo.project.name)} is not on a phone: it has no iosSafari in its use.`;
      testInfo.annotations.push({ type: 'iPhone check skipped', description });
      return { pass: !this.isNot, message: () => description };
    }
    const { passed, report } = await checkScreen(page, { ...settingsOfCheck(page.context()), ...options }, testInfo);
    const hint = this.utils.matcherHint('toPassIPhoneCheck', 'page', '', { isNot: this.isNot });
    return { name: 'toPassIPhoneCheck', pass: passed, message: () => `${hint}\n\n${report}` };
  },
});

// Each name is spelt out, since that is how Node.js finds the names that an ES module can import.
const { chromium, defineConfig, devices, firefox, mergeExpects, mergeTests, request, selectors, webkit } = base;
module.exports = { test, expect, chromium, defineConfig, devices, firefox, mergeExpects, mergeTests, request, selectors, webkit };
