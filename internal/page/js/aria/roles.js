// ARIA roles and states, as HTML-AAM derives them. The protocol gives WebKit's own only one node a round trip.

import { isTextField, shownValue } from '../dom/fields.js';
import { activeElement } from '../dom/tree.js';
import { wordSet } from '../runtime/text.js';

const rolesByTag = new Map(
  (
    'article:article aside:complementary blockquote:blockquote button:button caption:caption dd:definition details:group ' +
    'dialog:dialog dt:term fieldset:group figure:figure h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading ' +
    'hr:separator li:listitem main:main menu:list meter:meter nav:navigation ol:list optgroup:group option:option ' +
    'output:status p:paragraph progress:progressbar search:search summary:button table:table td:cell textarea:textbox ' +
    'tr:row ul:list iframe:iframe frame:iframe canvas:canvas video:video audio:audio embed:object object:object'
  )
    .split(' ')
    .map((pair) => /** @type {[string, string]} */ (pair.split(':'))),
);

export const actionRoles = wordSet(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab treeitem ' +
    'menuitem menuitemcheckbox menuitemradio',
);

export const rolesNamedByContent = wordSet(
  'button link checkbox radio switch option tab treeitem menuitem menuitemcheckbox menuitemradio heading tooltip',
);

/** @param {HTMLInputElement} input */
function inputRole(input) {
  if (/^(button|submit|reset|image|file|color)$/.test(input.type)) return 'button';
  if (/^(checkbox|radio)$/.test(input.type)) return input.type;
  if (input.type === 'range') return 'slider';
  if (input.type === 'number') return 'spinbutton';
  if (input.list) return 'combobox';
  return input.type === 'search' ? 'searchbox' : 'textbox';
}

/**
 * The element's role; '' for one that only groups or styles.
 * @param {Element} element
 */
export function roleOf(element) {
  const given = element.getAttribute('role')?.trim().toLowerCase().split(/\s+/)[0];
  if (given && !/^(none|presentation|generic|rowgroup)$/.test(given)) return given === 'img' ? 'image' : given;
  // A control keeps its role even when the page tries to take it away.
  if (given && !element.matches('a[href], button, input, select, textarea, iframe')) return '';
  return nativeRole(element);
}

/** @param {Element} element */
function nativeRole(element) {
  const labelled = () => element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
  const inSection = () => element.parentElement?.closest('article, aside, main, nav, section');
  switch (element.localName) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') ? 'link' : '';
    case 'input':
      return inputRole(/** @type {HTMLInputElement} */ (element));
    case 'select':
      return element.matches('[multiple], [size]:not([size="1"])') ? 'listbox' : 'combobox';
    case 'img':
      return element.getAttribute('alt') === '' && !labelled() ? '' : 'image';
    case 'svg':
      return labelled() || element.querySelector(':scope > title') ? 'image' : '';
    case 'th':
      return element.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
    case 'header':
      return inSection() ? '' : 'banner';
    case 'footer':
      return inSection() ? '' : 'contentinfo';
    case 'section':
      return labelled() ? 'region' : '';
    case 'form':
      return 'form';
  }
  return element.hasAttribute('contenteditable') && isTextField(element) ? 'textbox' : (rolesByTag.get(element.localName) ?? '');
}

/** @param {Element} element */
function isDisabled(element) {
  return element.matches(':disabled, [aria-disabled="true"]');
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function statesOf(element, role) {
  const control = /** @type {HTMLInputElement & HTMLOptionElement} */ (element);
  /** @param {string} name */
  const aria = (name) => element.getAttribute('aria-' + name);
  const disclosure = element.localName === 'summary' ? '' + element.parentElement?.hasAttribute('open') : aria('expanded');
  const checked = element.matches('input') ? (control.indeterminate ? 'mixed' : '' + control.checked) : aria('checked');
  const flags = {
    checked: checked === 'true',
    mixed: checked === 'mixed' || aria('pressed') === 'mixed',
    pressed: aria('pressed') === 'true',
    selected: aria('selected') === 'true' || (element.localName === 'option' && control.selected),
    expanded: disclosure === 'true',
    collapsed: disclosure === 'false',
    current: (aria('current') ?? 'false') !== 'false',
    disabled: isDisabled(element),
    readonly: control.readOnly === true || aria('readonly') === 'true',
    required: control.required === true || aria('required') === 'true',
    invalid: (aria('invalid') ?? 'false') !== 'false',
    busy: aria('busy') === 'true',
    modal: aria('modal') === 'true' || (element.localName === 'dialog' && element.matches(':modal')),
    // iOS gives the focus only to what takes input, so a focused button would be the simulator's doing.
    // See WebKit's HTMLFormControlElement.cpp and HTMLAnchorElement.cpp.
    focused: element === activeElement() && isTextField(element),
  };
  const states = Object.keys(flags).filter((name) => flags[/** @type {keyof typeof flags} */ (name)]);
  if (role === 'heading') states.push('level=' + (aria('level') ?? /^h(\d)$/.exec(element.localName)?.[1] ?? 2));
  return states;
}

/**
 * What a control holds, with secrets masked; undefined for an element that holds nothing.
 * @param {Element} element
 * @param {string} role
 */
export function controlValue(element, role) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return '' + element.value;
  if (element.matches('input, textarea')) return /^(button|checkbox|radio|switch)$/.test(role) ? undefined : shownValue(element);
  if (isTextField(element)) return /** @type {HTMLElement} */ (element).innerText.trim();
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
}
