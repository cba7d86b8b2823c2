// A tap that reveals fields: on the button of a dialog, a sheet or a search box.

import { isTextField } from '../dom/fields.js';
import { isKeyboardUp } from '../dom/geometry.js';
import { activeElement, allElements } from '../dom/tree.js';
import { until } from '../runtime/waiting.js';
import { settleAround } from './busy.js';
import { isField, reasonToSkip, textFieldsUnder } from './fields.js';
import { readScene } from './scene.js';
import { backgroundTop, currentCheck, startChecking, stopChecking, underWay } from './state.js';
/** @import { CheckTiming } from './busy.js' */
/** @import { Opening } from './state.js' */

/** @param {{lifeMs: number}} args */
export function beginOpening({ lifeMs }) {
  const usable = new Set(allElements().filter((field) => isField(field) && !reasonToSkip(field)));
  underWay.opening = null;
  const check = (underWay.check = startChecking(document.documentElement, lifeMs));
  underWay.opening = { opener: '', background: check.background, usable };
  // The tap may first scroll its target into view.
  const touched = () => underWay.opening && (underWay.opening.background = backgroundTop());
  window.addEventListener('touchstart', touched, { capture: true, passive: true });
  check.stops.push(() => window.removeEventListener('touchstart', touched, true));
}

/**
 * Waits for what the tap opened, and notes a field that it focused with no keyboard.
 * @param {CheckTiming & {opener: string, revealMs?: number}} args
 */
export async function afterOpening(args) {
  const { pending } = currentCheck();
  const opening = /** @type {Opening} */ (underWay.opening);
  const revealed = () => textFieldsUnder().find((field) => !opening.usable.has(field) && !reasonToSkip(field));
  const focusedField = () => [activeElement()].find((active) => active && isTextField(active) && !reasonToSkip(active));
  await until(() => revealed() || focusedField(), args.revealMs ?? args.busyMs);
  await settleAround(revealed() ?? null, pending, args);
  const field = focusedField();
  opening.opener = args.opener;
  if (field && (await until(isKeyboardUp, args.keyboardMs))) await settleAround(field, pending, args);
  else if (field) Object.assign(opening, { field, scene: readScene(field, new Set()) });
  stopChecking();
}

/**
 * As afterOpening, for steps that ran with no check under way. If they have led to a new document, all of it is revealed.
 * @param {CheckTiming & {opener: string, lifeMs: number}} args
 */
export async function afterSteps(args) {
  if (!underWay.opening) return;
  underWay.check = startChecking(document.documentElement, args.lifeMs);
  await afterOpening(args);
}
