import { button, counted, make, part } from '../shared/dom.js';
import { callLine, deviceWords, duration } from '../shared/journal.js';
import { errorsOf, readTrace } from './data.js';
import { describeStep } from './step.js';
/** @import { Step } from './data.js' */

/** @param {Step} step */
function toneOf(step) {
  return step.outcome === 'done' && errorsOf(step).length ? 'warning' : step.outcome;
}

/** @param {Step[]} steps @param {number} untaken */
function verdictOf(steps, untaken) {
  const tones = steps.map(toneOf);
  const [failed, problems, erred] = ['failed', 'problems', 'warning'].map((tone) => tones.filter((one) => one === tone).length);
  const all = counted(steps.length + untaken, 'step');
  const rest = (untaken ? `, ${untaken} never ran` : '') + (erred ? `, ${erred} had errors in the page` : '');
  if (failed) return { tone: 'failed', words: `${failed} of ${all} failed${rest}` };
  if (problems) return { tone: 'problems', words: `${problems} of ${all} found problems${rest}` };
  if (!steps.length) return { tone: '', words: 'No step was recorded' };
  return { tone: erred ? 'warning' : 'done', words: `${all}, none failed${rest}` };
}

/** @param {Step} step */
function stepLine(step) {
  if (toneOf(step) !== 'warning') return callLine(step);
  const errors = errorsOf(step);
  const [, ...rest] = callLine(step, make('span', 'tag warning', errors.find((line) => /^HTTP/.test(line.detail))?.detail ?? 'error'));
  const ariaLabel = `done, with ${counted(errors.length, 'error')}`;
  return [Object.assign(make('span', 'sign warning', '!'), { role: 'img', ariaLabel }), ...rest];
}

/**
 * @param {Step[]} steps
 * @param {(index: number) => void} choose
 */
function drawTimeline(steps, choose) {
  const length = steps.reduce((end, step) => Math.max(end, step.atMs + step.ms), 1);
  const spans = steps.map((step, index) => {
    const span = make('span', toneOf(step));
    Object.assign(span.style, { left: `min(${(100 * step.atMs) / length}%, 100% - 5px)`, width: `${(100 * step.ms) / length}%` });
    span.title = step.tool;
    span.addEventListener('click', () => choose(index));
    return span;
  });
  part('spans').append(...spans);
  part('ticks').append(...[0, 1, 2, 3, 4].map((quarter) => make('span', '', duration((quarter * length) / 4))));
  return spans;
}

function show() {
  const { start, steps, untaken, pictures, cutOff } = readTrace();
  const verdict = verdictOf(steps, untaken.length);
  part('top').className = cutOff && verdict.tone === 'done' ? 'incomplete' : verdict.tone;
  part('verdict').textContent = verdict.words;
  part('source').textContent = `${deviceWords(start)} · ${new Date(start.started).toLocaleString()} · ${start.version}`;
  Object.assign(part('cut'), { hidden: !cutOff, textContent: `This trace was cut off: ${cutOff}.` });
  part('timeline').hidden = steps.length === 0;

  let chosen = 0;
  /** @param {number} index */
  const choose = (index) => {
    if (!steps[index]) return;
    rows[chosen].removeAttribute('aria-current');
    spans[chosen].classList.remove('chosen');
    chosen = index;
    rows[index].setAttribute('aria-current', 'step');
    rows[index].scrollIntoView({ block: 'nearest' });
    spans[index].classList.add('chosen');
    part('step').replaceChildren(...describeStep(steps[index], pictures));
  };
  const spans = drawTimeline(steps, choose);
  const rows = steps.map((step, index) => button('call-line', () => choose(index), ...stepLine(step)));
  part('steps').append(...rows.map((row) => make('li', '', row)));
  for (const { tool, place } of untaken) {
    const words = [make('span', 'sign', '–'), make('b', '', tool), make('span', 'clipped', place), make('span', 'tag', 'not run')];
    part('steps').append(make('li', '', make('div', 'call-line quiet untaken', ...words)));
  }
  part('steps').addEventListener('keydown', (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    choose(chosen + by);
    rows[chosen].focus();
  });
  choose(Math.max(0, steps.findIndex((step) => toneOf(step) === verdict.tone)));
}

addEventListener('DOMContentLoaded', show);
