// What a developer would search the source for, to find an element.

import { accessibleName } from '../aria/names.js';
import { roleOf } from '../aria/roles.js';
import { isTextField } from '../dom/fields.js';
import { isGenerated } from '../dom/selector.js';
import { nearest } from '../dom/tree.js';
import { quote } from '../runtime/json.js';
import { excerpt } from '../runtime/text.js';

/** @typedef {{name: string, component?: string}} Identity */

// These come and go with the element's state.
export const stateClass =
  /^(ng|is|has|was|v|Mui|ion)-|focus|active|hover|open|show|valid|dirty|touched|pristine|empty|blank|filled|hydrated|stuck|scrolled/i;

/**
 * The element's role and label, and then its tag with what marks it in the source. It outlasts a new build of the page.
 * @param {Element} element
 */
export function nameOf(element) {
  const role = roleOf(element);
  const isControl =
    isTextField(element) || element.matches('button, a, input, summary, h1, h2, h3, h4, [role=button], [role=tab], [role^=menuitem]');
  const label = excerpt(isControl ? accessibleName(element, role) || looseLabelOf(element) : element.getAttribute('aria-label'), 40);
  const attribute = ['name', 'data-testid'].find((name) => isWritten(element.getAttribute(name)));
  const id = element.getAttribute('id');
  const classes = [...element.classList].filter(
    (name) => /^[a-z][\w-]*$/i.test(name) && !stateClass.test(name) && !isGenerated(name),
  );
  const marks = attribute
    ? `[${attribute}=${quote(element.getAttribute(attribute) ?? '')}]`
    : isWritten(id) && !/\d\d|[-_]\d/.test(id)
      ? '#' + id
      : '';
  const source =
    element.localName +
    marks +
    classes
      .slice(0, marks ? 1 : 2)
      .map((name) => '.' + name)
      .join('');
  return label ? `${role || 'element'} ${quote(label)} (${source})` : source;
}

/**
 * The label that stands with a field and is not tied to it, as with the search box inside a scripted select.
 * @param {Element} field
 */
function looseLabelOf(field) {
  if (!isTextField(field)) return '';
  const holdsOthers = (/** @type {Element} */ box) =>
    [...box.querySelectorAll('input, textarea')].some((other) => other !== field && isTextField(other));
  const group = nearest(field, (box) => box.querySelector('label') || holdsOthers(box));
  const labels = group && !holdsOthers(group) ? group.querySelectorAll('label') : [];
  return labels.length === 1 ? labels[0].textContent : '';
}

/** @param {string | null} value @returns {value is string} */
function isWritten(value) {
  return Boolean(value) && !isGenerated(value ?? '');
}

/** @param {Element} element @returns {Identity} */
export function identityOf(element) {
  return { name: nameOf(element), component: excerpt(reactComponent(element) ?? vueComponent(element), 60) || undefined };
}

/** @param {any} element */
export function fiberOf(element) {
  return element[Object.keys(element).find((key) => key.startsWith('__reactFiber$')) ?? ''];
}

/**
 * Only a development build knows which component wrote an element. Libraries wrap theirs to pass a ref on, so the
 * first plain one is most likely the app's own.
 * @param {Element} element
 * @returns {string | undefined}
 */
function reactComponent(element) {
  const drawn = nearest(element, fiberOf);
  for (let fiber = drawn && fiberOf(drawn); fiber?._debugOwner; fiber = fiber._debugOwner) {
    const { type, name: onServer } = fiber._debugOwner;
    const name = typeof type === 'function' ? type.displayName || type.name : onServer;
    const writtenIn = fiber._debugSource?.fileName ?? fiber._debugStack?.stack?.split('\n')[1] ?? '';
    if (/^[A-Z]/.test(name ?? '') && !writtenIn.includes('node_modules')) return name;
  }
  return undefined;
}

/**
 * A development build gives each component of the app its file, which those of libraries lack.
 * @param {Element} element
 * @returns {string | undefined}
 */
function vueComponent(element) {
  /** @param {any} box */
  const instanceOf = (box) => box.__vueParentComponent ?? box.__vue__;
  const drawn = nearest(element, instanceOf);
  const around = [];
  for (let instance = drawn && instanceOf(drawn); instance; instance = instance.parent ?? instance.$parent)
    around.push(instance.type ?? instance.$options ?? {});
  const own =
    around.find(({ __file }) => __file && !__file.includes('node_modules')) ?? around.find(({ name, __name }) => name ?? __name);
  return own && (own.name ?? own.__name ?? own.__file.replace(/.*\/|\.vue$/g, ''));
}
