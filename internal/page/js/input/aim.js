// Choosing the point to touch, so that the touch reaches the element.

import { childFrame, frameBox, isFrameElement } from '../dom/frames.js';
import { band, centerOf, hitTest, holdsPoint, rectOf, viewport } from '../dom/geometry.js';
import { isMoving } from '../dom/motion.js';
import { actsOn, candidatePoints, touchBoxes } from '../dom/reach.js';
import { mention, selectorOf } from '../dom/selector.js';
import { restartWatch } from '../outline/watch.js';
import { Refusal } from '../runtime/refusal.js';
import { isViewportMoving, settle } from '../runtime/settle.js';
import { gripPoints } from './grip.js';
import { bringIntoBand } from './scroll.js';
import { watchTouch } from './touch.js';
/** @import { Point } from '../dom/geometry.js' */

/** @typedef {{ticket: number, scroll: boolean, quietMs: number, ms: number}} AimOptions */

/**
 * Why none of the points reaches the element.
 * @param {Element} element
 * @param {Point[]} points
 * @param {boolean} scrolled
 */
function obstacle(element, points, scrolled) {
  const name = mention(element);
  if (points.length) {
    if (getComputedStyle(element).pointerEvents === 'none') return `${name} takes no touches: it has pointer-events: none`;
    return `${name} is covered by ${mention(hitTest(points[0].x, points[0].y))}: deal with that first`;
  }
  const { x, y } = centerOf(rectOf(element));
  const { width, height } = band();
  const place = `its centre is at ${Math.round(x)}, ${Math.round(y)}, and ${Math.round(width)}x${Math.round(height)} is visible`;
  return `${name} is off screen or under the keyboard: ${place}. ${scrolled ? 'Scrolling did not bring it in' : 'Scroll to it first'}`;
}

/**
 * Finds a point that reaches the element, scrolling if allowed, and starts to watch for the touch.
 * @param {Element} element
 * @param {AimOptions} options
 * @param {() => Point[]} points
 * @param {() => Point | undefined} middle
 */
function aimWith(element, options, points, middle) {
  const { scroll, quietMs, ms } = options;
  const reachable = () => points().find(({ x, y }) => actsOn(hitTest(x, y), element));
  const finish = () => {
    const point = reachable();
    if (!point) throw new Refusal(obstacle(element, points(), scroll));
    watchTouch(element, options);
    const hit = hitTest(point.x, point.y);
    return { point, selector: selectorOf(element), viewport: viewport(), onFrame: hit !== null && isFrameElement(hit) };
  };
  const hidden = !reachable();
  if (hidden && scroll) bringIntoBand(element, middle);
  else if (!isMoving(element) && !isViewportMoving(quietMs)) return finish();
  const settled = settle({ read: () => rectOf(element), busy: () => isMoving(element), quietMs, ms });
  return (async () => {
    await settled;
    restartWatch();
    return finish();
  })();
}

/**
 * @param {AimOptions & {sweep?: Point}} options
 * @param {Element} element
 */
export function aim(options, element) {
  if (element.matches('select option') && !touchBoxes(element).length) {
    throw new Refusal(`${mention(element)} is in a menu that is closed: tap its select first, or use fill`);
  }
  if (!touchBoxes(element).length) throw new Refusal(`${mention(element)} is not visible: it is hidden or has no size`);
  if (element.matches(':disabled')) throw new Refusal(`${mention(element)} is disabled`);
  const middle = () => touchBoxes(element).map(centerOf)[0];
  return aimWith(element, options, () => (options.sweep ? gripPoints(element, options.sweep) : candidatePoints(element)), middle);
}

/**
 * Carries the aim at a point of an iframe's content out into this frame.
 * @param {AimOptions & {point: Point}} options
 * @param {HTMLIFrameElement} owner
 */
export function aimThrough(options, owner) {
  const locate = () => {
    const { rect, scale } = frameBox(owner);
    return { x: rect.x + options.point.x * scale, y: rect.y + options.point.y * scale };
  };
  return aimWith(owner, options, () => [locate()].filter((point) => holdsPoint(band(), point)), locate);
}

/**
 * Aims at whatever is at a client point. If that is an iframe, it says which, and where in it.
 * @param {AimOptions & {point: Point}} options
 */
export function aimAtPoint(options) {
  const { point } = options;
  const hit = holdsPoint(band(), point) ? hitTest(point.x, point.y) : null;
  if (!hit) {
    const { width, height } = band();
    throw new Refusal(`${point.x}, ${point.y} is outside the visible part of the page, which is ${width}x${height}`);
  }
  watchTouch(hit, options);
  const aimed = { point, selector: selectorOf(hit), viewport: viewport() };
  if (!isFrameElement(hit)) return aimed;
  const { rect, scale } = frameBox(hit);
  const inner = { x: (point.x - rect.x) / scale, y: (point.y - rect.y) / scale };
  return { ...aimed, inside: { frame: childFrame(hit), point: inner } };
}
