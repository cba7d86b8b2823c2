import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import { isEmpty, root, saving } from './saving.js';

root.innerHTML = '<div contenteditable="true" role="textbox"></div>';
const editor = createEditor({ namespace: 'notes' });
editor.setRootElement(root.firstChild);
registerRichText(editor);
editor.update(() => {
  const words = isEmpty ? [] : [$createTextNode('Pay Ann '), $createTextNode('1500').toggleFormat('bold')];
  $getRoot().append($createParagraphNode().append(...words));
});
const lines = () => editor.getEditorState().toJSON().root.children.map((line) => line.children);
editor.registerUpdateListener(saving(() => JSON.stringify(lines())));
