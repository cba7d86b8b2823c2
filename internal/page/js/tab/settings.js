// What the host wants every frame to know. It follows these scripts at once, and again whenever it changes.

import { listenToKeyboard } from '../input/keyevents.js';
import { trackStart } from '../runtime/pending.js';
import { onLeaving, stayFor } from '../runtime/presence.js';
import { watchMisuses } from './misuses.js';

export const settings = {
  /** @type {{accept: boolean, text?: string, only?: {type: string, message: string, url: string}}} */
  answer: { accept: false },
  ticket: 0,
};

/** @param {typeof settings & {recordKeyboard: boolean, checking: boolean, stayMs: number}} values */
export function configure({ answer, ticket, recordKeyboard, checking, stayMs }) {
  settings.answer = answer;
  settings.ticket = ticket;
  listenToKeyboard(recordKeyboard);
  stayFor(stayMs);
  if (checking) {
    watchMisuses();
    trackStart();
  }
}

onLeaving(() => listenToKeyboard(false));
