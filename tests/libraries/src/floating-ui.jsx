// Floating UI: lists placed absolutely and fixed with the size middleware, and one with a height of its own.
import { autoUpdate, computePosition, flip, offset, size } from '@floating-ui/dom';
import './page.css';
import { towns } from './towns.js';

const root = document.getElementById('root');
const fit = size({ padding: 8, apply: ({ availableHeight, elements }) => (elements.floating.style.maxHeight = availableHeight + 'px') });

function combobox(id, strategy, middleware) {
  root.insertAdjacentHTML('beforeend', `<div class="article" style="height: 400px"></div>
    <label>Town <input id="${id}" role="combobox" aria-controls="${id}-list"></label>
    <div id="${id}-list" class="options" role="listbox" style="position: ${strategy}; width: 300px; max-height: 300px" hidden>
      ${towns.map((town) => `<div role="option">${town}</div>`).join('')}
    </div>`);
  const [field, list] = [id, id + '-list'].map((name) => document.getElementById(name));
  const place = async () => {
    const { x, y } = await computePosition(field, list, { strategy, placement: 'bottom-start', middleware: [offset(4), ...middleware] });
    Object.assign(list.style, { left: x + 'px', top: y + 'px' });
  };
  field.onfocus = () => {
    list.hidden = false;
    const stop = autoUpdate(field, list, place);
    field.onblur = () => {
      stop();
      list.hidden = true;
    };
  };
}

combobox('absolute', 'absolute', [flip(), fit]);
combobox('fixed', 'fixed', [flip(), fit]);
// iOS centres the field, so a fraction of a pixel would decide where flip() puts this one.
combobox('unsized', 'absolute', []);
root.insertAdjacentHTML('beforeend', '<div class="article" style="height: 800px"></div>');
