// Only the phone's buttons set the volume. What a script sets is taken back in the next task: see
// LayoutTests/media/ios/video-volume-ios-quirk.html.
import { startTimer, wrapSetter } from "./base/natives.js";

wrapSetter(HTMLMediaElement.prototype, "volume", (_media, volume, original) => {
  original(volume);
  startTimer(() => original(1));
});
