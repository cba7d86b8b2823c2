// Selectors for a patch. One must match its element alone, in this build of the page and in the next.

import { isGenerated } from '../dom/selector.js';
import { quote } from '../runtime/json.js';
import { stateClass } from './identity.js';
import { underWay } from './state.js';

// These say how an element looks and not what it is, so any other element may get them.
const utilityClass = new RegExp(
  '^(fixed|absolute|relative|sticky|static|flex|grid|block|inline|hidden|border|rounded|shadow|outline|container|group|peer|transform|' +
    'transition|grow|shrink|truncate|isolate|[mp][trblxyse]?|[whzd]|(min|max)-[wh]|top|bottom|left|right|inset|' +
    'bg|text|font|items|justify|align|gap|space|overflow|translate|ring|ease|animate|size|leading|position|' +
    'select|pointer|cursor|resize|appearance)(-|$)',
);
const stateAttribute = new RegExp(
  '^data-(v-|ios-safari|state|side|align|open|closed|focus|hover|press|active|select|highlight|enter|exit|starting|ending|rac$|' +
    'disabled|invalid|valid|empty|filled|dirty|touched|placeholder|headlessui|keyboard|astro-|aria-|inert)',
);
// A library numbers its ids, or joins its name to a few random letters, as in select2-ynqf-results.
const madeUpId = /\d\d|[-_]\d|\d[-_]/;
const deepestPath = 4;

/** @param {string | null} value */
const isWritten = (value) => Boolean(value) && /^[\p{L}\p{N} .,…:?[\]_-]{1,50}$/u.test(value ?? '') && !isGenerated(value ?? '');

/**
 * What the element's own markup says that it is, the most telling first.
 * @param {Element} element
 */
function namesOf(element) {
  const tag = CSS.escape(element.localName);
  /** @param {string[]} attributes */
  const by = (attributes) =>
    attributes
      .filter((name) => isWritten(element.getAttribute(name)))
      .map((name) => `${tag}[${name}=${quote(element.getAttribute(name) ?? '')}]`);
  const id = element.getAttribute('id') ?? '';
  const marks = [...element.attributes].filter(
    ({ name, value }) => /^(data-[a-z-]+|[a-z]+-[a-z-]+)$/.test(name) && !value && !/^aria-/.test(name),
  );
  const classes = [...element.classList].filter(
    (name) => /^[a-z][a-z_-]*$/i.test(name) && !stateClass.test(name) && !utilityClass.test(name) && !isGenerated(name),
  );
  return [
    ...(isWritten(id) && !madeUpId.test(id) ? ['#' + CSS.escape(id)] : []),
    ...by(['data-testid', 'name', 'data-slot']),
    ...marks.filter(({ name }) => !stateAttribute.test(name) && !isGenerated(name)).map(({ name }) => `[${name}]`),
    ...(/-|^body$/.test(tag) ? [tag] : []),
    // A library puts its most particular class last, and the author's after that.
    ...(classes.length
      ? [
          tag +
            classes
              .slice(-2)
              .map((name) => '.' + name)
              .join(''),
        ]
      : []),
    ...by(['aria-label', 'placeholder', 'autocomplete']),
  ];
}

/**
 * A step that says little by itself: the tag, with its role.
 * @param {Element} element
 */
function stepOf(element) {
  const role = element.getAttribute('role') ?? '';
  return CSS.escape(element.localName) + (/^[a-z]+$/.test(role) ? `[role="${role}"]` : '');
}

/**
 * Selectors that go by what is inside the element: the field under check, or any named part near its top.
 * @param {Element} element
 */
function* byContent(element) {
  const field = underWay.check?.field;
  const fieldNames = field && field !== element && element.contains(field) ? namesOf(field) : [];
  for (const name of fieldNames) {
    for (const own of [...namesOf(element), stepOf(element)]) yield `${own}:has(${name})`;
  }
  let level = [...element.children];
  for (let depth = 0; depth < deepestPath; depth++) {
    for (const inner of level) {
      const names = [...namesOf(inner), ...(inner.hasAttribute('role') ? [stepOf(inner)] : [])];
      for (const name of names) yield `${stepOf(element)}:has(> ${'* > '.repeat(depth)}${name})`;
    }
    level = level.flatMap((inner) => [...inner.children]).slice(0, 12);
  }
}

/**
 * Selectors that go by a named element around this one.
 * @param {Element} element
 */
function* byPlace(element) {
  const own = [...namesOf(element), stepOf(element)];
  let path = '';
  let step = element;
  for (let depth = 0; depth < deepestPath && step.parentElement; depth++) {
    const alike = [...step.parentElement.children].filter((other) => other.localName === step.localName);
    path = ` > ${stepOf(step)}${alike.length > 1 ? `:nth-of-type(${alike.indexOf(step) + 1})` : ''}${path}`;
    step = step.parentElement;
    for (const outer of namesOf(step)) {
      // What is appended to the body has no fixed place there.
      if (outer !== 'body') yield* [...own.map((name) => `${outer} ${name}`), outer + path];
    }
  }
}

/** @param {Element} element */
function* candidatesFor(element) {
  yield* namesOf(element);
  yield* byContent(element);
  yield* byPlace(element);
  if (!/^(div|span)$/.test(stepOf(element))) yield stepOf(element);
}

/** @type {WeakMap<Element, string>} */
const known = new WeakMap();

/**
 * A selector for the page's own style sheet, or '' if the element has none that can be relied on.
 * @param {Element} element
 */
export function lastingSelectorOf(element) {
  if (element.getRootNode() !== document || element === document.documentElement) return '';
  if (!known.has(element)) known.set(element, firstThatMatches(element));
  return known.get(element);
}

/** @param {Element} element */
function firstThatMatches(element) {
  for (const selector of candidatesFor(element)) {
    const matches = document.querySelectorAll(selector);
    if (matches.length === 1 && matches[0] === element) return selector;
  }
  return '';
}
