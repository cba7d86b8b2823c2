// A Playwright browser whose contexts are phones.
//
// Playwright's client for stock WebKit has one context, makes no pages, and sends input by script. Its classes run in
// this process, so we extend them with what they lack. The rest of Playwright then works as it does on any browser. The
// classes are not public, which is why the package names the versions of Playwright that it takes.

const { contextClass } = require('./context.js');
const { pageClass } = require('./page.js');
const { Phone, Phones } = require('./phone.js');
/** @import { Browser, PlaywrightWorkerArgs } from '@playwright/test' */
/** @import { IosSafariOptions } from '../playwright.d.ts' */

/**
 * The object in Playwright's server that stands behind one of its public ones.
 * @param {object} object
 * @returns {any}
 */
function behind(object) {
  return /** @type {any} */ (object)._connection.toImpl(object);
}

/** Playwright's own fixtures say where traces and videos are collected. @param {any} playwright */
function foldersOf({ _defaultLaunchOptions: { tracesDir, artifactsDir } }) {
  return { tracesDir, artifactsDir, downloadsPath: artifactsDir };
}

function requireTestedVersion() {
  const { version } = require(require.resolve('@playwright/test/package.json'));
  const wanted = require('../package.json').peerDependencies['@playwright/test'];
  const minorOf = (/** @type {string} */ text) => text.match(/\d+\.\d+/)?.[0];
  if (minorOf(version) !== minorOf(wanted)) {
    const remedy = `npm install -D @playwright/test@${wanted}`;
    throw new Error(`ios-safari works with Playwright ${minorOf(wanted)}, and this is ${version}: ${remedy}`);
  }
}

/**
 * @param {PlaywrightWorkerArgs['playwright']} playwright
 * @param {IosSafariOptions} settings
 * @returns {Promise<Browser>} closing it stops its phones
 */
async function launch(playwright, settings) {
  requireTestedVersion();
  const phones = new Phones(settings);
  const first = await Phone.start(settings);
  phones.putBack(first);
  try {
    const browser = await playwright.webkit.connectOverCDP(first.origin, { headers: first.headers });
    const stockAgents = Object.values(playwright.devices).map((device) => device.userAgent);
    await extend(behind(browser), phones, { ...settings, stockAgents });
    Object.assign(behind(browser).options, foldersOf(playwright));
    return browser;
  } catch (error) {
    await phones.close();
    throw error;
  }
}

/**
 * @param {any} browser a WVBrowser that has just connected, and so has one of each class
 * @param {InstanceType<typeof Phones>} phones
 * @param {IosSafariOptions & {stockAgents: string[]}} settings
 */
async function extend(browser, phones, settings) {
  const { transport, connection, page } = browser._firstTab();
  const classes = { Transport: transport.constructor, Connection: connection.constructor, Page: pageClass(page.constructor) };
  const PhoneContext = contextClass(browser._context.constructor, classes);
  for (const id of [...browser._tabs.keys()]) browser._detachTab(id);
  browser._context._didCloseInternal();

  /** @type {Set<any>} */
  const contexts = new Set();
  const shutDown = browser.options.browserProcess.close;
  const close = async () => {
    await Promise.all([...contexts].map((context) => context.doClose()));
    await phones.close();
    await shutDown();
  };
  browser.options.browserProcess = { close, kill: close };
  browser.contexts = () => [...contexts];
  browser.isConnected = () => !browser._didCloseFired;
  browser.doCreateNewContext = async (/** @type {any} */ options) => {
    PhoneContext.refuseWhatCannotWork(options);
    if (settings.shared && contexts.size > 0) throw new Error('A shared phone is one context, and it is in use.');
    const phone = await phones.take(!!options.ignoreHTTPSErrors && !settings.shared);
    const context = new PhoneContext(browser, options, phone, settings, () => contexts.delete(context) && phones.discard(phone));
    contexts.add(context);
    try {
      await context.initialize();
    } catch (error) {
      await context.doClose();
      throw error;
    }
    return context;
  };
}

module.exports = { behind, launch };
