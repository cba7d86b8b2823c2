// What a development build knows of where an element, and the rule that styles it, were written. The host finds the lines.

import { elementById } from '../dom/ids.js';
import { nearest } from '../dom/tree.js';
import { fiberOf } from './identity.js';
import { madeByReact } from './jsx.js';

/** @param {{elements: {id: number, properties: string[] | null}[]}} args */
export function findOrigins({ elements }) {
  const isLocal = /(^|\.)localhost$|^127\.|^\[::1]$/.test(location.hostname);
  const vite = document.querySelector('script[src*="/@vite/client"]') !== null;
  /** @param {{id: number, properties: string[] | null}} asked */
  const originOf = async ({ id, properties }) => {
    const element = elementById(id);
    if (!element || !(isLocal || vite)) return null;
    const style = (properties ?? []).map((property) => describeRule(element, property)).find(Boolean);
    const made = await madeBy(element);
    return { page: location.href, vite, tag: element.localName, attributes: attributesOf(element), style, ...made };
  };
  return Promise.all(elements.map(originOf));
}

/** @param {Element} element */
function attributesOf(element) {
  const names = ['id', 'name', 'class', 'placeholder', 'aria-label', 'type'];
  return Object.fromEntries(names.filter((name) => element.hasAttribute(name)).map((name) => [name, element.getAttribute(name)]));
}

/** @param {any} element */
async function madeBy(element) {
  const svelte = element.__svelte_meta?.loc;
  // Svelte 4, which also gives `char`, counts its lines from 0.
  if (svelte) return { drawn: true, written: { file: svelte.file, line: svelte.line + ('char' in svelte ? 1 : 0) } };
  if (fiberOf(element)) return { drawn: true, ...(await madeByReact(fiberOf(element))) };
  const vue = nearest(element, (box) => Reflect.get(box, '__vueParentComponent'));
  const components = [];
  for (let instance = vue && Reflect.get(vue, '__vueParentComponent'); instance; instance = instance.parent) {
    // What is passed in a slot is written in a component further out.
    if (instance.type.__file && !instance.type.__file.includes('node_modules')) components.push(instance.type.__file);
  }
  return { drawn: vue !== null, components: components.slice(0, 3) };
}

/**
 * @param {CSSStyleSheet | CSSGroupingRule | null} group
 * @param {string} property
 * @returns {CSSStyleRule[]}
 */
function rulesSetting(group, property) {
  try {
    return [...(group?.cssRules ?? [])].flatMap((rule) => [
      ...(rule instanceof CSSStyleRule && rule.style.getPropertyValue(property) ? [rule] : []),
      ...rulesSetting(rule instanceof CSSImportRule ? rule.styleSheet : /** @type {CSSGroupingRule} */ (rule), property),
    ]);
  } catch {
    return []; // it is from another origin
  }
}

/**
 * The rule whose length wins the cascade, which is learnt by changing each for a moment.
 * @param {Element} element
 * @param {string} property
 */
function describeRule(element, property) {
  const current = () => getComputedStyle(element).getPropertyValue(property);
  /** @param {CSSStyleRule} rule */
  const wins = ({ selectorText, style }) => {
    if (!selectorText.includes('&') && !element.matches(selectorText)) return false;
    const [text, before] = [style.cssText, current()];
    style.setProperty(property, '77px', style.getPropertyPriority(property));
    const changed = current() !== before;
    style.cssText = text;
    return changed;
  };
  const rule = [...document.styleSheets].flatMap((sheet) => rulesSetting(sheet, property)).find(wins);
  if (!rule) return undefined;
  const sheet = /** @type {CSSStyleSheet} */ (rule.parentStyleSheet);
  const owner = /** @type {HTMLElement | null} */ (sheet.ownerNode);
  let isUtility = false;
  for (let outer = rule.parentRule; outer; outer = outer.parentRule) isUtility ||= Reflect.get(outer, 'name') === 'utilities';
  return { selector: rule.selectorText, property, isUtility, url: sheet.href, file: owner?.dataset?.viteDevId?.split('?')[0] };
}

/** @param {{url: string}} args */
export async function fetchText({ url }) {
  const answer = await fetch(url);
  return answer.ok ? answer.text() : '';
}
