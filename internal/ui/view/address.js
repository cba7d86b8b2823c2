// The address bar. It has the phone's address, but for while a person types another and while that loads.

import { part } from '../shared/dom.js';

const address = /** @type {HTMLInputElement} */ (part('address'));
let onPhone = '';
let edited = false;
let loading = false;

function refresh() {
  if (edited || loading || address.value === onPhone) return;
  address.value = onPhone;
  if (document.activeElement === address) address.select();
}

/** @param {string} url */
export function showAddress(url) {
  onPhone = url === 'about:blank' ? '' : url;
  refresh();
}

export function loadEnded() {
  loading = false;
  refresh();
}

/** @param {(typed: string) => void} open */
export function followAddress(open) {
  const revert = () => {
    edited = false;
    refresh();
  };
  address.addEventListener('input', () => (edited = true));
  address.addEventListener('focus', () => address.select());
  // The click that gives the focus would also put the caret in place of the selection.
  address.addEventListener('mousedown', (event) => {
    if (document.activeElement === address) return;
    event.preventDefault();
    address.focus();
  });
  address.addEventListener('blur', () => document.hasFocus() && revert());
  address.addEventListener('keydown', (event) => event.key === 'Escape' && revert());
  part('navigation').addEventListener('submit', (event) => {
    event.preventDefault();
    const typed = address.value.trim();
    if (!typed) return;
    loading = true;
    edited = false;
    open(typed);
  });
}
