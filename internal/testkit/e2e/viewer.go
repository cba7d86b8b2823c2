package e2e

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/chromium"
)

// StartView gives the first line that `view` prints.
func (s Shell) StartView(flags ...string) (address string, process *os.Process) {
	s.T.Helper()
	return s.StartServer(append([]string{"view"}, flags...)...)
}

// StartServer gives the first line of a command that serves until the test ends.
func (s Shell) StartServer(arguments ...string) (address string, process *os.Process) {
	s.T.Helper()
	cmd := s.Command(arguments...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		s.T.Fatal(err)
	}
	s.T.Cleanup(func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() })
	address, err = bufio.NewReader(out).ReadString('\n')
	if err != nil {
		s.T.Fatal(err)
	}
	return strings.TrimSpace(address), cmd.Process
}

// A Viewer is a person with the live view open in Chromium.
type Viewer struct {
	*chromium.Browser
	t      testing.TB
	Server *os.Process
}

// Watch starts the live view, and opens it in Chromium.
func (s Shell) Watch() Viewer {
	t := s.T
	address, server := s.StartView("--no-open")
	v := Viewer{chromium.Start(t), t, server}
	v.Open(address, 1280)
	t.Cleanup(func() {
		for _, complaint := range v.Complaints {
			// A test may end the server, and reads the canvas.
			if !strings.Contains(complaint, "WebSocket connection") && !strings.Contains(complaint, "getImageData") {
				t.Errorf("the browser complained: %s", complaint)
			}
		}
	})
	return v
}

// Says waits for words in an element.
func (v Viewer) Says(selector string, phrases ...string) {
	v.t.Helper()
	for _, phrase := range phrases {
		v.Await(fmt.Sprintf("$$(%q).some((e) => e.innerText.includes(%q))", selector, phrase))
	}
}

// Shows waits for a colour, such as 0,255,0, at a point of the phone's screen.
func (v Viewer) Shows(x, y int, colour string) {
	v.t.Helper()
	v.Await(fmt.Sprintf("[%s].every((want, i) => Math.abs(want - $('#patches').getContext('2d').getImageData(%d, %d, 1, 1).data[i]) < 12)",
		colour, x, y))
}

// Over is where a point of the phone's screen is in the window.
func (v Viewer) Over(x, y float64) (float64, float64) {
	v.t.Helper()
	v.Await("$('#veil').hidden && $('#patches').height !== 150")
	at := Decode[[2]float64](Answer{T: v.t, Text: v.Value(fmt.Sprintf(
		"((c, r) => [r.x + %g * r.width / c.width, r.y + %g * r.height / c.height])($('#patches'), $('#patches').getBoundingClientRect())",
		x, y))})
	return at[0], at[1]
}

// Tap clicks a point of the phone's screen in the view.
func (v Viewer) Tap(x, y float64) {
	v.t.Helper()
	x, y = v.Over(x, y)
	v.Mouse("mousePressed", x, y)
	v.Mouse("mouseReleased", x, y)
}
