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
    onceAttached(tab, () => load(tab, url.href, rel.join(' ').toLowerCase()));
    return rel.length > 0 ? null : tab;
  });
  wrap(HTMLFormElement.prototype, 'submit', (submit, form) => void (sendFromNewTab(form, null, held) || submit.call(form)));
  replaceDefault('click', (click) => openFromLink(click, held));
  replaceDefault('submit', (event) =>
    sendFromNewTab(/** @type {HTMLFormElement} */ (event.target), /** @type {SubmitEvent} */ (event).submitter, held));
}

/** @param {string} type @param {(event: Event) => boolean} act tells whether it has done what the event would */
function replaceDefault(type, act) {
  const listener = (/** @type {Event} */ event) => void (!event.defaultPrevented && act(event) && event.preventDefault());
  // Added during the event, the listener comes after all of the page's.
  const listenLast = () => {
    removeEventListener(type, listener);
    addEventListener(type, listener);
  };
  addEventListener(type, listenLast, true);
  onUndo(() => {
    removeEventListener(type, listenLast, true);
    removeEventListener(type, listener);
  });
}

/**
 * The name of the window that a link or a form is for, or '' if that is this one or one around it.
 * @param {string | null} written
 */
function otherWindow(written) {
  const target = written ?? document.querySelector('base[target]')?.getAttribute('target') ?? '';
  return /^_(self|parent|top)$/i.test(target) ? '' : target;
}

/** @param {Window} tab */
function isNew(tab) {
  try {
    return tab !== window && tab === tab.top && tab.location.href === 'about:blank';
  } catch {
    return false; // it shows another origin
  }
}

/** @param {Window} tab @param {() => void} action */
function onceAttached(tab, action) {
  let isDue = true;
  const act = () => {
    if (isDue && isNew(tab)) action();
    isDue = false;
  };
  tab.document.addEventListener(attached, act);
  setTimeout(act, longestHold);
}

/** @param {Window} tab @param {string} url @param {string} rel */
function load(tab, url, rel) {
  if (rel) tab.opener = null;
  if (rel.includes('noreferrer')) Object.assign(tab.document.createElement('a'), { href: url, rel }).click();
  else location.replace.call(tab.location, url); // this window's function, so that it is the referrer
}

/** @param {Event} click @param {RegExp} held */
function openFromLink(click, held) {
  const link = click.composedPath().find((node) => node instanceof HTMLAnchorElement);
  const target = link && otherWindow(link.getAttribute('target'));
  if (!target || link.hasAttribute('download') || !held.test(link.href)) return false;
  const features = ['noreferrer', 'noopener'].filter((word) => link.relList.contains(word));
  if (/^_blank$/i.test(target) && !link.relList.contains('opener')) features.push('noopener');
  window.open(link.href, target, features.join());
  return true;
}

/**
 * A copy of the form is sent, since the page may empty its own before the tab is attached.
 * @param {HTMLFormElement} form @param {HTMLElement | null} submitter @param {RegExp} held
 */
function sendFromNewTab(form, submitter, held) {
  const attribute = (/** @type {string} */ name) =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  const [target, action] = [otherWindow(attribute('target')), new URL(attribute('action') || location.href, document.baseURI).href];
  const tab = target && held.test(action) && attribute('method') !== 'dialog' && window.open('', target);
  if (!tab || !isNew(tab)) return false;
  const copy = Object.assign(tab.document.createElement('form'), {
    action, hidden: true, acceptCharset: attribute('accept-charset') ?? document.characterSet,
  });
  for (const name of ['method', 'enctype']) copy.setAttribute(name, attribute(name) ?? '');
  const { append, submit } = copy; // a field may take either name
  for (const [name, value] of new FormData(form, submitter)) {
    append.call(copy, Object.assign(tab.document.createElement('input'), { name }, holding(value)));
  }
  onceAttached(tab, () => {
    if (/^_blank$/i.test(target)) tab.opener = null;
    submit.call(tab.document.documentElement.appendChild(copy));
  });
  return true;
}

/** @param {FormDataEntryValue} value */
function holding(value) {
  if (typeof value === 'string') return { type: 'hidden', value };
  const transfer = new DataTransfer();
  if (value.name) transfer.items.add(value);
  return { type: 'file', files: transfer.files };
}
