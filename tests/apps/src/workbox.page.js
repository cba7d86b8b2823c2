import { isEmpty, root, saving } from './saving.js';

// The note is drawn only once the service worker has the page's requests.
function draw() {
  root.innerHTML = `<textarea aria-label="Note">${isEmpty ? '' : 'Pay Ann 1500'}</textarea>`;
  root.oninput = saving(() => root.firstChild.value);
}

navigator.serviceWorker.register('worker.js');
if (navigator.serviceWorker.controller) draw();
else navigator.serviceWorker.addEventListener('controllerchange', draw, { once: true });
