package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// Each frame takes longer than the quiet time, as on a busy machine, so the page seems still between two of them.
func TestAWaitOutlastsWhatMovesOnceInEachSlowFrame(t *testing.T) {
	phone := SharedPhone(t).Show(`<div style="height: 3000px"></div><p id="far">Far</p><div style="height: 3000px"></div>
		<script>let steps = 0;
		const step = () => {
			scrollBy(0, 5);
			if (++steps < 8) requestAnimationFrame(step);
			for (const end = performance.now() + 80; performance.now() < end; );
		};
		addEventListener('scroll', step, { once: true });</script>`)
	phone.Call("scroll_into_view", Args{"selector": "#far"})
	phone.JS("steps").Is("8")
}

func TestWaitingForATimerKeepsUsOutOfItsStack(t *testing.T) {
	phone := SharedPhone(t).Show(`<button onclick="setTimeout(function own() { this.out.textContent = 'Frames: ' + new Error().stack.split('\n').length }, 100)">Go</button><p id="out">`)
	phone.Tap("button").Has("Frames: 1")
}

func TestADiffWaitsForTheTimersAndFramesThatItsTapBegan(t *testing.T) {
	phone := SharedPhone(t).Show(`<p id="out"></p><button id="timer">a</button><button id="chain">b</button><button id="frames">c</button>
		<script>const [after, frame, say] = [setTimeout, requestAnimationFrame, (text) => () => out.textContent = text];
		timer.onclick = () => after(say('Debounced'), 450);
		chain.onclick = () => after(() => after(say('Chained'), 100), 100);
		document.querySelector('#frames').onclick = () => frame(() => frame(say('Drawn')));</script>`)
	phone.Tap("#timer").Has("Debounced")
	phone.Tap("#chain").Has("Chained")
	phone.Tap("#frames").Has("Drawn")
}
