// Playwright's keyboard, as the keys on the phone's screen.

const { sendHardwareKey } = require('./inpage.js');

/** @typedef {{key: string, code: string, keyCode: number, text: string}} Key */

/** The keys that type no text, by the endpoint's names for them. @type {Record<string, string>} */
const screenKeys = { Enter: 'return', Backspace: 'backspace' };

class Keys {
  /** The keys that were sent by script, and so have yet to be released. @type {Set<string>} */
  #held = new Set();
  #page;
  #byScript;

  /**
   * @param {any} page
   * @param {any} byScript the stock client's keyboard
   */
  constructor(page, byScript) {
    this.#page = page;
    this.#byScript = byScript;
  }

  /**
   * @param {any} progress
   * @param {string} text
   */
  async sendText(progress, text) {
    const paste = progress.metadata.method !== 'fill' || this.#page._browserContext.settings.fill === 'paste';
    await progress.race(this.#page.ask('type', { text, paste, replace: progress.metadata.method === 'fill' }));
  }

  /**
   * @param {any} progress
   * @param {Set<string>} modifiers
   * @param {string} name
   * @param {Key} key
   * @param {boolean} repeats
   */
  async keydown(progress, modifiers, name, key, repeats) {
    // To empty a field, fill selects its text and presses Delete.
    const screenKey = progress.metadata.method === 'fill' ? 'backspace' : screenKeys[key.key];
    const isOnScreen = screenKey ? modifiers.size === 0 : !!key.text;
    if (isOnScreen) {
      const { typed } = await progress.race(this.#page.ask('type', screenKey ? { key: screenKey } : { text: key.text }));
      if (typed) return;
    }
    this.#held.add(key.code);
    const frame = await this.#page.deepestFocusedFrame(progress);
    const world = await progress.race(frame.mainContext());
    if (key.key === 'Enter' && modifiers.size > 0) return this.#byScript.keydown(progress, modifiers, name, key, repeats);
    await progress.race(world.evaluate(sendHardwareKey, { key: key.key, code: key.code, keyCode: key.keyCode, modifiers: [...modifiers] }));
  }

  /**
   * @param {any} progress
   * @param {Set<string>} modifiers
   * @param {string} name
   * @param {Key} key
   */
  async keyup(progress, modifiers, name, key) {
    // The key may have ended the document.
    if (this.#held.delete(key.code)) await this.#byScript.keyup(progress, modifiers, name, key).catch(() => {});
  }
}

module.exports = { Keys };
