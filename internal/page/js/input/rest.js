// A flick goes on after the finger has lifted, and a pull springs back.

import { nextFrame } from '../runtime/waiting.js';

const stillFrames = 6;

/**
 * Waits until nothing in this frame has scrolled for some frames, for `ms` at most.
 * @param {{ms: number}} args
 */
export async function awaitScrollEnd({ ms }) {
  const end = performance.now() + ms;
  let frames = 0;
  const restart = () => (frames = 0);
  addEventListener('scroll', restart, { capture: true, passive: true });
  while (frames < stillFrames && performance.now() < end && (await nextFrame(ms))) frames++;
  removeEventListener('scroll', restart, { capture: true });
}
