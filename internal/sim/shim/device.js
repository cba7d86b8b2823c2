// What libraries read to tell that they are on an iPhone.

adjust(Navigator.prototype, "platform", () => "iPhone");
adjust(Navigator.prototype, "maxTouchPoints", () => 5);
adjust(Navigator.prototype, "vendor", () => "Apple Computer, Inc.");
defineProperty(Navigator.prototype, "standalone", { get: () => false, enumerable: true, configurable: true });
defineProperty(window, "orientation", { value: 0, enumerable: true, configurable: true, writable: true });

// Any tab may close itself, which is how the host closes one.
if (isTop) {
  wrap(window, "close", (_, __, close) => {
    close();
    if (!window.closed) tell({ kind: "close" });
  });
}
