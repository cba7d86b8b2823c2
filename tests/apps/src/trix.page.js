import 'trix';
import { markup, root, saving } from './saving.js';

root.innerHTML = '<input id="stored" type="hidden"><trix-editor input="stored"></trix-editor>';
const stored = document.getElementById('stored');
stored.value = markup;
addEventListener('trix-change', saving(() => stored.value));
