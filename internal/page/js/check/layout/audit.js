// The page's layout on this screen. This only measures: the findings are worded in Go.

import { band, pixelsOf, rectOf, viewport } from '../../dom/geometry.js';
import { idOf } from '../../dom/ids.js';
import { selectorOf } from '../../dom/selector.js';
import { sceneBox } from '../box.js';
import { captionOf } from '../fields.js';
import { scrollPositions } from '../state.js';
import { viewportMeta } from '../styles.js';
import { visibleControls } from './controls.js';
import { readInsets, underNotch } from './notch.js';
import { belowToolbar } from './toolbar.js';
import { widerThanScreen } from './width.js';
/** @import { Fault } from './fault.js' */

const mostFaultsOfARule = 5;

/** @param {Fault} fault */
function describeFault({ culprit, victims, ...details }) {
  return {
    ...details,
    box: sceneBox(culprit),
    controls: victims.length,
    captions: victims.slice(0, 3).map((control) => captionOf(control) || selectorOf(control)),
    shows: idOf(victims[0] ?? culprit),
  };
}

export function auditLayout() {
  const insets = readInsets();
  const controls = visibleControls();
  const rules = [belowToolbar(controls), underNotch(controls, insets), widerThanScreen()];
  return {
    viewport: viewport(),
    viewportMeta: viewportMeta(),
    hasInsets: Object.values(insets).some(Boolean),
    barsCollapsed: pixelsOf('100dvh') - pixelsOf('100svh') > 8,
    faults: rules.flatMap((faults) => faults.slice(0, mostFaultsOfARule)).map(describeFault),
  };
}

/** @type {[Element | Window, number, number][]} */
let scrollsBeforePicture = [];

/**
 * Scrolls to an element for its picture, if it is far off, and tells where it is then.
 * @param {{scroll: boolean}} args
 * @param {Element} element
 */
export function poseForPicture({ scroll }, element) {
  const { y, height } = rectOf(element);
  scrollsBeforePicture = scroll && (y > band().height || y + height < 0) ? scrollPositions(element) : [];
  if (scrollsBeforePicture.length) window.scrollBy({ top: y - band().height / 3, behavior: 'instant' });
  return { rect: rectOf(element), viewport: viewport() };
}

export function endPose() {
  for (const [scroller, left, top] of scrollsBeforePicture.splice(0)) scroller.scrollTo({ left, top, behavior: 'instant' });
}
