// iOS picks the node that a tap is for as the finger lifts, before the page hears of that. The mouse follows only if the
// same node still responds there: see potentialTapAtPosition and commitPotentialTap in WebPageIOS.mm. So what a page
// puts under the finger at pointerup or touchend gets no click.
import { afterTouch, tell } from "../base/natives.js";
import { startClock, stopClock } from "../base/pacing.js";
import { view } from "../view/state.js";
import { stopFollowingChanges } from "./causes.js";
import { aim, elementAt, responderOf } from "./responding.js";

// WebKitGTK moves :hover before a script can look, which may put something else at a place. So wherever a node is wanted
// here, both the event's element and the topmost one are taken.
/** @type {{at: Point, responders: (Element | undefined)[], commits?: boolean} | null} */
let potential = null;

/** Tells the simulator where the mouse is to go. @param {Element} touched @param {Point} lifted in the layout viewport */
export function identifyTap(touched, lifted) {
  const by = aim(touched, lifted, view.scale);
  tell(by ? { kind: "aimed", by } : { kind: "unanswered" });
  afterTouch(endTouch);
  if (!by) return;
  const at = { x: lifted.x + by.x, y: lifted.y + by.y };
  potential = { at, responders: [touched, elementAt(at)].map(responderOf) };
  // On iOS the click follows at once, and libraries make one of their own if it is 80 ms late.
  stopClock();
}

/** Whether the page is to hear of the mouse, which is on its way to an element. @param {Element | undefined} element */
export function commitsTap(element) {
  if (!potential) return true;
  if (potential.commits === undefined) {
    const { at, responders } = potential;
    potential.commits = [element, elementAt(at)].some((found) => found && responders.includes(responderOf(found)));
    if (!potential.commits) tell({ kind: "prevented" });
  }
  return potential.commits;
}

function endTouch() {
  potential = null;
  stopFollowingChanges();
  startClock();
}
