// Calls, the camera and microphone, picture in picture and AirPlay.

/** A connection can be set up, but makes no offer and takes none. */
class DecliningConnection extends EventTarget {
  #configuration;
  signalingState = "stable";
  connectionState = "new";
  iceConnectionState = "new";
  iceGatheringState = "new";
  localDescription = null;
  remoteDescription = null;

  constructor(configuration = {}) {
    super();
    this.#configuration = configuration;
  }
  getConfiguration() {
    return this.#configuration;
  }
  /** @param {object} configuration */
  setConfiguration(configuration) {
    this.#configuration = configuration;
  }
  /** @param {string} label */
  createDataChannel(label) {
    return Object.assign(new RTCDataChannel(), { label, readyState: "connecting", close() {} });
  }
  /** @param {MediaStreamTrack} track */
  addTrack(track) {
    return Object.assign(new RTCRtpSender(), { track });
  }
  addTransceiver() {
    return Object.assign(new RTCRtpTransceiver(), { sender: new RTCRtpSender(), receiver: new RTCRtpReceiver() });
  }
  removeTrack() {}
  restartIce() {}
  async getStats() {
    return new Map();
  }
  close() {
    this.signalingState = "closed";
    this.connectionState = "closed";
    this.iceConnectionState = "closed";
  }
}

for (const name of ["getSenders", "getReceivers", "getTransceivers"]) supply(DecliningConnection.prototype, { [name]: () => [] });
for (const name of ["createOffer", "createAnswer", "setLocalDescription", "setRemoteDescription", "addIceCandidate"]) {
  supply(DecliningConnection.prototype, { [name]: () => Promise.reject(declined("WebRTC", "NotAllowedError")) });
}

/** A description or a candidate is only data. */
class Described {
  /** @param {object} [fields] */
  constructor(fields) {
    Object.assign(this, fields);
  }
  toJSON() {
    return { ...this };
  }
}

supplyClasses("RTCPeerConnection", DecliningConnection);
supplyClasses("RTCSessionDescription RTCIceCandidate", Described);
supplyClasses("RTCDataChannel RTCDTMFSender RTCDtlsTransport RTCIceTransport RTCSctpTransport", EventTarget);
supplyClasses("PictureInPictureWindow RemotePlayback", EventTarget);
supplyClasses("RTCRtpSender RTCRtpReceiver RTCRtpTransceiver RTCRtpScriptTransform RTCCertificate RTCStatsReport");
supplyClasses("RTCDataChannelEvent RTCTrackEvent RTCPeerConnectionIceEvent RTCPeerConnectionIceErrorEvent", Event);
supplyClasses("RTCErrorEvent PictureInPictureEvent", Event);
for (const owner of [RTCRtpSender, RTCRtpReceiver]) supply(owner, { getCapabilities: () => ({ codecs: [], headerExtensions: [] }) });

// WebKitGTK would say that no camera fits, which an iPhone never does.
if (navigator.mediaDevices) {
  /** @param {MediaStreamConstraints} [wanted] */
  MediaDevices.prototype.getUserMedia = async function getUserMedia(wanted) {
    if (!wanted?.audio && !wanted?.video) throw new TypeError("Ask for audio or video.");
    throw declined("The camera or microphone", "NotAllowedError");
  };
  // Until a page has been given leave, Safari lists one nameless device of each kind.
  MediaDevices.prototype.enumerateDevices = async function enumerateDevices() {
    const device = (/** @type {string} */ kind) => /** @type {MediaDeviceInfo} */ ({ kind, deviceId: "", groupId: "", label: "" });
    return ["audioinput", "videoinput"].map(device);
  };
}

supply(Document.prototype, {
  pictureInPictureEnabled: true,
  pictureInPictureElement: null,
  exitPictureInPicture: () => Promise.reject(new DOMException("No video is in picture in picture.", "InvalidStateError")),
});
supply(HTMLVideoElement.prototype, {
  disablePictureInPicture: false,
  requestPictureInPicture: () => Promise.reject(declined("Picture in picture", "NotAllowedError")),
});

const remote = Object.assign(new RemotePlayback(), {
  state: "disconnected",
  prompt: () => Promise.reject(declined("AirPlay", "NotAllowedError")),
  /** @param {(available: boolean) => void} listener */
  watchAvailability: async (listener) => setTimeout(listener, 0, false),
  async cancelWatchAvailability() {},
});
supply(HTMLMediaElement.prototype, { remote, disableRemotePlayback: false });

supplyClasses("AudioSession");
supply(Navigator.prototype, { audioSession: Object.assign(new (Reflect.get(window, "AudioSession"))(), { type: "auto" }) });
