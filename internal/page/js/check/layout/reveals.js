// Controls that a style sheet shows only for a mouse, or only for a focus that a tapped button does not get.

import { actionRoles, roleOf } from '../../aria/roles.js';
import { isGenerated } from '../../dom/selector.js';
import { isInHiddenBox } from '../../dom/sight.js';
import { allElements, nearest, parentOf } from '../../dom/tree.js';
import { isRendered, leastOpacity } from '../../dom/visibility.js';
import { captionOf } from '../fields.js';
import { faultOf } from './fault.js';
/** @import { Fault } from './fault.js' */

/** @typedef {{selector: string, needsMouse: boolean, style: CSSStyleDeclaration}} StateRule */

const state = /(?<!\\):(hover|focus-within|focus-visible|focus|active)(?![\w-])/g;
const opensByScript = '[aria-haspopup], [aria-expanded], [popovertarget], [commandfor], summary';

/**
 * The rules that go by a hover or a focus, with nested selectors spelled out.
 * @param {CSSStyleSheet | CSSGroupingRule | null} group
 * @param {string} outer the selector of the rule around the group
 * @param {boolean} needsMouse
 * @returns {StateRule[]}
 */
function stateRulesIn(group, outer, needsMouse) {
  let rules;
  try {
    rules = [...(group?.cssRules ?? [])];
  } catch {
    return []; // it is from another origin
  }
  return rules.flatMap((rule) => {
    if (rule instanceof CSSImportRule) return stateRulesIn(rule.styleSheet, outer, needsMouse);
    const fails = rule instanceof CSSMediaRule && !matchMedia(rule.media.mediaText).matches;
    if (fails && !asksOnlyForMouse(rule.media.mediaText)) return [];
    const { selectorText, style } = /** @type {CSSStyleRule} */ (rule);
    const selector = selectorText?.replaceAll(/(?<!\\)&/g, () => (outer.includes(',') ? `:is(${outer})` : outer)) ?? outer;
    const own = style && /:(hover|focus|active)/.test(selector) ? [{ selector, needsMouse, style }] : [];
    return [...own, ...stateRulesIn(/** @type {CSSGroupingRule} */ (rule), selector, needsMouse || fails)];
  });
}

/** @param {string} query */
function asksOnlyForMouse(query) {
  return matchMedia(query.replace(/\(\s*(any-)?(hover\s*(:\s*hover)?|pointer\s*:\s*fine)\s*\)/g, '(min-width: 0px)')).matches;
}

/** @param {string} selector */
function withoutStates(selector) {
  return selector.replace(state, (_, __, at) => (at === 0 || /[\s(,>+~]/.test(selector[at - 1]) ? '*' : ''));
}

/**
 * The declarations of a rule that would bring a hidden element into sight.
 * @param {CSSStyleDeclaration} style
 * @param {Element} element
 */
function revealing(style, element) {
  const now = getComputedStyle(element);
  return [
    parseFloat(style.opacity) > 0 && Number(now.opacity) < leastOpacity && `opacity: ${style.opacity}`,
    style.visibility === 'visible' && now.visibility !== 'visible' && 'visibility: visible',
    /^[a-z -]+$/.test(style.display) && style.display !== 'none' && now.display === 'none' && `display: ${style.display}`,
  ].filter((declaration) => typeof declaration === 'string');
}

/** @param {string} selector */
function matching(selector) {
  try {
    return [...document.querySelectorAll(selector)];
  } catch {
    return [];
  }
}

/** The hidden elements in sight of which some state of the page would bring them, each with the rules that do so. */
function hiddenUntilSomeState() {
  /** @type {Map<Element, StateRule[]>} */
  const hidden = new Map();
  for (const rule of [...document.styleSheets].flatMap((sheet) => stateRulesIn(sheet, '', false))) {
    if (!rule.style.opacity && !rule.style.visibility && !rule.style.display) continue;
    for (const element of matching(withoutStates(rule.selector)).slice(0, 50)) {
      const parent = parentOf(element);
      if (!revealing(rule.style, element).length || !parent || isInHiddenBox(parent)) continue;
      hidden.set(element, [...(hidden.get(element) ?? []), rule]);
    }
  }
  return hidden;
}

/** @param {Element} box */
function controlsIn(box) {
  return [box, ...allElements(box)].filter(
    (part) => actionRoles.has(roleOf(part)) && !part.closest('[aria-hidden=true], [inert], :disabled'),
  );
}

/** @param {Element} control */
function isInSight(control) {
  return isRendered(control) && !isInHiddenBox(control);
}

/**
 * Whether a person loses nothing by a hidden control: it is a heading's anchor or a slider's arrow, or its row has
 * another way to the same end.
 * @param {Element} control
 * @param {Element} row
 */
function isDispensable(control, row) {
  if (control.matches('a[href^="#"]') || control.closest('h1, h2, h3, h4, h5, h6, [aria-roledescription]')) return true;
  const caption = captionOf(control) || control.textContent?.trim();
  const href = control.getAttribute('href');
  /** @param {Element} other */
  const standsIn = (other) =>
    other.matches(opensByScript) || (caption && captionOf(other) === caption) || (href && other.getAttribute('href') === href);
  const slides = [row, ...allElements(row)].some((box) => box.scrollWidth > 1.5 * box.clientWidth && box.clientWidth > 100);
  return slides || controlsIn(row).filter(isInSight).some(standsIn);
}

/**
 * The element whose state the rule waits for.
 * @param {Element} element
 * @param {StateRule} rule
 */
function rowOf(element, rule) {
  const holder = /^[^:]*(?=:(hover|focus-within))/.exec(rule.selector)?.[0];
  const holders = holder ? matching(holder) : [];
  const parent = parentOf(element) ?? element;
  return nearest(parent, (box) => holders.includes(box) || box.matches('li, tr, article, .group')) ?? parent;
}

/** @returns {{hoverOnly: Fault[], focusOnly: Fault[]}} one fault for each rule of style */
export function unrevealed() {
  const found = { hoverOnly: /** @type {Fault[]} */ ([]), focusOnly: /** @type {Fault[]} */ ([]) };
  const told = new Set();
  for (const [element, rules] of hiddenUntilSomeState()) {
    const hovers = rules.filter(({ selector }) => /(?<!\\):(hover|active)/.test(selector));
    // A tap hovers, and presses.
    if (hovers.some(({ needsMouse }) => !needsMouse)) continue;
    const rule = hovers[0] ?? rules[0];
    const row = rowOf(element, rule);
    const controls = controlsIn(element).filter((control) => !isDispensable(control, row));
    const shown = controlsIn(row).filter(isInSight);
    const takesFocus = row.matches('[tabindex]') || shown.some((control) => control.matches('[tabindex], input, textarea, select'));
    const byFocus = rules.some(({ selector, needsMouse }) => !needsMouse && /(?<!\\):focus/.test(selector));
    if (!controls.length || told.has(rule) || (byFocus && takesFocus)) continue;
    told.add(rule);
    const plain = withoutStates(rule.selector);
    const selector = (plain.match(/[\w-]+/g) ?? []).some(isGenerated) ? '' : plain;
    const victims = controls.map((control) => ({ element: control }));
    const fault = faultOf(element, victims, { selector, declarations: revealing(rule.style, element) });
    if (hovers.length) found.hoverOnly.push(fault);
    else if (shown.length === 1 && shown[0].matches('button:not([onclick])') && !Reflect.get(shown[0], 'onclick'))
      found.focusOnly.push(fault);
  }
  return found;
}
