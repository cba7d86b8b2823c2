// The inspector can attach to a tab only once it is listed, by when its first page has been asked for. So a tab that a
// page opens stays empty until these scripts have reached it.

import { onUndo, wrap } from './patch.js';

const attached = 'ios-safari-attached';
// Should the inspector have gone, the tab loads all the same.
const longestHold = 30_000;

export function tellOpener() {
  document.dispatchEvent(new Event(attached));
}

/** @param {RegExp} held the addresses that wait */
export function holdNewTabs(held) {
  wrap(window, 'open', (open, _, args) => {
    const [address = '', target = '_blank', features = ''] = args;
    const url = new URL(address, document.baseURI);
    const rel = `${features}`.match(/\bno(opener|referrer)\b/gi) ?? [];
    if (!address || !held.test(url.href)) return open.apply(window, args);
    /** @type {Window | null} */
    const tab = open.call(window, '', target, `${features}`.replace(/\bno(opener|referrer)\b/gi, ''));
    if (!tab) return null;
    if (!isNew(tab)) return open.apply(window, args);
    loadOnceAttached(tab, url.href, rel.join(' ').toLowerCase());
    return rel.length > 0 ? null : tab;
  });
  const followLink = (/** @type {MouseEvent} */ click) => openFromLink(click, held);
  // Added during the click, the listener comes after all of the page's.
  const listenLast = () => {
    removeEventListener('click', followLink);
    addEventListener('click', followLink);
  };
  addEventListener('click', listenLast, true);
  onUndo(() => {
    removeEventListener('click', listenLast, true);
    removeEventListener('click', followLink);
  });
}

/** @param {Window} tab */
function isNew(tab) {
  try {
    return tab !== window && tab === tab.top && tab.location.href === 'about:blank';
  } catch {
    return false; // it shows another origin
  }
}

/** @param {Window} tab @param {string} url @param {string} rel */
function loadOnceAttached(tab, url, rel) {
  const empty = tab.document;
  let isDue = true;
  const load = () => {
    if (!isDue || !isNew(tab)) return;
    isDue = false;
    if (rel) tab.opener = null;
    if (rel.includes('noreferrer')) Object.assign(empty.createElement('a'), { href: url, rel }).click();
    else location.replace.call(tab.location, url); // this window's function, so that it is the referrer
  };
  empty.addEventListener(attached, load);
  setTimeout(load, longestHold);
}

/** @param {MouseEvent} click @param {RegExp} held */
function openFromLink(click, held) {
  const link = click.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (click.defaultPrevented || link?.target.toLowerCase() !== '_blank' || link.hasAttribute('download') || !held.test(link.href)) return;
  click.preventDefault();
  const features = link.relList.contains('noreferrer') ? 'noreferrer' : 'noopener';
  window.open(link.href, '_blank', link.relList.contains('opener') ? '' : features);
}
