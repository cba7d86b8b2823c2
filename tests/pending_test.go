package tests

import "testing"

func TestADiffWaitsForTheTimersAndFramesThatItsTapBegan(t *testing.T) {
	phone := sharedPhone(t).show(`<p id="out"></p><button id="timer">a</button><button id="chain">b</button><button id="frames">c</button>
		<script>const [after, frame, say] = [setTimeout, requestAnimationFrame, (text) => () => out.textContent = text];
		timer.onclick = () => after(say('Debounced'), 450);
		chain.onclick = () => after(() => after(say('Chained'), 100), 100);
		document.querySelector('#frames').onclick = () => frame(() => frame(say('Drawn')));</script>`)
	phone.tap("#timer").has("Debounced")
	phone.tap("#chain").has("Chained")
	phone.tap("#frames").has("Drawn")
}
