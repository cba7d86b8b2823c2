// The controls that may open a dialog, a sheet, a menu or a tab. The host decides which of them are safe to tap.

import { roleOf } from '../aria/roles.js';
import { topModal } from '../dom/geometry.js';
import { selectorOf } from '../dom/selector.js';
import { allElements, isWithin, nearest, parentOf } from '../dom/tree.js';
import { isFadedOut } from '../dom/visibility.js';
import { captionOf, formOf, isOnShow, textFieldsUnder } from './fields.js';
import { nameOf } from './identity.js';

const declaresOpening = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [popovertarget], [commandfor], [data-toggle], [data-bs-toggle], [role=tab], summary';
const holdsValue = 'input:not([type=button], [type=submit], [type=reset], [type=image]), select, option, label, [role=option], [role=slider]';
const switches = '[aria-pressed], [aria-checked], [role=switch], [role=checkbox], [role=radio]';

/** A link that stays on its page is a button. @param {Element} element */
function leadsAway(element) {
  const href = element.localName === 'a' ? element.getAttribute('href')?.trim() : undefined;
  return Boolean(href) && !/^(#(?![/!].)|javascript:)/i.test(href ?? '') && !element.matches(declaresOpening);
}

/** @param {Element} element */
function isTappable(element) {
  if (element.matches(`button, a, input, [role=button], [role^=menuitem], [onclick], ${declaresOpening}`)) return true;
  if (/** @type {HTMLElement} */ (element).onclick) return element.children.length < 4;
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === 'pointer' && parent !== null && getComputedStyle(parent).cursor !== 'pointer';
}

/** What a tap would do that is plain from the markup. @param {Element} control */
function effectOf(control) {
  if (control.matches(switches) && !control.matches(declaresOpening)) return 'it may change a setting';
  if (control.matches('[data-method], [data-turbo-method], [data-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [download]')) return 'it may change something';
  const { type } = /** @type {HTMLButtonElement} */ (control);
  const sends = control.matches('button, input') && type !== 'button' && formOf(control) && !control.matches(declaresOpening);
  return sends ? `it would ${type === 'reset' ? 'reset' : 'send'} its form` : undefined;
}

export function listControls() {
  const modal = topModal();
  const tappable = allElements().filter((element) => isTappable(element) && !textFieldsUnder(element).some(isOnShow));
  const usable = tappable.filter(
    (control) =>
      !control.matches('html, body, [aria-expanded=true], [aria-selected=true]') && isOnShow(control) && !isFadedOut(control) && (!modal || isWithin(control, modal)) &&
      !nearest(control, (box) => leadsAway(box) || box.matches(`${holdsValue}, :disabled, [aria-disabled=true], [inert]`)),
  );
  const outer = new Set(tappable.flatMap((control) => nearest(parentOf(control), (box) => tappable.includes(box)) ?? []));
  // A custom button counts by the real one inside it.
  return usable.filter((control) => !(outer.has(control) && control.shadowRoot)).map((control) => {
    const parts = [control, ...allElements(control).slice(0, 8)];
    /** @param {Element[]} elements @param {string[]} names */
    const values = (elements, names) => elements.flatMap((element) => names.flatMap((name) => element.getAttribute(name) ?? []));
    const host = /** @type {ShadowRoot} */ (control.getRootNode()).host;
    return {
      selector: selectorOf(control),
      name: nameOf(control),
      label: captionOf(control) || (roleOf(control) === 'button' ? '' : (control.textContent ?? '').trim().slice(0, 60)),
      target: values([control], ['aria-controls', 'data-target', 'data-bs-target', 'href']).join(' '),
      words: values(host ? [host, ...parts] : parts, ['title', 'alt', 'id', 'name', 'href', 'onclick', 'data-action', 'data-testid', 'data-icon']).join(' '),
      looks: values(host ? [host, ...parts] : parts, ['class', 'color']).join(' '),
      opens: control.matches(declaresOpening),
      effect: outer.has(control) ? 'a tap on it could land on another control' : effectOf(control),
    };
  });
}
