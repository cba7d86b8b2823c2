import { markup, root, saving } from './saving.js';

const script = Object.assign(document.createElement('script'), { src: 'tinymce/tinymce.min.js' });
root.innerHTML = `<div id="editor">${markup}</div>`;
script.onload = async () => {
  const options = { selector: '#editor', height: 200, menubar: false, toolbar: false, statusbar: false };
  const [editor] = await tinymce.init({ ...options, content_style: 'body { font-size: 13px }' });
  editor.on('input change', saving(() => editor.getContent()));
};
document.head.append(script);
