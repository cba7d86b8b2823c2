import { WebsocketProvider } from 'y-websocket';
import { Doc } from 'yjs';
import { root } from './saving.js';

const doc = new Doc();
const note = doc.getText('note');
const provider = new WebsocketProvider(`ws://${location.hash.slice(1)}`, 'notes', doc);
window.text = () => note.toString();
provider.once('sync', () => {
  root.innerHTML = '<textarea aria-label="Note"></textarea><input aria-label="Title" style="font-size: 16px">';
  for (const field of root.children) {
    const shared = doc.getText(field.ariaLabel.toLowerCase());
    field.value = shared.toString();
    field.oninput = () => doc.transact(() => (shared.delete(0, shared.length), shared.insert(0, field.value)));
  }
});
