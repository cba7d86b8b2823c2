// The open picker as a part of the outline, so that snapshots and diffs report it.

import { accessibleName } from '../aria/names.js';
import { roleOf, statesOf } from '../aria/roles.js';
import { rectOf } from '../dom/geometry.js';
import { openPicker } from '../dom/picker.js';
import { isWithin } from '../dom/tree.js';
import { formats } from '../input/formats.js';
import { excerpt } from '../runtime/text.js';
/** @import { OutlineNode } from './outline.js' */

const maxOptions = 300;

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @returns {OutlineNode}
 */
function nodeOf(element, role, name) {
  const scrolled = { x: NaN, y: NaN };
  return { element, role, name, ofPicker: true, states: [], acts: true, place: '', box: rectOf(element), scrolled, children: [] };
}

/**
 * @param {Element} scope
 * @returns {OutlineNode[]}
 */
export function pickerNodes(scope) {
  const picker = openPicker();
  if (!picker || (scope !== document.body && !isWithin(picker.control, scope))) return [];
  const { control, opener } = picker;
  const name = accessibleName(control, roleOf(control));
  if (control instanceof HTMLSelectElement) {
    const options = [...control.options].slice(0, maxOptions).filter((option) => !option.hidden);
    const children = options.map((option) => ({
      ...nodeOf(option, 'option', excerpt(option.label, 160)), states: statesOf(option, 'option'),
    }));
    return [{ ...nodeOf(control, 'menu', name), note: 'open: tap_element an option, or fill the select', children }];
  }
  const kind = control.type === 'file' ? 'file chooser' : `${control.type} picker`;
  const terms = `${control.multiple ? 'files' : 'one file'}${control.accept && ` of ${excerpt(control.accept, 100)}`}`;
  const note = control.type === 'file' ? `open: upload ${terms}` : `open: fill it with a value${formats.get(control.type)}`;
  return [{ ...nodeOf(control.isConnected ? control : opener, 'dialog', name ? `${kind}: ${name}` : kind), note }];
}
