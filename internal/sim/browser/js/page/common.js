// What the other files of this folder stand on. They are joined in the order of their names.

const writeDebug = console.debug.bind(console);
const toJSON = JSON.stringify;
const reported = new Set();

/**
 * Has the host's results say, once for each document, where the simulator is not an iPhone.
 * It is a signal like those of the host's scripts.
 * @param {"declined" | "stayed" | "failed"} kind @param {string} what
 */
function report(kind, what) {
  if (!reported.has(what)) writeDebug(`\u0001ios-safari caveat ${toJSON({ kind, what })}`, Math.random());
  reported.add(what);
}

/** The error for something that WebKitGTK cannot do. @param {string} what @param {string} name that of an iPhone whose user says no */
function declined(what, name) {
  report("declined", what);
  return new DOMException(`${what}: the simulated iPhone declines this.`, name);
}

/** Adds the members that an object lacks, with their getters. @param {object | undefined} owner @param {object} members */
function supply(owner, members) {
  for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    if (owner && !(name in owner)) Reflect.defineProperty(owner, name, { ...member, enumerable: owner !== window });
  }
}

/** Adds classes that a page only tests for, or never gets an instance of here. @param {string} names @param {any} [Base] */
function supplyClasses(names, Base = Object) {
  for (const name of names.split(/\s+/)) supply(window, { [name]: { [name]: class extends Base {} }[name] });
}
