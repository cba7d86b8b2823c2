package tests

import (
	"image/color"
	"net/http"
	"testing"
)

// With IOS_SAFARI_LAG set for the whole suite, every test runs like this one.
func TestAPhoneThatLagsIsTappedOnceAndGivesTheSameVerdict_Slow(t *testing.T) {
	onlyOnSim(t)
	t.Setenv("IOS_SAFARI_LAG", "200ms,3s")
	a := ownPhone(t).show(`<button onclick="this.textContent++">0</button>`)
	a.tap("button").has(`"to":"1"`)
	a.open(serve(t, http.FileServer(http.Dir("pages/keyboard"))) + "/popup-covered.broken.html")
	got := a.call("keyboard_check", nil)
	if findings := decode[struct{ Findings []struct{ Rule string } }](got).Findings; len(findings) != 1 || findings[0].Rule != "popup-covered" {
		t.Errorf("found %v", findings)
	}
	// Under the keys, where Safari's toolbar is almost white.
	if color.GrayModel.Convert(got.picture().At(20, 800)).(color.Gray).Y > 230 {
		t.Error("the picture is from before the keyboard came")
	}
}

// The lag has the new document there before the check asks about it.
func TestAnOpenersNewDocumentMayComeBetweenTwoCalls_Slow(t *testing.T) {
	onlyOnSim(t)
	t.Setenv("IOS_SAFARI_LAG", "200ms,0s")
	url := servePage(t, `<a id="agree" href="?agreed">Agree</a><script>if (location.search) document.write('<input style="font-size: 12px">')</script>`)
	checkCLI(t, problems, url, "--open", "#agree", "--quick").has("input-zoom")
}
