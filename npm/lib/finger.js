// Playwright's mouse and touchscreen, as a finger on the phone's screen.

const { tapWouldAct } = require('./inpage.js');

/** @typedef {{x: number, y: number}} Point */

/** What iOS takes for a long press, which is its right click. */
const longPressMs = 800;

class Finger {
  /** @type {{at: Point, since: number} | undefined} */
  #pressed;
  #page;
  #byScript;

  /**
   * @param {any} page
   * @param {any} byScript the stock client's mouse
   */
  constructor(page, byScript) {
    this.#page = page;
    this.#byScript = byScript;
  }

  /**
   * @param {any} progress
   * @param {number} x
   * @param {number} y
   */
  async tap(progress, x, y) {
    await progress.race(this.#page.ask('tap', { x, y }));
  }

  /**
   * @param {any} progress
   * @param {number} x
   * @param {number} y
   * @param {{button: string, clickCount: number, delay: number}} how
   * @param {unknown} _buttons
   * @param {Set<string>} modifiers
   */
  async click(progress, x, y, { button, clickCount, delay }, _buttons, modifiers) {
    if (button === 'middle' || modifiers.size > 0 || clickCount > 2) {
      throw this.#page.finalError('A finger can tap once or twice, or press long. It has no middle button and no modifier keys.');
    }
    await progress.race(this.#page.ask('tap', { x, y, twice: clickCount === 2, holdMs: button === 'right' ? longPressMs : delay }));
  }

  /**
   * A finger that is not on the screen does nothing. To see what a page shows on hover, a person taps.
   * @param {any} progress
   * @param {number} x
   * @param {number} y
   */
  async move(progress, x, y) {
    if (this.#pressed || progress.metadata.method !== 'hover') return;
    const world = await progress.race(this.#page._page.mainFrame().mainContext());
    if (await progress.race(world.evaluate(tapWouldAct, { x, y }))) {
      throw this.#page.finalError('An iPhone cannot hover, and a tap on this control would use it.');
    }
    await progress.race(this.#page.ask('tap', { x, y, hover: true }));
  }

  /**
   * @param {unknown} _progress
   * @param {number} x
   * @param {number} y
   */
  async down(_progress, x, y) {
    this.#pressed = { at: { x, y }, since: Date.now() };
  }

  /**
   * The whole touch is made now, since only now is it known whether it is a tap or a drag.
   * @param {any} progress
   * @param {number} x
   * @param {number} y
   */
  async up(progress, x, y) {
    const pressed = this.#pressed;
    this.#pressed = undefined;
    if (!pressed) return;
    const isStill = Math.hypot(x - pressed.at.x, y - pressed.at.y) < 1;
    const held = Date.now() - pressed.since;
    if (isStill) await progress.race(this.#page.ask('tap', { x, y, holdMs: held }));
    else await progress.race(this.#page.ask('drag', { from: pressed.at, to: { x, y } }));
  }

  /** @param {unknown[]} args */
  wheel(...args) {
    return this.#byScript.wheel(...args);
  }
}

module.exports = { Finger };
