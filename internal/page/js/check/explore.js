// The controls that may open a dialog, a sheet, a menu or a tab. The host decides which of them to tap.

import { roleOf } from '../aria/roles.js';
import { band, hitTest, rectOf, topModal } from '../dom/geometry.js';
import { selectorOf } from '../dom/selector.js';
import { allElements, isWithin, nearest, parentOf } from '../dom/tree.js';
import { isFadedOut } from '../dom/visibility.js';
import { captionOf, isButton, isOnShow, textFieldsUnder } from './fields.js';
import { nameOf } from './identity.js';

const declaresOpening = `[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded], [aria-controls], [popovertarget], [commandfor],
  [data-toggle], [data-bs-toggle], [role=tab], summary`;
const buttons = 'button, a, input, [role=button], [role=link], [role^=menuitem], [onclick]';
const switches = '[type=checkbox], [type=radio], [aria-pressed], [aria-checked], [role=switch], [role=option]';
// These bring up one of the phone's own pickers, or hold a value and nothing else.
const picks = `input:not([type=button], [type=submit], [type=image], [type=checkbox], [type=radio]), select, option,
  [role=slider], [download]`;

/** A link that stays in its document is a button. @param {Element} element */
function leadsAway(element) {
  const href = element.localName === 'a' ? element.getAttribute('href')?.trim() : undefined;
  return Boolean(href) && !/^(#|javascript:)/i.test(href ?? '') && !element.matches(declaresOpening);
}

/** @param {Element} element */
function isTappable(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control.matches(switches) && !isOnShow(element.control);
  if (element.matches(`${buttons}, ${declaresOpening}, ${switches}`)) return true;
  if (/** @type {HTMLElement} */ (element).onclick) return element.children.length < 4;
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === 'pointer' && parent !== null && getComputedStyle(parent).cursor !== 'pointer';
}

/** The elements that a control's markup says that it opens. @param {Element} control */
function targetsOf(control) {
  if (control.localName === 'summary') return [control.parentElement];
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  const named = ['aria-controls', 'popovertarget', 'commandfor', 'data-target', 'data-bs-target', 'href', 'for'];
  const ids = named.flatMap((name) => control.getAttribute(name)?.split(/\s+/) ?? []);
  return ids.map((id) => root.getElementById?.(id.replace(/^#/, '')));
}

/**
 * How likely a control is to lead to a field: 4 if it names a box with a hidden one, 3 if such a box is beside it, 2 if
 * it says that it opens something or goes to another screen, 1 for any other, and 0 for a switch.
 * @param {Element} control
 * @param {Set<Element>} hiding the boxes that have a hidden field in them
 */
function promiseOf(control, hiding) {
  if (targetsOf(control).some((target) => target && hiding.has(target))) return 4;
  const beside = [control, parentOf(control)].flatMap((box) => box?.nextElementSibling ?? []);
  if (beside.some((box) => hiding.has(box) && !isOnShow(box))) return 3;
  if (control.matches(`${declaresOpening}, [role=link], [role^=menuitem], [href^="#/"]`)) return 2;
  return control.matches(`${switches}, label`) ? 0 : 1;
}

/** Whether something lies over a control that is on the screen. @param {Element} control */
function isCovered(control) {
  const box = rectOf(control);
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const { width, height } = band();
  const hit = x >= 0 && y >= 0 && x < width && y < height ? hitTest(x, y) : null;
  if (!hit || isWithin(hit, control) || isWithin(control, hit)) return false;
  // Scrolling would bring it out from under a bar, but not from under a backdrop or a drawer.
  return nearest(hit, (cover) => !isWithin(control, cover) && rectOf(cover).height > height / 2) !== null;
}

/** @param {Element[]} elements @param {string[]} names */
function attributesOf(elements, names) {
  return elements.flatMap((element) => names.flatMap((name) => element.getAttribute(name)?.slice(0, 80) ?? [])).join(' ');
}

/** What a template would write the same for each row: the tags, first classes and ids, without numbers. @param {Element} control */
function shapeOf(control) {
  const parts = [control, parentOf(control) ?? control];
  return parts.map((part) => `${part.localName}.${part.classList[0]}#${attributesOf([part], ['id'])}`.replace(/\d+/g, '')).join(' ');
}

/** @param {Element} control @param {Set<Element>} hiding */
function describe(control, hiding) {
  const host = /** @type {ShadowRoot} */ (control.getRootNode()).host;
  const parts = [...(host ? [host] : []), control, ...allElements(control).slice(0, 8)];
  const label = captionOf(control) || (roleOf(control) === 'button' ? '' : (control.textContent ?? '').trim().slice(0, 60));
  const icon = label ? '' : attributesOf(parts.slice(1), ['class', 'd', 'href', 'src']);
  const leadsTo = attributesOf([control], ['data-target', 'data-bs-target', 'href']);
  return {
    selector: selectorOf(control),
    name: nameOf(control),
    label,
    likeness: [control.localName, label || nameOf(control), icon, leadsTo].join(' '),
    shape: shapeOf(control),
    button: isButton(control),
    words: attributesOf(parts, ['title', 'alt', 'id', 'name', 'href', 'onclick', 'data-action', 'data-testid', 'data-icon']),
    looks: attributesOf(parts, ['class']),
    promise: promiseOf(control, hiding),
    covered: isCovered(control),
  };
}

/** Describing thousands of rows would take the page too long. @param {Element} control */
function mostLike(control) {
  return isButton(control) ? 500 : 50;
}

export function listControls() {
  const modal = topModal();
  /** @type {Record<'hiding' | 'showing', Set<Element>>} */
  const boxes = { hiding: new Set(), showing: new Set() };
  for (const field of textFieldsUnder()) {
    const around = isOnShow(field) ? boxes.showing : boxes.hiding;
    nearest(field, (box) => void around.add(box));
  }
  /** @param {Element} control */
  const isUsable = (control) => {
    if (boxes.showing.has(control) || control.matches('html, body, [aria-expanded=true], [aria-selected=true], [type=reset]')) return false;
    if (!isOnShow(control) || isFadedOut(control) || (modal && !isWithin(control, modal))) return false;
    return !nearest(control, (box) => leadsAway(box) || box.matches(`${picks}, :disabled, [aria-disabled=true], [inert]`));
  };
  /** How many controls have each shape. @type {Map<string, number>} */
  const counts = new Map();
  const usable = allElements().filter(isTappable).filter((control) => {
    const shape = shapeOf(control);
    const count = counts.get(shape) ?? 0;
    const hasRoom = count < mostLike(control);
    if (hasRoom && !isUsable(control)) return false;
    counts.set(shape, count + 1);
    return hasRoom;
  });
  // A custom button counts by the real one inside it.
  const hosts = new Set(usable.map((control) => /** @type {ShadowRoot} */ (control.getRootNode()).host));
  return usable.filter((control) => !hosts.has(control)).map((control) => ({
    ...describe(control, boxes.hiding),
    unlisted: (counts.get(shapeOf(control)) ?? 0) - mostLike(control),
  }));
}
