// Runs in a world of its own, and passes the other scripts' messages on to the simulator. Were the handler in the page's
// world, so would window.webkit be, which Safari lacks and pages take as the sign of an app's web view.
performance.addEventListener("simulator-message", (event) => {
  event.preventDefault();
  window.webkit?.messageHandlers.simulator.postMessage(/** @type {CustomEvent<string>} */ (event).detail);
});
performance.addEventListener("simulator-await-touch", async () => {
  await window.webkit?.messageHandlers.touchOver.postMessage("");
  performance.dispatchEvent(new Event("simulator-touch-over"));
});
performance.dispatchEvent(new Event("simulator-ready"));
