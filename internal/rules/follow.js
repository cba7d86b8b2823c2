// Tells style sheets what the iOS keyboard leaves of the screen, and keeps the caret in it.
(() => {
  const view = visualViewport;
  const root = document.documentElement;
  const set = (name, px) => root.style.setProperty(name, px + 'px');
  function caretOf(field) {
    const selection = getSelection();
    if (!field.isContentEditable || !selection.rangeCount) return field.getBoundingClientRect();
    const node = selection.focusNode;
    return selection.getRangeAt(0).getClientRects()[0] ?? (node.nodeType === 1 ? node : node.parentElement).getBoundingClientRect();
  }
  function reveal(field) {
    const margin = parseFloat(getComputedStyle(field).scrollMarginBottom) || 0;
    // On iOS, client rectangles are measured from the top of what is visible.
    const excess = (top, bottom) => {
      const caret = caretOf(field);
      if (caret.bottom > bottom) return caret.bottom - bottom + 8;
      return caret.top < top && caret.height < bottom - top ? caret.top - top - 8 : 0;
    };
    for (let box = field; box && box !== root; box = box.assignedSlot ?? box.parentElement ?? box.parentNode.host) {
      const { overflowY, position } = getComputedStyle(box);
      if (/auto|scroll/.test(overflowY) && !box.matches('input, textarea')) {
        const port = box.getBoundingClientRect();
        box.scrollTop += excess(Math.max(port.top, 0), Math.min(port.bottom, view.height) - margin);
      }
      if (position === 'fixed') return;
    }
    const top = excess(0, view.height - margin);
    if (top) scrollBy({ top, behavior: 'instant' });
  }
  function update(type) {
    const isUp = root.clientHeight * view.width / root.clientWidth - view.height > 100 / view.scale;
    root.toggleAttribute('data-keyboard', isUp);
    set('--vv-height', view.height);
    set('--vv-top', view.offsetTop);
    set('--vv-bottom', Math.max(0, root.clientHeight - view.height - view.offsetTop));
    const field = document.activeElement;
    if (!isUp || !(field.isContentEditable || field.matches('input, textarea'))) return;
    if (type !== 'scroll') reveal(field); // never against the user's drag
    const box = field.getBoundingClientRect();
    for (const side of ['top', 'bottom', 'left', 'width']) set('--field-' + side, box[side]);
  }
  function updateTwice({ type }) {
    update(type);
    requestAnimationFrame(() => update(type));
  }
  for (const type of ['resize', 'scroll']) view.addEventListener(type, updateTwice);
  for (const type of ['focusin', 'input', 'selectionchange', 'scroll']) document.addEventListener(type, updateTwice, true);
  // A library may let its field grow some frames after the input.
  const growth = new ResizeObserver(() => update('resize'));
  document.addEventListener('focusin', ({ target }) => growth.observe(target), true);
  update('scroll');
})();
