// The built-ins as they were before the page's scripts. In a document that is older than our attachment they may have
// been replaced already, and are then taken from an empty frame that exists for a moment.

const { getOwnPropertyDescriptor, getPrototypeOf, apply } = Reflect;

/**
 * @typedef {object} Originals
 * @property {any[]} realms the globals of this window, and of the empty frame if there is one
 * @property {object} form the prototype of forms
 * @property {(owner: object, name: string, counterpart: (realm: any) => any) => PropertyDescriptor | undefined} describe
 */

// What holds no link to its document, and so works on when its frame has gone.
const portable = /^([a-z]\w*|Array|Object|String|Number|Boolean|Date|RegExp|(Weak)?(Map|Set|Ref)|URL|DOMMatrix)$/;

/** @param {unknown} value */
function isNative(value) {
  return typeof value === 'function' && /\[native code\]\s*\}\s*$/.exec(apply(Function.prototype.toString, value, [])) !== null;
}

/** @returns {{frame: Element, fresh: any}} */
function emptyFrame() {
  // An image of the same name hides a property of the document, but not of its class.
  const { prototype } = Document;
  const made = apply(prototype.createElementNS, document, ['http://www.w3.org/1999/xhtml', 'iframe']);
  const frame = /** @type {HTMLIFrameElement} */ (made);
  frame.style.display = 'none';
  Reflect.get(prototype, 'documentElement', document).appendChild(frame);
  // In a sandbox, the frame is another origin's.
  return { frame, fresh: frame.contentDocument && frame.contentWindow };
}

/**
 * A DOM class whose global the page has taken, found through an instance.
 * @param {string} name
 * @param {any} fresh
 */
function classNamed(name, fresh) {
  /** @param {string} method @param {string} [argument] */
  const make = (method, argument) => apply(fresh.Document.prototype[method], document, [argument]);
  const shadow = apply(fresh.Element.prototype.attachShadow, make('createElement', 'div'), [{ mode: 'open' }]);
  const element = make('createElement', /^HTML(\w+)Element$/.exec(name)?.[1] ?? 'div');
  for (const instance of [element, document, shadow, make('createTextNode'), make('createRange'), make('createEvent', 'Event')]) {
    for (let prototype = instance; (prototype = getPrototypeOf(prototype)); ) {
      if (prototype[Symbol.toStringTag] === name) return prototype.constructor;
    }
  }
  return undefined;
}

/**
 * @param {boolean} late whether the page's scripts may have run
 * @param {(originals: Originals) => void} use
 */
export function originalsOf(late, use) {
  /** @type {ReturnType<typeof emptyFrame> | undefined} */
  let spare;
  /** @type {any} */
  const found = Object.create(null);
  const globals = new Proxy(found, { get: (_, name) => found[name] ?? /** @type {any} */ (window)[name] });
  /** @type {Originals} */
  const originals = { realms: [globals], form: HTMLFormElement.prototype, describe };

  /** @type {Originals['describe']} */
  function describe(owner, name, counterpart) {
    const present = getOwnPropertyDescriptor(owner, name);
    if (owner === window && name === 'Promise') return { value: (async () => {})().constructor };
    const replaceable = typeof present?.value === 'function' || (owner === window && /^[a-z]/.exec(name) && name !== 'console');
    if (!late || !replaceable || present?.get || isNative(present?.value)) return present;
    if (!spare && (spare = emptyFrame()).fresh) originals.realms[1] = spare.fresh;
    // The promises of a frame that has gone never settle.
    const lender = spare.fresh && counterpart(spare.fresh);
    const original =
      lender && lender !== spare.fresh.Promise && lender !== spare.fresh.Promise.prototype && getOwnPropertyDescriptor(lender, name);
    if (!original || owner !== window || portable.exec(name)) return original || present;
    const value = classNamed(name, spare.fresh);
    return value ? { value: (found[name] = value) } : present;
  }

  try {
    use(originals);
  } finally {
    spare?.frame.parentNode?.removeChild(spare.frame);
  }
}
