import { capitalised, part, printable } from '../shared/dom.js';

const shownMs = 12_000;

/** @type {number | undefined} */
let timer;

/**
 * Shows a message for a while. An empty one takes the last away.
 * @param {string} text
 */
export function notify(text) {
  part('notice').hidden = text === '';
  part('notice-text').textContent = printable(capitalised(text));
  clearTimeout(timer);
  if (text) timer = setTimeout(notify, shownMs, '');
}

part('notice-close').addEventListener('click', () => notify(''));
