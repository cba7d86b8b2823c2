// Changes to the built-ins that can be taken back.

/** @type {(() => void)[]} */
const undos = [];

/** @param {() => void} undo */
export function onUndo(undo) {
  undos.push(undo);
}

export function undoPatches() {
  for (const undo of undos.splice(0).reverse()) undo();
}

/** @param {object} owner @param {string} name @param {{value: unknown} | {get: () => unknown}} change */
export function patch(owner, name, change) {
  const before = Object.getOwnPropertyDescriptor(owner, name);
  if (!before?.configurable) return;
  Object.defineProperty(owner, name, change);
  onUndo(() => Object.defineProperty(owner, name, before));
}

/**
 * Has a method's calls go to call, which is given the original.
 * @param {any} owner @param {string} name @param {(original: Function, self: any, args: any[]) => unknown} call
 */
export function wrap(owner, name, call) {
  if (owner[name]) patch(owner, name, { value: new Proxy(owner[name], { apply: call }) });
}

/**
 * Changes what a constructor is given.
 * @param {any} owner @param {string} name @param {(args: any[]) => any[]} change @param {ProxyHandler<any>} [traps]
 */
export function wrapConstructor(owner, name, change, traps) {
  const original = owner[name];
  if (!original) return;
  /** @type {Function} */
  const value = new Proxy(original, {
    apply: (target, self, args) => Reflect.apply(target, self, change(args)),
    construct: (target, args, made) => Reflect.construct(target, change(args), made === value ? target : made),
    ...traps,
  });
  patch(owner, name, { value });
  patch(original.prototype, 'constructor', { value });
}
