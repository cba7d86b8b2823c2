// Finding each screen on which a test types, for the setting that checks them all.

const { fieldsOnScreen } = require('./inpage.js');
/** @import { BrowserContext, Frame, Page } from '@playwright/test' */

/**
 * Has `before` run ahead of each call of an object's methods.
 * @param {any} object
 * @param {string[]} methods
 * @param {(...args: any[]) => Promise<void>} before
 */
function precede(object, methods, before) {
  for (const method of methods) {
    const original = object[method];
    object[method] = async (/** @type {unknown[]} */ ...args) => {
      await before(...args);
      return original.apply(object, args);
    };
  }
}

/**
 * Calls `found` just before the first typing on each screen. A screen is new if it has a field that no earlier one at
 * that address had, so a dialog counts, and the same form again does not.
 * @param {BrowserContext} context
 * @param {(page: Page) => Promise<void>} found
 */
function followTyping(context, found) {
  /** @type {Set<string>} */
  const seen = new Set();

  /** @param {Page} page */
  const look = async (page) => {
    const inFrames = await Promise.all(page.frames().map((frame) => frame.evaluate(fieldsOnScreen).catch(() => [])));
    const fields = inFrames.flat().filter((field) => !seen.has(field));
    for (const field of fields) seen.add(field);
    if (fields.length) await found(page);
  };

  /** Locators, and a page's own methods, all end in these of a frame. @param {Frame} frame */
  const follow = (frame) =>
    precede(frame, ['fill', 'type', 'press'], async (selector, _, options) => {
      // If the field never comes, the call itself says so.
      await frame.locator(selector).first().waitFor({ timeout: options?.timeout }).catch(() => {});
      await look(frame.page());
    });

  context.on('page', (page) => {
    page.frames().forEach(follow);
    page.on('frameattached', follow);
    precede(page.keyboard, ['type', 'insertText'], () => look(page));
  });
}

module.exports = { followTyping };
