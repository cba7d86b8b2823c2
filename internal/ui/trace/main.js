import { button, counted, make, part } from '../shared/dom.js';
import { callLine, deviceWords, duration } from '../shared/journal.js';
import { readTrace } from './data.js';
import { describeStep } from './step.js';
/** @import { Step } from './data.js' */

/** @param {Step[]} steps */
function verdictOf(steps) {
  const [failed, problems] = ['failed', 'problems'].map((outcome) => steps.filter((step) => step.outcome === outcome).length);
  const all = counted(steps.length, 'step');
  if (failed) return { tone: 'failed', words: `${failed} of ${all} failed` };
  if (problems) return { tone: 'problems', words: `${problems} of ${all} found problems` };
  return steps.length ? { tone: 'done', words: `${all}, none failed` } : { tone: '', words: 'No step was recorded' };
}

/**
 * @param {Step[]} steps
 * @param {(index: number) => void} choose
 */
function drawTimeline(steps, choose) {
  const length = steps.reduce((end, step) => Math.max(end, step.atMs + step.ms), 1);
  const spans = steps.map((step, index) => {
    const span = make('span', step.outcome);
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
  const { start, steps, pictures, cutOff } = readTrace();
  const verdict = verdictOf(steps);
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
  const rows = steps.map((step, index) => button('call-line', () => choose(index), ...callLine(step)));
  part('steps').append(...rows.map((row) => make('li', '', row)));
  part('steps').addEventListener('keydown', (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    choose(chosen + by);
    rows[chosen].focus();
  });
  choose(Math.max(0, steps.findIndex((step) => step.outcome === verdict.tone)));
}

addEventListener('DOMContentLoaded', show);
