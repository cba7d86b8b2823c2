import { part } from '../shared/dom.js';
import { followAddress, loadEnded } from './address.js';
import { showAsks } from './asks.js';
import { endCheck, followPage, startCheck } from './check.js';
import { setBand } from './finger.js';
import { followKeys, giveKeysToPhone, setKeyboard } from './keys.js';
import { connect, send } from './link.js';
import { calls, lines } from './lists.js';
import { notify } from './notice.js';
import { isLandscape, markTouch, showPicture, showStill } from './screen.js';
import { showState } from './state.js';
/** @import { Input, News, State } from './link.js' */

/** @type {State} */
let state = { phase: 'offline', name: '', device: '', phone: '', keyboard: '', turns: false, scripted: false, paused: false };

/** A check’s last touches may be told after its findings. */
let checkIsTouching = false;

/** @param {State} next */
function setState(next) {
  state = next;
  showState(state);
  setKeyboard((state.reading?.keyboardHeight ?? 0) > 0);
  if (state.reading) setBand(state.reading);
  showAsks(state);
  followPage(state);
  if (state.phase !== 'running') showStill();
  if (state.phase === 'lost' || state.phase === 'offline') loadEnded();
}

/** @param {News} news */
function hear(news) {
  if (news.joined) [calls, lines].forEach((list) => list.clear());
  if (news.state) setState(news.state);
  if (news.calls) calls.update(news.calls);
  if (news.lines) lines.update(news.lines);
  if (news.check) endCheck(news.check);
  if (news.notice !== undefined) notify(news.notice);
  if (news.calls?.some((call) => call.client === 'person' && call.tool === 'open_url' && call.outcome !== 'running')) loadEnded();
  news.touches?.forEach(markTouch);
  if (news.touches && !checkIsTouching) showStill(); // someone has moved on from what the check saw
  const check = news.calls?.findLast((call) => call.tool === 'keyboard_check' && call.client === 'person');
  if (check) checkIsTouching = check.outcome === 'running';
}

/** @param {Input} input */
function act(input) {
  showStill();
  notify('');
  send(input);
}

function stop() {
  send({ do: 'stop' });
  loadEnded();
}

for (const [id, action] of Object.entries({
  back: () => act({ do: 'back' }),
  reload: () => act({ do: 'reload' }),
  rotate: () => act({ do: 'turn', text: isLandscape() ? 'portrait' : 'landscape' }),
  start: () => act({ do: 'start' }),
  pause: () => {
    send({ do: state.paused ? 'resume' : 'pause' });
    // A person pauses in order to type, and a space or Enter on this button would give the phone back.
    if (!state.paused) giveKeysToPhone();
  },
  stop,
  'stop-check': stop,
  'run-check': () => startCheck('check'),
  recheck: () => startCheck('recheck'),
  unfreeze: () => showStill(),
})) part(id).addEventListener('click', action);

followAddress((text) => act({ do: 'open', text }));
followKeys();
connect({
  news: hear, picture: showPicture, closed: () => setState({ ...state, phase: 'offline', detail: '', tabs: [], reading: undefined }),
});
