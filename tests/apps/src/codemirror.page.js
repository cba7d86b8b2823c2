import { defaultKeymap } from '@codemirror/commands';
import { EditorView, keymap } from '@codemirror/view';
import { isEmpty, root, saving } from './saving.js';

const view = new EditorView({
  doc: isEmpty ? '' : 'pay("Ann", {\n  amount: 1500,\n});',
  extensions: [keymap.of(defaultKeymap), EditorView.updateListener.of(() => save())],
  parent: root,
});
const save = saving(() => view.state.doc.toString());
