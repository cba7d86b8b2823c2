// What the editing keys of a person's computer do in a field. A phone has no such keys: a finger moves its caret and its
// menu undoes, so the page gets no key event.

/**
 * Reports whether text is then selected.
 * @param {{command?: string, extend: boolean, direction: string, by: string, ifCollapsed: boolean}} edit
 */
export function editText({ command, extend, direction, by, ifCollapsed }) {
  const selection = /** @type {Selection} */ (getSelection());
  if (command) document.execCommand(command);
  else if (!ifCollapsed || selection.type !== 'Range') selection.modify(extend ? 'extend' : 'move', direction, by);
  return selection.type === 'Range';
}
