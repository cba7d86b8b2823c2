package simulator

import (
	"image/color"
	"testing"

	"github.com/iossafari/ios-safari/inspector"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

func TestTheSimulatorStartsAsColdAsIOS(t *testing.T) {
	OnlyOnSim(t)
	simulator := StartSimulator(t, keyboard.IPhoneX())
	link, err := relay.Dial(t.Context(), simulator.RelayAddr(), simulator.Token())
	if err != nil {
		t.Fatal(err)
	}
	client := inspector.NewClient(inspector.RelayTransport(link))
	defer client.Close()
	showsSafari := func() bool {
		screen, err := simulator.Grab(t.Context())
		return err == nil && screen.RGBAAt(3*100, 3*710) == color.RGBA{255, 255, 255, 255} // the address bar
	}
	if err := link.OpenURL(t.Context(), "about:blank"); err == nil || showsSafari() {
		t.Errorf("about:blank gave %v, and Safari shows: %t", err, showsSafari())
	}
	for _, down := range []bool{true, false} {
		if err := simulator.Touch(t.Context(), 144.0/375, 754.0/812, down); err != nil {
			t.Fatal(err)
		}
	}
	Eventually(t, showsSafari)
	if listed := client.Pages(); len(listed) > 0 {
		t.Errorf("Safari's start page lists %v", listed)
	}
	url := ServePage(t, "")
	if err := link.OpenURL(t.Context(), url); err != nil {
		t.Fatal(err)
	}
	Eventually(t, func() bool { listed := client.Pages(); return len(listed) == 1 && listed[0].URL == url })
}
