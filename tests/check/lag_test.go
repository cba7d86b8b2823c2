package check

import (
	"image/color"
	"net/http"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// With IOS_SAFARI_LAG set for the whole suite, every test runs like this one.
func TestAPhoneThatLagsIsTappedOnceAndGivesTheSameVerdict_Slow(t *testing.T) {
	OnlyOnSim(t)
	t.Setenv("IOS_SAFARI_LAG", "200ms,3s")
	a := OwnPhone(t).Show(`<button onclick="this.textContent++">0</button>`)
	a.Tap("button").Has(`"to":"1"`)
	a.Open(Serve(t, http.FileServer(http.Dir("pages/keyboard"))) + "/popup-covered.broken.html")
	got := a.Call("keyboard_check", nil)
	if findings := Decode[struct{ Findings []struct{ Rule string } }](got).Findings; len(findings) != 1 || findings[0].Rule != "popup-covered" {
		t.Errorf("found %v", findings)
	}
	// Under the keys, where Safari's toolbar is almost white.
	if color.GrayModel.Convert(got.Picture().At(20, 800)).(color.Gray).Y > 230 {
		t.Error("the picture is from before the keyboard came")
	}
}

// The lag has the new document there before the check asks about it.
func TestAnOpenersNewDocumentMayComeBetweenTwoCalls_Slow(t *testing.T) {
	OnlyOnSim(t)
	t.Setenv("IOS_SAFARI_LAG", "200ms,0s")
	url := ServePage(t, `<a id="agree" href="?agreed">Agree</a><script>if (location.search) document.write('<input style="font-size: 12px">')</script>`)
	CheckCLI(t, Problems, url, "--open", "#agree", "--quick").Has("input-zoom")
}
