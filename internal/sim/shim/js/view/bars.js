// Safari's bars collapse when a finger scrolls the document down, and come back when it scrolls up or taps them.
import { hooks, round } from "../base/natives.js";
import { change, contentSpan, room, view } from "./state.js";

// No reading says how far the finger must go.
const TRAVEL_POINTS = 20;

/** How far the finger has gone in its present direction. */
let travel = 0;

/** @param {number} down how far a finger has just asked the document to scroll, in its pixels */
export function followSwipe(down) {
  const { small, large } = room();
  if (view.typing || !down || large.height === small.height) return;
  travel = (travel * down > 0 ? travel : 0) + down * view.scale;
  const fillsLargeView = contentSpan("y").end >= round(large.height / view.scale);
  if (travel < -TRAVEL_POINTS) change({ collapsed: false });
  else if (travel > TRAVEL_POINTS && fillsLargeView) change({ collapsed: true });
}

hooks.showBars = () => change({ collapsed: false });
