// When the screen has caught up with the document.

import { listen } from '../runtime/presence.js';
import { nextFrame } from '../runtime/waiting.js';

/** A document's first picture takes longer: software OpenGL compiles its shaders then, while frames go on without it. */
let hasPainted = false;
// A document that comes back from the history starts again.
listen('pageshow', () => (hasPainted = false));

/**
 * Resolves when what the DOM holds now has been painted.
 * @param {{ms: number}} args
 */
export async function painted({ ms }) {
  // One frame to draw it, and three for the picture to pass through the compositor to the screen. A loaded machine takes
  // long over each, but a page that gives none at all, as while a style sheet is on its way, is not waited for again.
  const frames = hasPainted ? 4 : 14;
  hasPainted = true;
  for (let frame = 0; frame < frames && !document.hidden && (await nextFrame(4 * ms)); frame++);
}
