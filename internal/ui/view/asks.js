// What the page asks of a person, and the phone's screen cannot: a confirm, a prompt, a date, a colour or files.

import { button, make, part } from '../shared/dom.js';
import { send } from './link.js';
import { notify } from './notice.js';
/** @import { Picker, Question, State } from './link.js' */

const maxFileBytes = 50 * 2 ** 20;

const card = part('ask');
let shown = '';
/** The dismissed question that the person has dealt with. */
let handled = '';

/** @param {string} label */
function submitButton(label) {
  return make('button', 'action primary', label);
}

/** @param {() => void} submit @param {...(Node | false)} parts */
function form(submit, ...parts) {
  const element = make('form', 'head', ...parts);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {string} title @param {string} detail */
function words(title, detail) {
  return make('div', 'words', make('h2', '', title), make('p', 'quiet', detail));
}

/** @param {Question} question */
function offer({ id, type, message, suggestion }) {
  const text = Object.assign(make('input', 'field'), { value: suggestion, ariaLabel: 'Your answer', autocomplete: 'off' });
  const close = () => {
    handled = id;
    card.hidden = true;
  };
  const accept = () => {
    close();
    send({ do: 'accept', id, text: text.value });
  };
  return form(accept,
    words(`“${message}”`, `The page’s ${type} was dismissed, since it cannot wait for you.`),
    type === 'prompt' && text,
    submitButton(type === 'prompt' ? 'Answer it next time' : 'Accept it next time'),
    button('action', close, 'Leave it'));
}

/** @param {Question} question */
function waitingAnswer({ message, url }) {
  return form(() => send({ do: 'withdraw' }),
    words(`“${message}” will be accepted once`, `Repeat what made the page ask. It holds only for this question, on ${url}`),
    make('button', 'action', 'Cancel'));
}

/** @param {File} file */
async function encoded(file) {
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve, reject) => Object.assign(reader, { onload: resolve, onerror: () => reject(reader.error) }));
  const base64 = file.size ? `${reader.result}`.split(',').at(-1) : '';
  return { name: file.name, type: file.type, lastModified: file.lastModified, base64 };
}

/** @param {string} id @param {File[]} files */
async function sendFiles(id, files) {
  try {
    if (files.reduce((sum, file) => sum + file.size, 0) > maxFileBytes) throw new Error('they come to more than 50 MiB');
    send({ do: 'pick', id, files: await Promise.all(files.map(encoded)) });
  } catch (error) {
    notify(`The files were not sent: ${/** @type {Error} */ (error).message}`);
  }
}

/** @param {Picker} picker */
function chooser({ selector: id, label, type, value, ...limits }) {
  const input = Object.assign(make('input', 'field'), { type, ariaLabel: label || type }, limits);
  const isFile = type === 'file';
  if (isFile) input.addEventListener('change', () => sendFiles(id, [...(input.files ?? [])]));
  else input.value = value;
  const wanted = type.replace('datetime-local', 'date and time').replace('color', 'colour');
  return form(() => send({ do: 'pick', id, text: input.value }),
    words(label || `A ${wanted} field`, `The page asks for a ${wanted}.`),
    input,
    !isFile && submitButton('Set'),
    button('action', () => send({ do: 'unpick', id }), 'Cancel'));
}

/**
 * A form stays as the person has filled it for as long as the same thing is asked.
 * @param {State} state
 */
export function showAsks({ phase, picker, answered, dismissed }) {
  const open = dismissed?.id === handled ? undefined : dismissed;
  const key = JSON.stringify([phase, picker, answered, open]);
  if (key === shown) return;
  shown = key;
  const forms = phase === 'running' ? [picker && chooser(picker), answered && waitingAnswer(answered), open && offer(open)] : [];
  card.replaceChildren(...forms.filter((one) => one !== undefined));
  card.hidden = card.childElementCount === 0;
  if (!card.hidden) card.scrollIntoView({ block: 'nearest' });
}
