// Functions that run in the page. Each is sent as its source, so it can use nothing else in this file.

const fileChooserTag = '__ios_safari_file_chooser__';

/**
 * Keeps the phone's own file chooser from opening, and tells of the field in a marked console message.
 * @param {string} tag
 */
function catchFileChoosers(tag) {
  const key = Symbol.for(tag);
  if (key in window) return;
  /** @type {{field?: HTMLInputElement}} */
  const asked = {};
  Object.defineProperty(window, key, { value: asked });
  const tell = console.debug.bind(console);
  /** @param {unknown} field */
  const catches = (field) => {
    if (!(field instanceof HTMLInputElement) || field.type !== 'file' || field.disabled) return false;
    asked.field = field;
    tell(tag, field);
    return true;
  };
  window.addEventListener('click', (event) => catches(event.composedPath()[0]) && event.preventDefault(), true);
  for (const name of /** @type {const} */ (['click', 'showPicker'])) {
    const original = HTMLInputElement.prototype[name];
    HTMLInputElement.prototype[name] = function () {
      // The click of a field that is in the document reaches the listener above.
      if ((name === 'click' && this.isConnected) || !catches(this)) original.call(this);
    };
  }
}

/**
 * Scrolls until the point that will be touched is on screen and clear of the keyboard.
 * @param {[unknown, Node, {x: number, y: number, width: number, height: number} | null]} given
 * @returns {'done' | 'covered' | 'error:notconnected' | 'error:notvisible'}
 */
function placeForTouch([, element, part]) {
  if (!element.isConnected) return 'error:notconnected';
  if (!(element instanceof Element) || !element.getClientRects().length) return 'error:notvisible';
  const view = /** @type {VisualViewport} */ (window.visualViewport);
  // In Safari a client rectangle is relative to what is visible, whatever the pan and the zoom.
  const target = () => {
    const box = element.getBoundingClientRect();
    return part ? new DOMRect(box.x + part.x, box.y + part.y, part.width, part.height) : box;
  };
  const middle = () => target().y + target().height / 2;
  const { left, top, right, bottom } = target();
  if (left >= 0 && top >= 0 && right <= view.width && bottom <= view.height) return 'done';
  element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  const isShown = () => middle() >= 0 && middle() < view.height - 2;
  if (!isShown()) window.scrollBy({ top: middle() - view.height / 2, behavior: 'instant' });
  return isShown() ? 'done' : 'covered';
}

/**
 * Whether a tap at a point would do more than show what is there on hover.
 * @param {{x: number, y: number}} point
 */
function tapWouldAct({ x, y }) {
  const controls = 'a[href], button, input, select, textarea, summary, label[for], label:has(input), [role=button], [role=link], iframe';
  return !!document.elementFromPoint(x, y)?.closest(controls);
}

/**
 * Sends a key that the phone's keyboard lacks, and does what it would do on a hardware keyboard.
 * @param {{key: string, code: string, keyCode: number, modifiers: string[]}} pressed
 */
function sendHardwareKey({ key, code, keyCode, modifiers }) {
  let target = document.activeElement ?? document.body;
  while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  const [shiftKey, ctrlKey, metaKey, altKey] = ['Shift', 'Control', 'Meta', 'Alt'].map((name) => modifiers.includes(name));
  const init = { key, code, keyCode, which: keyCode, shiftKey, ctrlKey, metaKey, altKey, bubbles: true, cancelable: true, composed: true };
  if (!target.dispatchEvent(new KeyboardEvent('keydown', init))) return;
  const moves = /** @type {Record<string, string[]>} */ ({
    ArrowLeft: ['backward', 'character'], ArrowRight: ['forward', 'character'], ArrowUp: ['backward', 'line'],
    ArrowDown: ['forward', 'line'], Home: ['backward', 'lineboundary'], End: ['forward', 'lineboundary'],
  });
  const shortcuts = /** @type {Record<string, string>} */ ({ a: 'selectAll', z: shiftKey ? 'redo' : 'undo', b: 'bold', i: 'italic' });
  const edits = /** @type {Record<string, string>} */ ({ Delete: 'forwardDelete', Backspace: 'delete' });
  const command = ctrlKey || metaKey ? shortcuts[key.toLowerCase()] : edits[key];
  const activates = key === 'Enter' ? 'a[href], button, summary, [type=submit]' : 'button, summary, [type=checkbox], [type=radio]';
  if (command) document.execCommand(command);
  else if (moves[key]) getSelection()?.modify(shiftKey ? 'extend' : 'move', moves[key][0], moves[key][1]);
  else if (key === 'Escape') closeTopmost();
  else if (key === 'Tab') moveFocus();
  else if ((key === 'Enter' || key === ' ') && target.matches(activates)) /** @type {HTMLElement} */ (target).click();

  function closeTopmost() {
    const dialog = /** @type {HTMLDialogElement | undefined} */ ([...document.querySelectorAll('dialog:modal')].at(-1));
    if (dialog?.dispatchEvent(new Event('cancel', { cancelable: true }))) dialog.close();
  }

  function moveFocus() {
    const all = /** @type {HTMLElement[]} */ ([...(document.querySelector('dialog:modal') ?? document).querySelectorAll('*')]);
    const takesFocus = (/** @type {HTMLElement} */ box) =>
      box.tabIndex >= 0 && !box.matches(':disabled, a:not([href])') && !box.closest('[inert]') && box.getClientRects().length > 0;
    const stops = all.filter((box) => box === target || takesFocus(box));
    const next = stops[stops.indexOf(/** @type {HTMLElement} */ (target)) + (shiftKey ? -1 : 1)];
    if (next) next.focus();
    else /** @type {HTMLElement} */ (target).blur();
  }
}

/** Names each text field that shows in this frame, with the screen's address. */
function fieldsOnScreen() {
  const takesText = 'textarea, [contenteditable]:not([contenteditable=false]), input:read-write';
  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const within = (root) => [...root.querySelectorAll('*')].flatMap((box) => (box.shadowRoot ? [box, ...within(box.shadowRoot)] : box));
  const screen = location.origin + location.pathname + (/^#!?\//.test(location.hash) ? location.hash.split('?')[0] : '');
  return within(document)
    .filter((field) => field.matches(takesText) && field.getClientRects().length > 0)
    .map((field) => {
      const label = /** @type {HTMLInputElement} */ (field).labels?.[0]?.textContent;
      const attributes = ['type', 'name', 'aria-label', 'placeholder'].map((name) => field.getAttribute(name));
      return JSON.stringify([screen, field.localName, label, ...attributes]);
    });
}

/** Gives a function that puts the focus, the caret and the scroll position back as they are now. */
function noteFocus() {
  let focused = /** @type {HTMLInputElement | null} */ (document.hasFocus() ? document.activeElement : null);
  while (focused?.shadowRoot?.activeElement) focused = /** @type {HTMLInputElement} */ (focused.shadowRoot.activeElement);
  const [start, end, x, y] = [focused?.selectionStart, focused?.selectionEnd, scrollX, scrollY];
  const range = focused?.isContentEditable && getSelection()?.rangeCount ? getSelection()?.getRangeAt(0).cloneRange() : undefined;
  return () => {
    if (scrollX !== x || scrollY !== y) scrollTo({ left: x, top: y, behavior: 'instant' });
    if (!focused || focused.matches('body, iframe, :focus')) return;
    focused.focus({ preventScroll: true });
    if (typeof start === 'number') focused.setSelectionRange(start, end ?? start);
    if (range) getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  };
}

module.exports = { catchFileChoosers, noteFocus, fieldsOnScreen, fileChooserTag, placeForTouch, sendHardwareKey, tapWouldAct };
