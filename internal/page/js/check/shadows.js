// Without a graphics card, blurring a theme's shadows takes several times as long as all else in a field's check. They
// take no room and no touch, so they are left out while no picture is wanted.

import { onLeaving } from '../runtime/presence.js';
import { later } from '../runtime/waiting.js';

/** @type {CSSStyleSheet | undefined} */
let sheet;
let expiry = 0;

/** @param {{lifeMs: number}} args lifeMs brings them back, in case the host has died */
export function dropShadows({ lifeMs }) {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync('*, ::before, ::after { box-shadow: none !important }');
    onLeaving(restoreShadows);
  }
  if (!document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  clearTimeout(expiry);
  expiry = later(restoreShadows, lifeMs);
}

export function restoreShadows() {
  if (sheet && document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
}
