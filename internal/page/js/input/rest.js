// The end of a gesture: a flick goes on after the finger has lifted, a pull springs back, and a zoom takes some frames.

import { viewport } from '../dom/geometry.js';
import { settle } from '../runtime/settle.js';

/**
 * Gives the viewport once it holds still, or after `ms`. With `scrollers`, nothing else in this frame may scroll either.
 * @param {{quietMs: number, ms: number, scrollers: boolean}} args
 */
export async function awaitRest({ quietMs, ms, scrollers }) {
  let scrolls = 0;
  const count = () => scrolls++;
  addEventListener('scroll', count, { capture: true, passive: true });
  await settle({ read: () => scrollers && scrolls, frames: 6, quietMs, ms });
  removeEventListener('scroll', count, { capture: true });
  return viewport();
}
