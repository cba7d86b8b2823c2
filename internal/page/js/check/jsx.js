// Where a development build of React says that an element's JSX was written.

const mostOwners = 8;
const mostFetches = 40;

/** @typedef {{url: string, line: number, column: number}} Place */

/**
 * React 18 has the place of each element's JSX, and 19 the stack that made it. For a library's element, that of the
 * component which the app wrote will do.
 * @param {any} fiber
 */
export async function madeByReact(fiber) {
  /** @type {Place[]} */
  const calls = [];
  for (let owners = 0; fiber && owners < mostOwners; owners++, fiber = fiber._debugOwner) {
    const { fileName, lineNumber, columnNumber } = fiber._debugSource ?? {};
    if (fileName && !fileName.includes('node_modules')) return { written: { file: fileName, line: lineNumber }, column: columnNumber };
    // An owner that ran on the server is no fiber, and names the environment.
    if (owners === 0 && fiber._debugOwner?.env) return { serverComponent: fiber._debugOwner.name };
    const caller = callerOf(fiber);
    const ownersCode = codeOf(fiber._debugOwner?.type);
    if (caller && !caller.url.includes('node_modules')) {
      calls.push(caller);
    } else if (/jsxDEV|jsxDevRuntime/.test(ownersCode)) {
      // The app wrote it, so a component further out would be the wrong place.
      const returned = await returnedBy(fiber, ownersCode);
      return { calls: returned ? [...calls, returned] : calls };
    }
  }
  return { calls };
}

/**
 * @param {any} fiber
 * @returns {Place | null}
 */
function callerOf(fiber) {
  const frame = `${fiber?._debugStack?.stack ?? ''}`.split('\n')[1] ?? '';
  const [, url, line, column] = /(https?:.*):(\d+):(\d+)$/.exec(frame) ?? [];
  return url ? { url, line: Number(line), column: Number(column) } : null;
}

/** @param {any} component a function, or what memo or forwardRef has made of one */
function codeOf(component) {
  const inner = component?.render ?? component?.type ?? component;
  return typeof inner === 'function' ? `${inner}` : '';
}

// A call that makes an element, where a function ends in it. Its groups are what leads up to the type, and the type.
const lastCall = /((?:return|=>|\?|&&|\) :)\s*(?:\/\*.*?\*\/\s*)?(?:\w*jsxDEV|\(0, ?[^()]*jsxDEV[^()]*\))\()("[\w-]+"|[\w$])/g;

/**
 * WebKit drops the frame of a function that ends in a call, so no stack has the element that a component returns. This
 * finds that call in the component's code, and the code in a script.
 * @param {any} fiber
 * @param {string} code
 * @returns {Promise<Place | null>}
 */
async function returnedBy(fiber, code) {
  const tag = typeof fiber.type === 'string' ? `"${fiber.type}"` : '';
  const calls = [...code.matchAll(lastCall)].filter(([, , type]) => (tag ? type === tag : !type.startsWith('"')));
  if (calls.length !== 1) return null;
  for (const url of scriptsLikelyToHold(fiber).slice(0, mostFetches)) {
    const text = await fetch(url).then((answer) => answer.text(), () => '');
    const start = text.indexOf(code);
    if (start < 0) continue;
    const lines = text.slice(0, start + calls[0].index + calls[0][1].length).split('\n');
    return { url, line: lines.length, column: lines[lines.length - 1].length + 1 };
  }
  return null;
}

/**
 * The app's scripts. First come the one that made the element's child, one that is named after its component, and the one
 * that uses that component.
 * @param {any} fiber
 */
function scriptsLikelyToHold(fiber) {
  const owner = fiber._debugOwner;
  const name = `${(owner.type.render ?? owner.type).name}`.toLowerCase();
  const loaded = [...performance.getEntriesByType('resource').map((entry) => entry.name), ...[...document.scripts].map(({ src }) => src)];
  const scripts = loaded.filter((url) => url.startsWith(location.origin + '/') && /\.m?[jt]sx?(\?|$)/.test(url));
  const named = scripts.filter((url) => url.toLowerCase().replace(/[-_]/g, '').includes(name));
  const all = [callerOf(fiber.child)?.url ?? '', ...named, callerOf(owner)?.url ?? '', ...scripts];
  return [...new Set(all)].filter((url) => url && !url.includes('node_modules'));
}
