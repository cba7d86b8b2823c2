// Walking the document as it is drawn: through open shadow roots and slots.

/**
 * Every element under a root in document order, through open shadow roots.
 * @param {ParentNode} [root]
 * @param {Element[]} [found]
 */
export function allElements(root = document, found = []) {
  if (root instanceof Element && root.shadowRoot) allElements(root.shadowRoot, found);
  const elements = root.querySelectorAll('*');
  for (let i = 0; i < elements.length; i++) {
    const element = elements[i];
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

/**
 * The parent as the page is drawn: through slots, and out of shadow roots.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * The element itself, or else the nearest ancestor, that passes the test.
 * @param {Element | null} element
 * @param {(element: Element) => unknown} test
 */
export function nearest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * @param {Element | null} element
 * @param {Element} ancestor
 */
export function isWithin(element, ancestor) {
  return nearest(element, (candidate) => candidate === ancestor) !== null;
}

/** The focused element, through open shadow roots; null when nothing has the focus. */
export function activeElement() {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active === document.body && !document.body?.isContentEditable ? null : active;
}

/**
 * The children as the page is drawn: a shadow root's in place of its host's, and what is assigned to a slot.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function drawnChildren(element) {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
  return (element.shadowRoot ?? element).childNodes;
}
