package iphone

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/simulated/gate"
	"github.com/iossafari/ios-safari/internal/sim"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/standinphone"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

const (
	standInUDID = "00008120-000A1B2C3D4E5F60"
	// outsideHost is the only one that the stand-in's Safari can connect to. As on a phone, localhost is out of its reach.
	outsideHost = "127.0.0.2"
)

type habits = standinphone.Habits

// standIn is an iPhone on a usbmuxd of the test's own, and the person who holds it.
type standIn struct {
	*standinphone.Phone
	t         *testing.T
	cable     *standinphone.Usbmuxd
	name      string // of our phone
	simulator *sim.Sim
	opener    *relay.Client
}

// plugIn gives a phone that is paired, and on which Safari has no tab. It sets the environment for all that the test starts.
func plugIn(t *testing.T) *standIn {
	t.Helper()
	OnlyOnSim(t)
	dir, err := os.MkdirTemp("", "mux")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &standIn{Phone: standinphone.New(standInUDID, "iPhone10,3", "16.7"), t: t, cable: standinphone.Listen(t, dir), name: NewPhoneName()}
	t.Setenv("USBMUXD_SOCKET_ADDRESS", s.cable.Address)
	s.cable.Plug(s.Phone)
	s.cable.Pair(s.Phone)
	return s
}

// withSafari puts real WebKit behind the phone's inspector.
func (s *standIn) withSafari(handset keyboard.Handset) *standIn {
	s.t.Helper()
	// A real phone has no way to this machine's localhost.
	wayOut, err := gate.Open(s.t.Context(), outsideHost)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = wayOut.Close() })
	config := sim.Config{Dir: s.t.TempDir(), CacheDir: filepath.Join(StateDir, "cache"), Handset: handset, Proxy: wayOut.URL()}
	if s.simulator, err = sim.Start(s.t.Context(), config); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = s.simulator.Close() })
	if s.opener, err = relay.Dial(s.t.Context(), s.simulator.RelayAddr(), s.simulator.Token()); err == nil {
		s.t.Cleanup(func() { _ = s.opener.Close() })
		err = s.RunSafari(inspector.RelayTransport(s.opener))
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return s
}

// agent is an MCP client that uses the phone.
func (s *standIn) agent() *Agent {
	a := Connect(s.t, s.name, "--device", device.IPhone)
	s.t.Cleanup(a.End)
	return a
}

func (s *standIn) shell() Shell {
	sh := NewShell(s.t, s.name)
	sh.Env = append(sh.Env, "IOS_SAFARI_DEVICE="+device.IPhone)
	s.t.Cleanup(func() { sh.Run(0, "stop") })
	return sh
}

// serveOutside runs a site that the phone reaches by itself.
func serveOutside(t *testing.T, site http.Handler) string {
	t.Helper()
	return serveAt(t, outsideHost, site)
}

func serveAt(t *testing.T, host string, site http.Handler) string {
	t.Helper()
	listener, err := net.Listen("tcp", host+":0")
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: site}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return fmt.Sprintf("http://%s/", listener.Addr())
}

// ownerOpens has the owner open a page in a new tab, and gives its address.
func (s *standIn) ownerOpens(markup string) string {
	s.t.Helper()
	url := serveOutside(s.t, HTMLPage(markup+`<script>onload = () => { document.title ||= "loaded" }</script>`))
	s.ownerGoesTo(url)
	return url
}

// ownerGoesTo brings the tab of an address to the front, or opens one.
func (s *standIn) ownerGoesTo(url string) {
	s.t.Helper()
	if err := s.opener.OpenURL(s.t.Context(), url); err != nil {
		s.t.Fatal(err)
	}
	Eventually(s.t, func() bool { return s.tab(url).Title != "" })
	s.Wake(url)
}

func (s *standIn) ownerTaps(at keyboard.Point) {
	s.t.Helper()
	panel := device.Panel{Touch: s.simulator.Touch, Geometry: s.simulator, Limit: 10 * time.Second}
	if err := panel.Drag(s.t.Context(), at, at, 0); err != nil {
		s.t.Fatal(err)
	}
}

func (s *standIn) tab(url string) standinphone.Tab {
	tabs := s.Tabs()
	if at := slices.IndexFunc(tabs, func(tab standinphone.Tab) bool { return strings.HasPrefix(tab.URL, url) }); at >= 0 {
		return tabs[at]
	}
	return standinphone.Tab{}
}
