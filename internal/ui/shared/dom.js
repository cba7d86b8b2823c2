/**
 * Builds an element. Its children are nodes or text, so nothing that came from a page can become markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {...(Node | string | false | undefined)} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/**
 * An element that the page is known to have.
 * @param {string} id
 */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {...(Node | string | false | undefined)} children
 */
export function button(classes, action, ...children) {
  const element = make('button', classes, ...children);
  element.type = 'button';
  element.addEventListener('click', action);
  return element;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
