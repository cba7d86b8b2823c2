package devices

import (
	"bytes"
	"context"
	"image"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

// meter counts what is dear on iOS: inspector commands, and looks at the screen.
type meter struct{ commands, grabs atomic.Int32 }

type meteredTransport struct {
	inspector.Transport
	*meter
}

type meteredPictures struct {
	device.Pictures
	*meter
}

func (m meteredTransport) Send(ctx context.Context, page inspector.Page, sender string, message []byte) error {
	// WebKitGTK 2.52 pauses each new frame until it is resumed. iOS 16's protocol has no targets for frames.
	resumesFrame := bytes.Contains(message, []byte(`"Target.resume"`)) && bytes.Contains(message, []byte(`"frame-`))
	if !resumesFrame {
		m.commands.Add(1)
	}
	return m.Transport.Send(ctx, page, sender, message)
}

func (m meteredPictures) Grab(ctx context.Context) (*image.RGBA, error) {
	m.grabs.Add(1)
	return m.Pictures.Grab(ctx)
}

func TestEachToolKeepsToItsRoundTrips(t *testing.T) {
	counted := &meter{}
	phone := WithDevice(t, keyboard.IPhoneX(), func(d device.Device) device.Device {
		return &Altered{
			Device: d,
			// At the simulator's pace, the count of looks would measure this machine's load.
			ChangeSpec: func(spec *device.Spec) { spec.Poll = device.Settings{Device: device.IOS}.Spec().Poll },
			ChangeRun: func(run *device.Run) {
				run.Pictures = meteredPictures{run.Pictures, counted}
				run.Connector = AlteredLinks{Connector: run.Connector, Change: func(link *device.Link) { link.Transport = meteredTransport{link.Transport, counted} }}
			},
		}
	})
	site := ServePages(t, map[string]string{
		"/":       `<input style="font-size:16px;margin-top:400px"><button onclick="this.textContent++">0</button>`,
		"/framed": `<iframe src="OTHER/"></iframe><iframe src="/"></iframe>`,
	})
	const warmUp = 1000
	for _, step := range []struct {
		tool string
		args Args
		most int32
	}{
		{"open_url", Args{"url": site}, warmUp},
		{"js", Args{"expression": "({a: [document.body, 1n]})"}, 1},
		{"js", Args{"expression": "Promise.resolve(1)"}, 2},
		{"snapshot", nil, 1},
		{"dom", Args{"selector": "input"}, 1},
		{"keyboard_check", nil, 60}, // it seals the page, and goes through every moment
		{"tap_element", Args{"selector": "button"}, 4},
		{"tap_css", Args{"x": 5, "y": 5}, 4},
		{"fill", Args{"selector": "input", "value": "a"}, 5},
		{"screenshot", nil, 3},
		{"screenshot", nil, 1},
		{"console_messages", nil, 0},
		{"open_url", Args{"url": site + "/framed"}, 3},
		// The first look at an iframe also asks it who it is.
		{"snapshot", nil, warmUp},
		{"snapshot", nil, 3},
		// No field costs more than one with no mapping yet, a key to type and a fault to try patches on.
		{"open_url", Args{"url": Serve(t, http.FileServer(http.Dir("pages/keyboard"))) + "/action-covered.broken.html"}, 3},
		{"inspector_close", nil, 0},
		{"js", Args{"expression": "1"}, warmUp},
		{"keyboard_check", nil, 130},
	} {
		phone.Call(step.tool, step.args)
		commands, grabs := counted.commands.Swap(0), counted.grabs.Swap(0)
		t.Logf("%s: %d commands, %d screen grabs", step.tool, commands, grabs)
		if commands+grabs > step.most || step.most > 0 && commands+grabs == 0 {
			t.Errorf("%s took %d commands and %d screen grabs; its budget is %d", step.tool, commands, grabs, step.most)
		}
	}
}
