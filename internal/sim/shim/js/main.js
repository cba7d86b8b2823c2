// Listeners hear an event in the order of these imports.
import "./base/frames.js";
import "./finger/pointer.js";
import "./finger/doubletap.js";
import "./identity.js";
import "./view/readings.js";
import "./view/scrolling.js";
import "./view/fitting.js";
import "./css/sheets.js";
import "./css/api.js";
import "./keyboard/focus.js";
import "./keyboard/menu.js";
import "./finger/carry.js";
import "./finger/drag.js";
import "./finger/pinch.js";
