import { part } from '../shared/dom.js';

const shownMs = 12_000;

/** @type {number | undefined} */
let timer;

/**
 * Shows a message for a while. An empty one takes the last away.
 * @param {string} text
 * @param {{label: string, action: () => void}} [offer]
 */
export function notify(text, offer) {
  part('notice').hidden = text === '';
  part('notice-text').textContent = text.charAt(0).toUpperCase() + text.slice(1);
  Object.assign(part('notice-action'), {
    hidden: !offer,
    textContent: offer?.label ?? '',
    onclick: () => {
      notify('');
      offer?.action();
    },
  });
  clearTimeout(timer);
  if (text && !offer) timer = setTimeout(notify, shownMs, '');
}

part('notice-close').addEventListener('click', () => notify(''));
