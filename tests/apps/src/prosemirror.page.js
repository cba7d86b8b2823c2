import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { DOMParser } from 'prosemirror-model';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import { markup, root, saving } from './saving.js';

const doc = DOMParser.fromSchema(schema).parse(Object.assign(document.createElement('div'), { innerHTML: markup }));
const view = new EditorView(root, {
  state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
  dispatchTransaction(change) {
    view.updateState(view.state.apply(change));
    save();
  },
});
const save = saving(() => JSON.stringify(view.state.doc));
