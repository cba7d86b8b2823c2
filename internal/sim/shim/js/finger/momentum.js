// A flick goes on after the finger has lifted. How far depends only on the finger's speed, however slow the frames are.
import { hypot, nextFrame, round } from "../base/natives.js";

// UIScrollView's normal rate of deceleration leaves 0.998 of the speed after each millisecond.
const DECAY_MS = -1 / Math.log(0.998);
// In pixels a millisecond. These three are chosen, not measured.
const LEAST_FLICK = 0.25;
const LEAST_SPEED = 0.1;
const MOST_SPEED = 6;
// The speed is that of the last stretch of the drag. A finger that has rested before it lifts has none.
// The rest is long, because a busy machine can hold up the lift that ends a flick.
const LAST_STRETCH_MS = 100;
const REST_MS = 200;

/** @typedef {Point & {time: number}} Sample */

/** @type {object | null} */
let gliding = null;

/** Reports whether something was still moving. */
export function stopGliding() {
  const was = gliding !== null;
  gliding = null;
  return was;
}

/** The speed of the content, which is against the finger's. @param {Sample[]} path @param {number} lifted @returns {Point} */
function velocityOf(path, lifted) {
  const last = path[path.length - 1];
  const first = path.findLast(({ time }) => last.time - time >= LAST_STRETCH_MS) ?? path[0];
  const over = last.time - first.time;
  if (!over || lifted - last.time > REST_MS) return { x: 0, y: 0 };
  return { x: (first.x - last.x) / over, y: (first.y - last.y) / over };
}

/**
 * @param {Sample[]} path of the finger @param {number} lifted
 * @param {(delta: Point) => boolean} scroll reports whether there was room
 */
export function glide(path, lifted, scroll) {
  const velocity = velocityOf(path, lifted);
  const thrown = hypot(velocity.x, velocity.y);
  if (thrown < LEAST_FLICK) return;
  const speed = Math.min(thrown, MOST_SPEED);
  const flight = (gliding = {});
  let [began, gone] = [0, { x: 0, y: 0 }];
  const step = (/** @type {number} */ time) => {
    if (gliding !== flight) return;
    began ||= time - 16;
    const left = Math.max(LEAST_SPEED, speed * Math.exp((began - time) / DECAY_MS));
    const way = ((speed - left) * DECAY_MS) / thrown;
    const now = { x: round(velocity.x * way), y: round(velocity.y * way) };
    const delta = { x: now.x - gone.x, y: now.y - gone.y };
    gone = now;
    const isStuck = (delta.x !== 0 || delta.y !== 0) && !scroll(delta);
    if (isStuck || left === LEAST_SPEED) gliding = null;
    else nextFrame(step);
  };
  nextFrame(step);
}
