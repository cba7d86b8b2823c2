// What Safari hands to the system has no one to answer it here, so it ends as it does when the user says no.
// Left to itself, WebKitGTK never settles a share, and crashes when it is asked to listen.

if ("share" in navigator) {
  const { canShare } = Navigator.prototype;
  /** @param {ShareData} [data] */
  Navigator.prototype.share = async function share(data) {
    if (!navigator.userActivation.isActive) throw new DOMException("Sharing needs a tap.", "NotAllowedError");
    if (!canShare.call(this, data)) throw new TypeError("There is nothing to share.");
    throw declined("Sharing", "AbortError");
  };
}

const Recognition = Reflect.get(window, "webkitSpeechRecognition");
if (Recognition) {
  const RecognitionError = Reflect.get(window, "SpeechRecognitionErrorEvent");
  /** @this {EventTarget} */
  Recognition.prototype.start = function start() {
    report("declined", "Dictation");
    setTimeout(() => {
      this.dispatchEvent(new RecognitionError("error", { error: "not-allowed" }));
      this.dispatchEvent(new Event("end"));
    });
  };
}
