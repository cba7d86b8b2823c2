// Package browser is the simulator's Safari: tabs of real WebKit in a phone's frame, worked by a finger.
// Everything in it runs on the main thread, but for the methods that say otherwise.
package browser

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/sim/chrome"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/inbox"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

// Config is what the simulator is started with.
type Config struct {
	view.Pose
	Inbox      inbox.Folder // takes downloads and printouts; "" cancels them
	ProfileDir string       // keeps cookies and storage for the next start; may be ""
	ScratchDir string       // holds the storage if there is no profile
	CacheDir   string       // keeps the bundled scripts; "" for nowhere
	Safari     string       // the version to behave as; "" is the handset's
	Insecure   bool         // accept a certificate that cannot be verified
	Proxy      string       // the address of one that all its connections go through
	Failed     []string     // what this WebKit has failed in its short test, which every result is to say
	Composite  bool         // the X server has OpenGL, and the processor is fast enough to use it
}

// Browser is the phone's one window.
type Browser struct {
	pose   view.Pose
	engine engine
	files  files
	window gtk.Value
	stage  gtk.Value // holds the web views

	tabs []*tab // the one in front is last
	// With no tab open, the one in tabs has loaded nothing and is not listed. It keeps a web process ready.
	hasTabs    atomic.Bool
	launched   bool // Safari has been started
	introduced bool // the address bar's sheet has been dismissed
	address    *addressBar
	finger     finger
	pointers   touchPointers
	lastTap    *tap
	network    network
	shown      chrome.Screen

	painted   chan struct{} // closed once the screen has first been drawn
	wantSheet func(pageID uint64, sheet string)
	rewrite   func(css string) string // made when first needed
}

// New opens the window on the home screen.
func New(cfg Config) (*Browser, error) {
	engine, err := startEngine(cfg)
	if err != nil {
		return nil, err
	}
	b := &Browser{pose: cfg.Pose, engine: engine, window: gtk.Call("gtk_window_new", 0), stage: gtk.Call("gtk_layout_new", 0, 0)}
	b.painted = make(chan struct{})
	gtk.Call("gtk_window_set_decorated", b.window, false)
	gtk.Call("gtk_widget_set_size_request", b.window, int(cfg.Handset.Screen.Width), int(cfg.Handset.Screen.Height))
	gtk.Call("gtk_container_add", b.window, b.stage)
	const allEvents = 0x3ffffe &^ 8 // but for motion hints, which would thin out a drag
	gtk.Call("gtk_widget_add_events", b.window, allEvents)
	b.stage.On("draw", b.drawPage)
	b.window.After("draw", b.drawChrome)
	announce := sync.OnceFunc(func() {
		gtk.Post(func() {
			gtk.Call("gdk_display_sync", gtk.Call("gdk_display_get_default"))
			close(b.painted)
		})
	})
	b.window.After("draw", func(_, _, _ gtk.Value) gtk.Value {
		announce()
		return gtk.Unhandled
	})
	gtk.TakeInput(b.touch, b.turn, b.print, b.switchFlightMode)
	b.files.folder = cfg.Inbox
	b.network.proxy = cfg.Proxy
	engine.context.On("download-started", b.onDownload)
	gtk.Call("gtk_widget_show_all", b.window)
	b.newTab(nil)
	// With no window manager to give it focus, the page would have it only while the pointer is over the window.
	gtk.Call("gdk_window_focus", gtk.Call("gtk_widget_get_window", b.window), 0)
	return b, nil
}

// Run handles events for as long as the process lives.
func (b *Browser) Run() error {
	gtk.Call("gtk_main")
	return errors.New("GTK's main loop ended")
}

// AwaitScreen returns once the screen shows something. Any other goroutine may call it.
func (b *Browser) AwaitScreen() { <-b.painted }

// Open shows a URL in a new tab, or brings forward the tab behind that shows it already. Any goroutine may call it.
func (b *Browser) Open(address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return err
	}
	// SpringBoard picks the app by the scheme, and Safari probably registers no others.
	if parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("no app opens %q: the phone takes only http and https addresses", address)
	}
	gtk.Do(func() {
		for _, t := range slices.Backward(b.tabs[:len(b.tabs)-1]) {
			if shown := t.url(); shown == address || shown == address+"/" {
				b.bringForward(t)
				return
			}
		}
		if b.hasTabs.Load() {
			b.newTab(nil)
		}
		b.front().load(address)
	})
	return nil
}

// HasTabs is false on the home screen and on Safari's start page. Any goroutine may call it.
func (b *Browser) HasTabs() bool { return b.hasTabs.Load() }

// Command lets the keyboard's model know of an evaluation that counts as a user's gesture. Any goroutine may call it.
func (b *Browser) Command(message []byte) []byte { return shim.MarkGesture(message) }

// AwaitIdle returns when the main thread has nothing left to do. Any other goroutine may call it.
func (b *Browser) AwaitIdle() {
	idle := make(chan struct{})
	gtk.PostWhenIdle(func() { close(idle) })
	<-idle
}

// OnSheet has want told of each style sheet that a page's scripts cannot rewrite. Any other goroutine may call it.
func (b *Browser) OnSheet(want func(pageID uint64, sheet string)) {
	gtk.Do(func() { b.wantSheet = want })
}

// RewriteSheet does to CSS what the scripts would. Any other goroutine may call it.
func (b *Browser) RewriteSheet(css string) string {
	gtk.Do(func() {
		if b.rewrite == nil {
			script, _ := shim.Rewriter(b.pose, b.engine.lacks.CSS) // its module is one of those that were bundled at the start
			b.rewrite = gtk.TextFunction(script)
		}
		css = b.rewrite(css)
	})
	return css
}

// WorkerScript gives a worker the identity of an iPhone's. Any goroutine may call it.
func (b *Browser) WorkerScript() string { return b.engine.lacks.workerScript() }

func (b *Browser) front() *tab { return b.tabs[len(b.tabs)-1] }

func (b *Browser) bringForward(t *tab) {
	b.tabs = slices.DeleteFunc(b.tabs, func(other *tab) bool { return other == t })
	if len(b.tabs) > 0 {
		b.front().dismissKeyboard()
		b.front().keyboard = keyboard.State{}
		b.front().endIfStuck()
		gtk.Call("gtk_widget_hide", b.front().view)
	}
	b.tabs = append(b.tabs, t)
	b.address = nil
	gtk.Call("gtk_widget_show", t.view)
	gtk.Call("gtk_widget_grab_focus", t.view)
	t.reshow()
	b.repaint(b.pose.Screen())
}

// closeTab leaves the start page in place of the last.
func (b *Browser) closeTab(t *tab) {
	if !slices.Contains(b.tabs, t) {
		return
	}
	t.closeSheet()
	b.tabs = slices.DeleteFunc(b.tabs, func(other *tab) bool { return other == t })
	if b.finger.tab == t {
		b.finger.tab = nil
	}
	if len(b.tabs) == 0 {
		b.hasTabs.Store(false)
		b.newTab(nil)
	}
	b.bringForward(b.front())
	t.closed = true
	gtk.Call("gtk_widget_destroy", t.view)
}

// refresh brings the screen up to date with the tab in front.
func (b *Browser) refresh() {
	t := b.front()
	screen := chrome.Screen{
		Home: !b.launched, Introducing: b.address != nil && !b.introduced,
		Pose: b.pose, Page: b.pose.Shown(t.state), Collapsed: t.state.Collapsed, Address: hostOf(t.url()), Tabs: len(b.tabs), Keyboard: t.keyboard,
		CanGoBack:    gtk.Call("webkit_web_view_can_go_back", t.view).Bool(),
		CanGoForward: gtk.Call("webkit_web_view_can_go_forward", t.view).Bool(),
	}
	if t.sheet != nil {
		content := t.sheet.Sheet
		screen.Sheet, screen.Keyboard = &content, t.sheet.keyboard
	}
	if b.address != nil {
		screen.Address, screen.EditingAddress, screen.Keyboard = b.address.text, true, b.address.keyboard
	}
	if screen.Keyboard.Up() {
		screen.Page = b.pose.Room(t.state.Cover).Typing
	}
	b.repaint(screen.Changes(b.shown))
	b.shown = screen
}

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Hostname()
	}
	return ""
}
