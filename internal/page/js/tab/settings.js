// What the host wants every frame to know. It follows these scripts at once, and again whenever it changes.

import { listenToKeyboard } from '../input/keyevents.js';
import { hookSending } from './gate.js';
import { watchTimers } from './timers.js';

export const settings = {
  /** @type {{accept: boolean, text?: string}} */
  answer: { accept: false },
  ticket: 0,
};

/** @param {typeof settings & {recordKeyboard: boolean, checking: boolean}} values */
export function configure({ answer, ticket, recordKeyboard, checking }) {
  settings.answer = answer;
  settings.ticket = ticket;
  listenToKeyboard(recordKeyboard);
  if (checking) {
    watchTimers();
    hookSending();
  }
}
