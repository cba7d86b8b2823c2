// How often each of React's components has rendered, and why.

import { counted, tallyOf } from '../react/commits.js';
import { componentTags } from '../react/fibers.js';
import { Refusal } from '../runtime/refusal.js';
import { topFibers } from './react.js';

/** The tallies of the components that are now at or below some fibers. @param {any[]} pending */
function talliesBelow(pending) {
  const found = new Set();
  for (let fiber; (fiber = pending.pop()); ) {
    if (componentTags.includes(fiber.tag)) found.add(tallyOf(fiber));
    for (let child = fiber.child; child; child = child.sibling) pending.push(child);
  }
  return found;
}

/**
 * @param {{reset: boolean}} args
 * @param {Element} [element]
 */
export function reactRenders({ reset }, element) {
  if (!counted.heard) {
    topFibers(element);
    throw new Refusal("React has told of no render. Reload if the page was open before the inspector; " +
      "else it has turned React's developer tools off");
  }
  const wanted = element && talliesBelow(topFibers(element));
  const components = [...counted.tallies.values()]
    .filter((tally) => tally.renders && (!wanted || wanted.has(tally)))
    .map(({ name, renders, causes }) => ({ name, renders, causes: Object.fromEntries(causes) }));
  const { commits } = counted;
  if (reset) {
    counted.commits = 0;
    for (const tally of counted.tallies.values()) Object.assign(tally, { renders: 0, causes: new Map() });
  }
  return { commits, components };
}
