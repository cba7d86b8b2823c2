// A native alert, confirm or prompt stops the page's process, and the protocol can neither see nor answer one. These
// take their place: they answer at once, and tell the host.

import { hook, replace } from '../runtime/presence.js';
import { documentToken, signal } from '../runtime/signal.js';
import { refusedAfterTap } from './mishaps.js';
import { settings } from './settings.js';

let dialogCount = 0;
let spentTicket = 0;

/**
 * @param {'alert' | 'confirm' | 'prompt'} type
 * @param {unknown} message
 * @param {unknown} [suggestion] a prompt's default text
 */
function answerDialog(type, message = '', suggestion = '') {
  const question = { type, message: `${message}`.slice(0, 1000), url: location.href.slice(0, 300) };
  const { only = question } = settings.answer;
  const meant = only.type === type && only.message === question.message && only.url === question.url;
  const answered = type !== 'alert' && meant && settings.ticket !== 0 && settings.ticket !== spentTicket;
  if (answered) spentTicket = settings.ticket;
  const accepted = type === 'alert' || (answered && settings.answer.accept);
  const text = type === 'prompt' && accepted ? (settings.answer.text ?? `${suggestion}`) : null;
  signal('dialog', {
    key: `${documentToken} ${++dialogCount}`,
    ticket: answered ? spentTicket : undefined,
    ...question,
    suggestion: `${suggestion}`.slice(0, 1000),
    accepted,
    text: text?.slice(0, 1000),
  });
  return { accepted, text };
}

replace(window, 'alert', function alert(message) {
  answerDialog('alert', message);
});
replace(window, 'confirm', function confirm(message) {
  return answerDialog('confirm', message).accepted;
});
replace(window, 'prompt', function prompt(message, suggestion) {
  return answerDialog('prompt', message, suggestion).text;
});

/**
 * Safari blocks a window that no touch asked for, and tells the page only by a null. With noopener it always gives that.
 * See WebKit's UserGestureIndicator.h.
 * @param {Function} open
 * @param {unknown} owner
 * @param {unknown[]} args
 */
function watchOpening(open, owner, args) {
  const wasAskedFor = navigator.userActivation.isActive;
  const opened = Reflect.apply(open, owner, args);
  if (opened === null && !(wasAskedFor && /\bno(opener|referrer)\b/i.test(`${args[2]}`))) {
    refusedAfterTap('blockedWindow');
    signal('blocked', `${args[0] ?? 'about:blank'}`.slice(0, 300));
  }
  return opened;
}

hook(window, 'open', watchOpening);
