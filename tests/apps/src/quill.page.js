import Quill from 'quill';
import 'quill/dist/quill.core.css';
import { markup, root, saving } from './saving.js';

root.innerHTML = `<div>${markup}</div>`;
const quill = new Quill(root.firstChild);
quill.on('text-change', saving(() => JSON.stringify(quill.getContents())));
