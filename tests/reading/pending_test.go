package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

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
