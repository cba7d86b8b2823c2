// All that shows how the phone stands: its phase, its tabs and its viewport.

import { button, make, part, printable, sentence } from '../shared/dom.js';
import { deviceWords } from '../shared/journal.js';
import { showAddress } from './address.js';
import { send } from './link.js';
/** @import { Reading, State } from './link.js' */

const veils = {
  starting: ['The phone is starting', ''],
  stopped: ['The phone is stopped', 'Type an address, or let an agent start it.'],
  lost: ['The phone was lost', ''],
  offline: [
    'The view has lost its server', 'It keeps trying. If “ios-safari view” was started again, open the new address that it printed.',
  ],
};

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
  const rows = tabs.map(({ id, title, url, front }) => {
    const name = title || url.replace(/^(https?:\/\/|about:blank$)/, '') || 'Blank';
    const open = button('clipped', () => send({ do: 'switch', id }), name);
    if (front) open.setAttribute('aria-current', 'page');
    // By the second click of a double one, the next tab may have moved under the pointer.
    const close = button('mark', (click) => click.detail < 2 && send({ do: 'close', id }), '×');
    close.setAttribute('aria-label', `Close ${name}`);
    return make('li', '', open, close);
  });
  const add = button('mark', (click) => {
    if (click.detail < 2) send({ do: 'new' });
    part('address').focus();
  }, '+');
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
  'Visual viewport': ({ visualViewport: v, layoutViewport: l }) =>
    [`${Math.round(v.width)} × ${Math.round(v.height)}`, v.height < l.height - 1],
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

/** @param {State} state */
export function showState(state) {
  showPhase(state);
  showTabs(state);
  showNumbers(state.reading);
  const front = state.tabs?.find((tab) => tab.front);
  if (front || !state.tabs?.length) showAddress(front?.url ?? '');
  part('device').textContent =
    [state.name !== 'default' && state.name, deviceWords(state), state.scripted && 'touches by script'].filter(Boolean).join(' · ');
  document.title = [state.paused && 'Paused', printable(front?.title ?? ''), `ios-safari ${state.device}`].filter(Boolean).join(' · ');
  document.body.classList.toggle('paused', state.paused);
  part('taken').hidden = !state.paused;
  part('pause').textContent = state.paused ? 'Resume' : 'Pause';
  part('pause').classList.toggle('primary', state.paused);
  Object.assign(part('recording'), { hidden: !state.recording, title: state.recording ?? '' });
  part('stop').hidden = state.task !== 'load';
  part('reload').hidden = state.task === 'load';
  const running = state.phase === 'running';
  const usable = {
    back: running, reload: running, rotate: running && state.turns, 'run-check': running, recheck: running,
    pause: state.phase !== 'offline',
  };
  for (const [id, can] of Object.entries(usable)) part(id).toggleAttribute('disabled', !can);
}
