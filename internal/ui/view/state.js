// All that shows how the phone stands: its phase, its tabs and its viewport.

import { button, make, part } from '../shared/dom.js';
import { deviceWords } from '../shared/journal.js';
import { send } from './link.js';
/** @import { Reading, State } from './link.js' */

const veils = {
  starting: ['The phone is starting', ''],
  stopped: ['The phone is stopped', 'Type an address, or let an agent start it.'],
  lost: ['The phone was lost', ''],
  offline: ['The view has lost its server', 'It keeps trying. If “ios-safari view” was started again, open the new address that it printed.'],
};

/** @param {string} text */
function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');
}

/** @param {State} state */
function showPhase({ phase, detail }) {
  const tag = part('phase');
  tag.className = `tag ${phase === 'running' ? 'ok' : phase}`;
  if (tag.textContent !== phase) tag.textContent = phase;
  part('veil').hidden = phase === 'running';
  if (phase === 'running') return;
  const [title, advice] = veils[phase];
  // A VM shows its boot.
  part('veil').className = phase === 'starting' && detail ? 'booting' : '';
  part('veil-title').textContent = title;
  part('veil-detail').textContent = `${detail ? sentence(detail) : ''} ${advice}`;
  part('start').hidden = phase !== 'stopped' && phase !== 'lost';
}

let shownTabs = '';

/** @param {State} state */
function showTabs({ tabs = [], phase }) {
  const key = JSON.stringify([tabs, phase]);
  if (key === shownTabs) return;
  shownTabs = key;
  const list = part('tabs');
  const focused = [...list.querySelectorAll('button')].findIndex((control) => control === document.activeElement);
  const rows = tabs.map(({ title, url, front }, page) => {
    const name = title || url.replace(/^https?:\/\//, '') || 'Blank';
    const open = button('clipped', () => send({ do: 'switch', page }), name);
    if (front) open.setAttribute('aria-current', 'page');
    const close = button('mark', () => send({ do: 'close', page }), '×');
    close.setAttribute('aria-label', `Close ${name}`);
    return make('li', '', open, close);
  });
  const add = button('mark', () => send({ do: 'new' }), '+');
  add.setAttribute('aria-label', 'New tab');
  add.disabled = phase !== 'running';
  list.replaceChildren(...rows, make('li', '', add));
  const controls = list.querySelectorAll('button');
  controls[Math.min(focused, controls.length - 1)]?.focus();
}

/** @param {number} value */
const rounded = (value) => String(Math.round(value * 100) / 100);

/** Each reads a number, and whether the keyboard or a zoom has moved it. @type {Record<string, (reading: Reading) => [string, boolean]>} */
const numbers = {
  'Keyboard': ({ keyboardHeight }) => [keyboardHeight ? `${keyboardHeight} px` : 'down', keyboardHeight > 0],
  'Visual viewport': ({ visualViewport: v, layoutViewport: l }) => [`${Math.round(v.width)} × ${Math.round(v.height)}`, v.height < l.height - 1],
  'Layout viewport': ({ layoutViewport: l }) => [`${l.width} × ${l.height}`, false],
  'offsetTop': ({ visualViewport: v }) => [rounded(v.offsetTop), v.offsetTop >= 1],
  'scale': ({ visualViewport: v }) => [rounded(v.scale), Math.abs(v.scale - 1) > 0.005],
  'innerHeight': ({ inner, layoutViewport: l }) => [rounded(inner.height), inner.height < l.height - 1],
  'scrollY': ({ scroll }) => [rounded(scroll.y), false],
};

/** @param {Reading} [reading] */
function showNumbers(reading) {
  part('numbers').replaceChildren(...Object.entries(numbers).map(([name, read]) => {
    const [text, moved] = reading ? read(reading) : ['–', false];
    return make('div', '', make('dt', '', name), make('dd', moved ? 'moved' : '', text));
  }));
}

const address = /** @type {HTMLInputElement} */ (part('address'));
let edited = false;

address.addEventListener('input', () => (edited = true));
for (const type of ['blur', 'change']) address.addEventListener(type, () => (edited = false));

/** @param {State} state */
export function showState(state) {
  showPhase(state);
  showTabs(state);
  showNumbers(state.reading);
  const front = state.tabs?.find((tab) => tab.front);
  if (front && !edited && address.dataset.shown !== front.url) address.value = address.dataset.shown = front.url;
  part('device').textContent = [state.name !== 'default' && state.name, deviceWords(state), state.scripted && 'touches by script'].filter(Boolean).join(' · ');
  document.title = [state.paused && 'Paused', front?.title, `ios-safari ${state.device}`].filter(Boolean).join(' · ');
  document.body.classList.toggle('paused', state.paused);
  part('taken').hidden = !state.paused;
  part('pause').textContent = state.paused ? 'Resume' : 'Pause';
  part('pause').classList.toggle('primary', state.paused);
  Object.assign(part('recording'), { hidden: !state.recording, title: state.recording ?? '' });
  const running = state.phase === 'running';
  const usable = { back: running, reload: running, rotate: running && state.turns, 'run-check': running, recheck: running, pause: state.phase !== 'offline' };
  for (const [id, can] of Object.entries(usable)) part(id).toggleAttribute('disabled', !can);
}
