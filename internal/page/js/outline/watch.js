// Watching a frame across an action. A small page is outlined whole. A large one is outlined near the screen, and
// its mutations stand for the rest.

import { roleOf } from '../aria/roles.js';
import { wantsKeyboard } from '../dom/fields.js';
import { isFrameElement } from '../dom/frames.js';
import { isKeyboardUp, viewport } from '../dom/geometry.js';
import { endingAnimations, isInViewTransition } from '../dom/motion.js';
import { activeElement, allElements, nearest } from '../dom/tree.js';
import { Refusal } from '../runtime/refusal.js';
import { excerpt } from '../runtime/text.js';
import { PendingWork } from '../runtime/timers.js';
import { later, still, until } from '../runtime/waiting.js';
import { compareOutlines, keyed } from './changes.js';
import { Outliner, topView } from './outline.js';
import { Region } from './region.js';
/** @import { Change } from './changes.js' */

const smallPage = 1000;
const maxChanges = 2000;
const maxMutations = 300;

/** @type {Watch | null} */
export let currentWatch = null;

class Watch {
  /** @param {number} lifeMs */
  constructor(lifeMs) {
    this.lifeMs = lifeMs;
    this.url = location.href;
    this.keyboardWasUp = isKeyboardUp();
    this.pending = new PendingWork();
    this.touchedAt = 0;
    this.opensTab = () => false;
    this.lastMutation = 0;
    /** @type {MutationRecord[]} */
    this.records = [];
    this.overflowed = false;
    this.observer = new MutationObserver((records) => this.note(records));
    this.expiry = later(() => this.end(), lifeMs);
    const { region, entries } = this.outline([]);
    this.region = region;
    this.before = entries;
    const roots = [...entries.values()].map(({ node }) => node.element.getRootNode());
    for (const root of new Set([document, ...roots])) {
      this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
  }

  /** @param {Element[]} wanted */
  outline(wanted) {
    const view = topView();
    const region = new Region(document.getElementsByTagName('*')[smallPage] ? view.near : null, wanted);
    // A document that is being closed has no root.
    const root = document.body ?? document.documentElement;
    return { region, entries: keyed(root ? new Outliner(view, region).walk(root) : []) };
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
  }

  /**
   * @param {Event} event one of those that a touch makes
   * @param {Element} hit
   */
  noteTouch(event, hit) {
    this.touchedAt = performance.now();
    if (event.type === 'click' && nearest(hit, (link) => link.matches('a[href][target="_blank" i]:not([download])'))) {
      this.opensTab = () => !event.defaultPrevented;
    }
  }

  end() {
    this.observer.disconnect();
    this.pending.stop();
    clearTimeout(this.expiry);
    if (currentWatch === this) currentWatch = null;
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

  /** @returns {Change[]} */
  changes() {
    this.note(this.observer.takeRecords());
    const how = this.mutated();
    const known = [...this.before.values()].map(({ node }) => node.element);
    const fresh = [...how.keys()].flatMap((element) => (element.getElementsByTagName('*')[60] ? element : [element, ...allElements(element)]));
    const { entries } = this.outline([...known, ...fresh].filter((element) => element.isConnected));
    const reworded = new Set([...how.keys()].filter((element) => how.get(element) === 'content').map(nodeOwner));
    const changes = compareOutlines(this.before, entries, ({ element, ofPicker }) => {
      if (ofPicker || !this.region.missed(element) || nearest(element, (box) => how.get(box) === 'added')) return 'added';
      return reworded.has(element) ? 'content' : (how.get(element) ?? null);
    });
    return [...this.changesOfFrame(), ...changes, ...this.removedUnseen()];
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

  /**
   * Waits for the page to finish reacting, and tells whether it did.
   * @param {{quietMs: number, slideMs: number, ms: number}} times
   */
  async settle({ quietMs, slideMs, ms }) {
    const start = this.touchedAt || performance.now();
    if (this.touchedAt && window.parent === window && !nearest(activeElement(), isFrameElement)) {
      await until(() => wantsKeyboard(activeElement()) === isKeyboardUp(), slideMs);
      if (isKeyboardUp() || this.keyboardWasUp) await still(viewport, quietMs, slideMs);
    }
    if (this.touchedAt && this.opensTab()) await until(() => document.hidden, slideMs);
    this.touchedAt = 0;
    // A timer that the action set, such as a debounce, is likely to bring the real answer.
    await this.pending.finish(() => this.lastMutation, 12 * quietMs);
    const isMoving = () => endingAnimations().length || isInViewTransition();
    return until(() => performance.now() - Math.max(start, this.lastMutation) >= quietMs / 3 && !isMoving(), ms);
  }
}

/**
 * The element whose outline node holds this element's text.
 * @param {Element} element
 */
function nodeOwner(element) {
  return nearest(element, (box) => roleOf(box) || !/^(inline|contents)$/.test(getComputedStyle(box).display));
}

/** @param {{lifeMs: number}} args */
export function beginWatch({ lifeMs }) {
  currentWatch?.end();
  currentWatch = new Watch(lifeMs);
  return currentWatch.url;
}

/** Starts the watch again after a scroll of our own, so that what the scroll set off is not laid to the action. */
export function restartWatch() {
  if (currentWatch) beginWatch(currentWatch);
}

/**
 * The changes since beginWatch. It can be asked again, until the watch expires.
 * @param {{quietMs: number, slideMs: number, ms: number}} times
 */
export async function watchedChanges(times) {
  const watch = currentWatch;
  if (!watch) throw new Refusal('its page has been left or reloaded', 'gone');
  const settled = await watch.settle(times);
  const changes = watch.changes();
  const partial = changes.length > maxChanges || (watch.overflowed && watch.region.near !== null);
  return { changes: changes.slice(0, maxChanges), settled, partial };
}
