// The socket to the phone's daemon. Its messages are those of internal/front/live.

/** @import { Call, Line, Touch } from '../shared/journal.js' */
/** @import { Checked } from './check.js' */

/** @typedef {{width: number, height: number}} Size */
/**
 * @typedef {object} Reading
 * @property {Size} layoutViewport
 * @property {Size & {offsetTop: number, scale: number}} visualViewport
 * @property {Size} inner
 * @property {{y: number}} scroll
 * @property {number} keyboardHeight
 * @property {number} top Where the page shows, in fractions of the screen.
 * @property {number} bottom
 */
/**
 * @typedef {object} State
 * @property {'starting' | 'running' | 'stopped' | 'lost' | 'offline'} phase
 * @property {string} [detail]
 * @property {string} name
 * @property {string} device
 * @property {string} phone
 * @property {string} keyboard
 * @property {boolean} turns
 * @property {boolean} scripted
 * @property {boolean} paused
 * @property {string} [recording]
 * @property {{id: string, title: string, url: string, front: boolean}[]} [tabs]
 * @property {Reading} [reading]
 * @property {string} [page] It changes with each load.
 * @property {'load' | 'check'} [task]
 * @property {Question} [dismissed]
 * @property {Question} [answered]
 * @property {Picker} [picker]
 */
/** @typedef {{id: string, type: string, message: string, suggestion: string, url: string}} Question */
/** @typedef {Record<'min' | 'max' | 'step' | 'accept', string> & {multiple: boolean}} Limits */
/** @typedef {Limits & {selector: string, label: string, type: string, value: string}} Picker */
/** @typedef {{command?: string, extend?: boolean, direction?: string, by?: string, ifCollapsed?: boolean}} Edit */
/** @typedef {{joined?: true, state?: State, calls?: Call[], lines?: Line[], touches?: Touch[], check?: Checked, notice?: string}} News */
/** @typedef {{do: string, x?: number, y?: number, ms?: number, text?: string, id?: string, edit?: Edit, files?: object[]}} Input */

const retryMs = 1000;
const startOfJSON = '{'.charCodeAt(0);

/** @type {WebSocket | undefined} */
let socket;

/** @param {Input} input */
export function send(input) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

/**
 * Connects, and again whenever the socket has closed.
 * @param {{news: (news: News) => void, picture: (message: ArrayBuffer) => void, closed: () => void}} on
 */
export function connect(on) {
  socket = new WebSocket(`ws://${location.host}/live${location.search}`);
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('message', ({ data }) => {
    if (new Uint8Array(data)[0] === startOfJSON) on.news(JSON.parse(new TextDecoder().decode(data)));
    else on.picture(data);
  });
  socket.addEventListener('close', () => {
    on.closed();
    setTimeout(connect, retryMs, on);
  });
}
