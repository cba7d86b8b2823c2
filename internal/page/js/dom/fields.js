// Form controls, and which of their values are secret.

export const masked = '•••';

/**
 * Whether the element takes typed text: a text-like input, a textarea, or the root of an editable region.
 * @param {Element} element
 */
export function isTextField(element) {
  if (element instanceof HTMLInputElement) return /^(text|search|email|url|tel|password|number)$/.test(element.type);
  if (element instanceof HTMLTextAreaElement) return true;
  if (!(element instanceof HTMLElement) || !element.isContentEditable || element === document.documentElement) return false;
  // In a document that is editable as a whole, it is the body that takes the focus.
  return element === document.body || !element.parentElement?.isContentEditable;
}

/** @type {WeakSet<Element>} */
const seenAsPassword = new WeakSet();

/**
 * Whether the element's value must never leave the page: a password, card details or a one-time code.
 * @param {Element} element
 */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  // A "show password" button turns the field into plain text.
  if (element.type === 'password') seenAsPassword.add(element);
  if (seenAsPassword.has(element)) return true;
  if (/password|one-time-code|cc-(number|csc|exp)/i.test(element.getAttribute('autocomplete') ?? '')) return true;
  const name = `${element.name} ${element.id}`;
  return /passw(or)?d|passcode|card.?n(um|o\b)|(^|[^a-z])(pwd|cc.?num(ber)?|cv[vc]2?|t?otp)($|[^a-z])/i.test(name);
}

/**
 * What a form control holds, as it may be shown; undefined for other elements.
 * @param {Element} element
 */
export function shownValue(element) {
  if (!element.matches('input, textarea, select')) return undefined;
  const { value } = /** @type {HTMLInputElement} */ (element);
  return value && isSecret(element) ? masked : value;
}

/**
 * Why a text field gets no keyboard, if it does not.
 * @param {Element} element
 */
export function keyboardRefusal(element) {
  const { readOnly, inputMode } = /** @type {HTMLInputElement} */ (element);
  return readOnly ? 'it is read-only' : inputMode === 'none' ? 'it has inputmode="none"' : undefined;
}

/** @param {Element | null} element */
export function wantsKeyboard(element) {
  return element !== null && isTextField(element) && !keyboardRefusal(element);
}
