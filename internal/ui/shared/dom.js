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
  for (const child of children) {
    if (child !== false && child !== undefined) element.append(typeof child === 'string' ? printable(child) : child);
  }
  return element;
}

/**
 * Spells out the characters that would reorder the text around them, or not show.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(/(?![\n\r\t])[\p{Cc}\p{Bidi_Control}]/gu, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** @param {string} text It may start with an address, which keeps its case. */
export function capitalised(text) {
  return text.replace(/^[a-z](?=[a-z’']*( |$))/, (first) => first.toUpperCase());
}

/** @param {string} text */
export function sentence(text) {
  return capitalised(text).replace(/\.?$/, '.');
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
 * @param {(click: MouseEvent) => void} action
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
