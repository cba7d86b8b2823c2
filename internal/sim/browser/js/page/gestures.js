// Before Safari 27 a page may copy, or open a window, only while a gesture is being handled, and a request ends that.
// From 2.52 on WebKitGTK carries a gesture across fetch, and lets a page copy for some seconds after one. Those changes
// are WebKit's pull requests 54143 and 68146.

/** Whether this task runs because a request has been answered. */
let isAfterRequest = false;

/** Has a built-in method do something else. @param {any} owner @param {string} name @param {ProxyHandler<Function>["apply"]} apply */
function divert(owner, name, apply) {
  if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply });
}

function followRequests() {
  const { port1, port2 } = new MessageChannel();
  const forget = () => (isAfterRequest = false);
  port1.onmessage = forget;
  for (const type of ["pointerup", "touchend", "mousedown", "click", "keydown"]) {
    addEventListener(type, (event) => event.isTrusted && forget(), { capture: true, passive: true });
  }
  /** @param {unknown} answer */
  const note = (answer) => {
    isAfterRequest = true;
    port2.postMessage(0);
    return answer;
  };
  const activation = navigator.userActivation;
  divert(window, "fetch", (fetch, self, args) => {
    const answer = Reflect.apply(fetch, self, args);
    return activation.hasBeenActive ? answer.then(note) : answer;
  });
  for (const name of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
    divert(Response.prototype, name, (read, self, args) => {
      const body = Reflect.apply(read, self, args);
      return isAfterRequest ? body.then(note) : body;
    });
  }
}

/** WebKit sends beforecopy only during a gesture, and never from a password: see enabledCopy in EditorCommand.cpp. */
function mayCopy() {
  let isHeard = document.activeElement?.matches("[type=password]") ?? false;
  /** @param {Event} event */
  const hear = (event) => {
    isHeard = true;
    event.stopImmediatePropagation();
  };
  addEventListener("beforecopy", hear, true);
  document.queryCommandEnabled("copy");
  removeEventListener("beforecopy", hear, true);
  return isHeard && !isAfterRequest;
}

function keepGesturesShort() {
  followRequests();
  for (const name of ["execCommand", "queryCommandEnabled"]) {
    divert(Document.prototype, name, (command, self, args) =>
      isAfterRequest && /^(copy|cut)$/i.test(args[0]) ? false : Reflect.apply(command, self, args));
  }
  const refusal = "The request is not allowed by the user agent or the platform in the current context, " +
    "possibly because the user denied permission.";
  for (const name of ["write", "writeText"]) {
    divert(globalThis.Clipboard?.prototype, name, (write, self, args) =>
      mayCopy() ? Reflect.apply(write, self, args) : Promise.reject(new DOMException(refusal, "NotAllowedError")));
  }
  divert(window, "open", (open, self, args) => {
    const target = String(args[1] ?? "");
    const exists = /^_(self|top|parent)$/i.test(target) || (target !== "" && Reflect.get(window, target)?.window);
    return isAfterRequest && !exists ? null : Reflect.apply(open, self, args);
  });
}
