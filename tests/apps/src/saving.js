// What the pages share: a document, which is empty with ?empty, and the saving of each change.
import './page.css';

export const root = document.getElementById('root');
export const isEmpty = location.search === '?empty';
export const markup = isEmpty ? '' : '<p><strong>To do</strong></p><ul><li>Pay Ann 1500</li></ul>';

/** Gives the test `text()`, and returns what saves the document once it differs from the one that was loaded. */
export function saving(text) {
  let saved;
  let timer;
  window.text = text;
  setTimeout(() => (saved ??= text()), 50);
  return () => {
    if (saved === undefined || saved === text()) return;
    saved = localStorage.draft = text();
    clearTimeout(timer);
    timer = setTimeout(() => fetch('/api/document', { method: 'PUT', body: saved }), 100);
  };
}
