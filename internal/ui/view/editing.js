// The keys that edit a field's text and type none, as Linux, Windows and macOS have them.

/** @import { Input } from './link.js' */

const moves = new Map([
  ['ArrowLeft', ['left', 'character', 'word']], ['ArrowRight', ['right', 'character', 'word']],
  ['ArrowUp', ['backward', 'line', 'paragraphboundary']], ['ArrowDown', ['forward', 'line', 'paragraphboundary']],
  ['Home', ['backward', 'lineboundary', 'documentboundary']], ['End', ['forward', 'lineboundary', 'documentboundary']],
]);
const commands = new Map([['a', 'selectAll'], ['z', 'undo'], ['y', 'redo']]);

/**
 * @param {KeyboardEvent} event
 * @returns {Input | undefined}
 */
export function editOf({ key, shiftKey, ctrlKey, altKey, metaKey }) {
  const far = ctrlKey || altKey;
  const move = moves.get(key);
  if (move) {
    const [direction, near, further] = move;
    const boundary = near === 'character' ? 'lineboundary' : 'documentboundary';
    return { do: 'edit', edit: { direction, by: metaKey ? boundary : far ? further : near, extend: shiftKey } };
  }
  if (key === 'Delete' || (key === 'Backspace' && (far || metaKey))) {
    const by = metaKey ? 'lineboundary' : far ? 'word' : 'character';
    return { do: 'erase', edit: { direction: key === 'Delete' ? 'forward' : 'backward', by, extend: true, ifCollapsed: true } };
  }
  // AltGr, which types, comes as both Ctrl and Alt.
  const command = (ctrlKey || metaKey) && !altKey && commands.get(key.toLowerCase());
  return command ? { do: 'edit', edit: { command: command === 'undo' && shiftKey ? 'redo' : command } } : undefined;
}
