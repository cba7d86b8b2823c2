// The numbers by which the host names elements.

/** @type {WeakMap<Element, number>} */
const elementIds = new WeakMap();

/** @type {Map<number, WeakRef<Element>>} */
const elementsById = new Map();
const forgetCollected = new FinalizationRegistry((/** @type {number} */ id) => elementsById.delete(id));
let lastElementId = 0;

/**
 * A number that names this element, and never another, for as long as the document lasts.
 * @param {Element} element
 */
export function idOf(element) {
  let id = elementIds.get(element);
  if (id === undefined) {
    id = ++lastElementId;
    elementIds.set(element, id);
    elementsById.set(id, new WeakRef(element));
    forgetCollected.register(element, id);
  }
  return id;
}

/**
 * The element with this id, if it is still in the document.
 * @param {number} id
 */
export function elementById(id) {
  const element = elementsById.get(id)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : null;
}
