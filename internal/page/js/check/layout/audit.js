// The page's layout on this screen. This only measures: the findings are worded in Go.

import { band, largeHeight, pixelsOf, rectOf, viewport } from '../../dom/geometry.js';
import { idOf } from '../../dom/ids.js';
import { selectorOf } from '../../dom/selector.js';
import { allElements } from '../../dom/tree.js';
import { unreadDates } from '../../tab/misuses.js';
import { sceneBox } from '../box.js';
import { captionOf } from '../fields.js';
import { scrollPositions } from '../state.js';
import { viewportMeta } from '../styles.js';
import { visibleControls } from './controls.js';
import { bareVideos, brokenDates, collapsedPictures, embeddedDocuments, fixedBackgrounds, flatDateFields, hiddenOptions } from './elements.js';
import { readInsets, underNotch } from './notch.js';
import { unrevealed } from './reveals.js';
import { belowToolbar } from './toolbar.js';
import { widerThanScreen } from './width.js';
/** @import { Fault } from './fault.js' */

const mostFaultsOfARule = 5;

/** @param {Fault[]} faults */
function describeFaults(faults) {
  return faults.slice(0, mostFaultsOfARule).map(({ culprit, victims, ...details }) => ({
    ...details,
    box: sceneBox(culprit),
    controls: victims.length,
    captions: victims.slice(0, 3).map((control) => captionOf(control) || selectorOf(control)),
    shows: idOf(victims[0] ?? culprit),
  }));
}

export function auditLayout() {
  const insets = readInsets();
  const controls = visibleControls();
  const elements = allElements();
  const { hoverOnly, focusOnly } = unrevealed();
  const readings = {
    hasInsets: Object.values(insets).some(Boolean),
    barsCollapsed: pixelsOf('100dvh') - pixelsOf('100svh') > 8,
    belowToolbar: describeFaults(belowToolbar(controls)),
    underNotch: describeFaults(underNotch(controls, insets)),
    widerThanScreen: describeFaults(widerThanScreen()),
    hoverOnly: describeFaults(hoverOnly),
    focusOnly: describeFaults(focusOnly),
    collapsedPictures: describeFaults(collapsedPictures(elements)),
    bareVideos: describeFaults(bareVideos(elements)),
    flatDateFields: describeFaults(flatDateFields(elements)),
    hiddenOptions: describeFaults(hiddenOptions(elements)),
    fixedBackgrounds: describeFaults(fixedBackgrounds(elements)),
    embeddedDocuments: describeFaults(embeddedDocuments(elements)),
    unreadDates: [...unreadDates],
    brokenDates: describeFaults(unreadDates.size ? brokenDates(elements) : []),
  };
  const declared = {
    viewportMeta: viewportMeta(),
    // A home-screen app gives only the version of iOS.
    safari: (/Version\/(\d+)\.(\d+)/.exec(navigator.userAgent) ?? /OS (\d+)_(\d+)/.exec(navigator.userAgent))?.slice(1).join('.'),
    plainLoopback: location.protocol === 'http:' && /(^|\.)localhost$|^127\.|^\[::1]$/.test(location.hostname),
  };
  return { url: location.href, document: declared, scene: { viewport: viewport(), readings } };
}

/** @type {[Element | Window, number, number][]} */
let scrollsBeforePicture = [];

/**
 * Scrolls to an element for its picture, if it is far off, and tells where it is then.
 * @param {unknown} _
 * @param {Element} element
 */
export function poseForPicture(_, element) {
  const { y, height } = rectOf(element);
  // What is just behind Safari's bar is pictured there.
  const isFarOff = y > largeHeight() || y + height < 0;
  scrollsBeforePicture = isFarOff ? scrollPositions(element) : [];
  if (scrollsBeforePicture.length) window.scrollBy({ top: y - band().height / 3, behavior: 'instant' });
  return { rect: rectOf(element), viewport: viewport() };
}

export function endPose() {
  for (const [scroller, left, top] of scrollsBeforePicture.splice(0)) scroller.scrollTo({ left, top, behavior: 'instant' });
}
