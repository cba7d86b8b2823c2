// Animations that are worth waiting for.

import { isWithin } from './tree.js';

/** The animations that are about to end, unlike a spinner's. */
export function endingAnimations() {
  return document.getAnimations().filter((animation) => {
    const timing = animation.effect?.getComputedTiming();
    return (animation.playState === 'running' && Number(timing?.endTime) - Number(timing?.localTime) < 2000) || awaitsLastFrame(animation);
  });
}

/** A View Transition makes its change some frames after it starts. `:is` keeps a Safari that has none from throwing. */
export function isInViewTransition() {
  return !!document.documentElement?.matches(':is(:active-view-transition)');
}

/**
 * WebKit calls an animation finished by the clock, but its box stays on the way until a frame comes. That frame also
 * stops the animation's own clock.
 * @param {Animation} animation
 */
function awaitsLastFrame({ playState, timeline, startTime, currentTime, playbackRate }) {
  if (playState !== 'finished' || timeline !== document.timeline) return false;
  return Math.abs((Number(timeline.currentTime) - Number(startTime)) * playbackRate - Number(currentTime)) < 1;
}

/**
 * Whether an animation that will end is running on the element or an ancestor.
 * @param {Element} element
 */
export function isMoving(element) {
  return endingAnimations().some(
    ({ effect }) =>
      effect instanceof KeyframeEffect && effect.target && isWithin(element, effect.target) && effect.getKeyframes().some(movesBox),
  );
}

/** @param {ComputedKeyframe} keyframe */
export function movesBox(keyframe) {
  return Object.keys(keyframe).some((name) => /^(transform|translate|scale|top|left|right|bottom|margin|inset)|[hH]eight$/.test(name));
}
