// Filters, enlarged pictures and copying. The report can be read without any of them.

/** @param {string} selector @param {ParentNode} [root] @returns {HTMLElement[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));

const filters = /** @type {HTMLFormElement | null} */ (document.getElementById('filters'));
const viewer = /** @type {HTMLDialogElement} */ (document.getElementById('viewer'));

/** Has a cause's card show the element, the pictures and the patch of one of its pages. @param {HTMLElement} place */
function showPlace(place) {
  for (const part of all('[data-of]', place.closest('.cause') ?? place)) part.hidden = part.dataset.of !== place.id;
}

/** @param {HTMLFormElement} form */
function applyFilters(form) {
  const wanted = new FormData(form);
  /** @param {HTMLElement} element @param {string} key */
  const passes = (element, key) => !wanted.get(key) || element.dataset[key] === wanted.get(key);
  const causes = all('.cause');
  for (const cause of causes) {
    const places = all('.places li', cause);
    for (const place of places) place.hidden = !['page', 'level', 'status'].every((key) => passes(place, key));
    showPlace(places.find((place) => !place.hidden) ?? places[0]);
    cause.hidden = !passes(cause, 'rule') || places.every((place) => place.hidden);
  }
  for (const entry of all('.page, .gaps [data-page]')) entry.hidden = !passes(entry, 'page');
  const filtering = [...wanted.values()].some(Boolean);
  all('output', form)[0].textContent = filtering ? `${causes.filter((cause) => !cause.hidden).length} of ${causes.length} shown` : '';
  all('button', form)[0].hidden = !filtering;
}

function clearFilters() {
  if (!filters) return;
  for (const select of filters.querySelectorAll('select')) select.value = '';
  applyFilters(filters);
}

/** Opens the card of the finding that an address names, and shows it from its heading. @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const card = target?.closest('details');
  all('#gone')[0].hidden = target !== null || hash.length < 2;
  if (!target || !card) return;
  if (target.closest('[hidden]')) clearFilters();
  card.open = true;
  if (target.matches('.places li')) showPlace(target);
  // The heading names one page, or only counts them: then the page's own line matters more.
  card.scrollIntoView();
  if (all('.places li', card).length > 1 && target !== card) target.scrollIntoView({ block: 'nearest' });
}

/** Shows the picture's own file, or the small copy in the report if the file did not come with it. @param {HTMLAnchorElement} link */
function enlarge(link) {
  const large = /** @type {HTMLImageElement} */ (viewer.querySelector('img'));
  const copies = all('a[data-enlarge]').filter((other) => other.getAttribute('href') === link.getAttribute('href'));
  const small = copies.map((other) => other.querySelector('img')?.src).find((source) => source?.startsWith('data:'));
  large.onerror = () => {
    large.onerror = null;
    if (small) large.src = small;
    else large.alt = 'This picture did not fit in the report. It is in the folder that the report came from.';
  };
  large.src = small?.startsWith('data:image/png') ? small : link.href;
  large.alt = `Screenshot ${link.getAttribute('href')}`;
  all('h2', viewer)[0].textContent = link.dataset.enlarge ?? '';
  viewer.showModal();
  viewer.scrollTop = 0; // the focus has scrolled it to its button
}

/** @param {HTMLElement} button */
async function copy(button) {
  const code = /** @type {HTMLElement} */ (button.nextElementSibling);
  try {
    await navigator.clipboard.writeText(code.textContent ?? '');
    button.textContent = 'Copied';
  } catch {
    getSelection()?.selectAllChildren(code); // a report served over plain http has no clipboard
    button.textContent = 'Selected';
  }
  setTimeout(() => (button.textContent = 'Copy'), 1500);
}

document.addEventListener('click', (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const target = /** @type {HTMLElement} */ (event.target);
  const link = target.closest('a');
  if (link?.dataset.enlarge) {
    event.preventDefault();
    enlarge(link);
  } else if (link?.getAttribute('href') === location.hash) {
    event.preventDefault();
    reveal(location.hash);
  } else if (target.matches('[data-copy]')) {
    copy(target);
  } else if (target.closest('#viewer') && !target.closest('form')) {
    viewer.close();
  }
});

for (const button of all('[data-copy]')) button.hidden = false;
if (filters) {
  filters.hidden = false;
  filters.addEventListener('change', () => applyFilters(filters));
  filters.addEventListener('reset', clearFilters);
}
addEventListener('hashchange', () => reveal(location.hash));
addEventListener('pageshow', () => {
  if (filters) applyFilters(filters); // the browser may have restored their values
  reveal(location.hash);
});
