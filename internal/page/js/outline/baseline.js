// How a frame was at one moment, to tell later what has changed. A small page is outlined whole. A large one is
// outlined near the screen, and its mutations stand for the rest.

import { roleOf } from '../aria/roles.js';
import { isKeyboardUp } from '../dom/geometry.js';
import { allElements, nearest } from '../dom/tree.js';
import { excerpt } from '../runtime/text.js';
import { compareOutlines, keyed } from './changes.js';
import { Outliner, topView } from './outline.js';
import { Region } from './region.js';
/** @import { Change, OutlineEntry } from './changes.js' */

/** @typedef {{region: Region, entries: Map<string, OutlineEntry>}} Survey */

const smallPage = 1000;
const maxChanges = 2000;
const maxMutations = 300;

export const isLargePage = () => Boolean(document.getElementsByTagName('*')[smallPage]);

/**
 * @param {Element[]} wanted outlined wherever they are
 * @returns {Survey}
 */
export function survey(wanted) {
  const view = topView();
  const region = new Region(isLargePage() ? view.near : null, wanted);
  // A document that is being closed has no root.
  const root = document.body ?? document.documentElement;
  return { region, entries: keyed(root ? new Outliner(view, region).walk(root) : []) };
}

export class Baseline {
  /**
   * @param {Survey} survey one that was just made
   * @param {boolean} [lasting] it may stay for hours, so it stops listening once it can record no more
   */
  constructor({ region, entries }, lasting = false) {
    this.lasting = lasting;
    this.region = region;
    this.entries = entries;
    this.url = location.href;
    this.keyboardWasUp = isKeyboardUp();
    this.madeAt = performance.now();
    this.lastMutation = 0;
    /** @type {MutationRecord[]} */
    this.records = [];
    this.overflowed = false;
    this.observer = new MutationObserver((records) => this.note(records));
    const roots = [...entries.values()].map(({ node }) => node.element.getRootNode());
    for (const root of new Set([document, ...roots])) {
      this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
  }

  end() {
    this.observer.disconnect();
  }

  /** @param {MutationRecord[]} records */
  note(records) {
    const isOurs = (/** @type {Node} */ node) => node.nodeName === 'IOS-SAFARI-MARKER';
    for (const record of records) {
      if (isOurs(record.addedNodes[0] ?? record.removedNodes[0] ?? record.target)) continue;
      this.lastMutation = performance.now();
      if (this.records.length < maxMutations) this.records.push(record);
      else this.overflowed = true;
    }
    if (this.overflowed && this.lasting) this.end();
  }

  /** The elements that the mutations touched, by how. */
  mutated() {
    /** @type {Map<Element, 'added' | 'content' | 'state'>} */
    const how = new Map();
    for (const { type, target, addedNodes, attributeName } of this.records) {
      const element = target instanceof Element ? target : target.parentElement;
      for (const node of [...addedNodes].slice(0, maxMutations)) {
        if (node instanceof Element) how.set(node, 'added');
        else if (element && !how.has(element)) how.set(element, 'content');
      }
      if (!element || how.has(element)) continue;
      if (type === 'characterData') how.set(element, 'content');
      else if (/^(aria-|disabled|hidden|open)/.test(attributeName ?? '')) how.set(element, 'state');
    }
    return how;
  }

  /**
   * Elements taken out of the part that was not outlined. Only their words are left to tell what they were.
   * @returns {Change[]}
   */
  removedUnseen() {
    const unseen = this.records.flatMap(({ target, removedNodes }) => {
      const looked = this.region.partial.get(/** @type {Element} */ (target));
      return [...removedNodes].filter((node) => (looked ? !looked.has(node) : target instanceof Element && this.region.missed(target)));
    });
    const gone = /** @type {Element[]} */ (unseen.filter((node) => node instanceof Element && !node.isConnected));
    return gone.map((element) => ({ kind: 'removed', role: roleOf(element) || 'text', name: excerpt(element.textContent, 80) }));
  }

  /** The changes so far, and the survey that they were found in. */
  compare() {
    this.note(this.observer.takeRecords());
    const how = this.mutated();
    const known = [...this.entries.values()].map(({ node }) => node.element);
    const fresh = [...how.keys()].flatMap((element) =>
      (element.getElementsByTagName('*')[60] ? element : [element, ...allElements(element)]));
    const now = survey([...known, ...fresh].filter((element) => element.isConnected));
    const reworded = new Set([...how.keys()].filter((element) => how.get(element) === 'content').map(nodeOwner));
    const changes = compareOutlines(this.entries, now.entries, ({ element, ofPicker }) => {
      if (ofPicker || !this.region.missed(element) || nearest(element, (box) => how.get(box) === 'added')) return 'added';
      return reworded.has(element) ? 'content' : (how.get(element) ?? null);
    });
    const all = [...this.changesOfFrame(), ...changes, ...this.removedUnseen()];
    const partial = all.length > maxChanges || (this.overflowed && this.region.skippedCount + now.region.skippedCount > 0);
    return { changes: all.slice(0, maxChanges), partial, now };
  }

  changesOfFrame() {
    /** @type {Change[]} */
    const changes = [];
    if (location.href !== this.url) {
      changes.push({ kind: 'navigation', role: 'document', name: document.title, from: this.url, to: location.href });
    }
    if (window.parent === window && isKeyboardUp() !== this.keyboardWasUp) {
      changes.push({ kind: 'state', role: 'keyboard', name: '', to: this.keyboardWasUp ? 'down' : 'up' });
    }
    return changes;
  }
}

/**
 * The element whose outline node holds this element's text.
 * @param {Element} element
 */
function nodeOwner(element) {
  return nearest(element, (box) => roleOf(box) || !/^(inline|contents)$/.test(getComputedStyle(box).display));
}
