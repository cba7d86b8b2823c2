package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

type tab struct {
	browser *Browser
	view    gtk.Value
	content *content // shared with the tabs that it opens: WebKit gives those no other
	closed  bool
	unused  bool // a page opened it, and it has shown nothing yet
	crashed time.Time
	shown   string // the last address, which WebKit forgets in a crash

	keyboard  keyboard.State // zero while it is down
	state     view.State
	reported  view.State    // differs from state while the next page is on its way
	box       keyboard.Rect // where GTK has the view
	coarse    bool          // WebKit paints it with one pixel to the CSS pixel
	frameless bool          // its document has not been drawn yet
	sheet     *sheet

	input   []input // the first has been sent, and the rest wait for it
	touched touched
	mouse   mouse
}

// newTab opens an empty tab in front. The opener is nil or the tab whose page asked for it.
func (b *Browser) newTab(opener *tab) *tab {
	t := &tab{browser: b, unused: opener != nil, reported: b.pose.Plain()}
	var related gtk.Value
	if opener != nil {
		t.content, related = opener.content, opener.view
	} else {
		t.content = b.engine.newContent(t.receive)
		defer gtk.Call("g_object_unref", t.content.manager)
	}
	t.view = b.engine.newView(related, t.content.manager)
	gtk.TakeDamage(t.view, t.onDamage)
	gtk.Call("gtk_layout_put", b.stage, t.view, 0, 0)

	refuse := func(_, _, _ gtk.Value) gtk.Value { return gtk.Handled }
	for signal, handler := range map[string]gtk.Handler{
		"create":                 func(_, _, _ gtk.Value) gtk.Value { return b.newTab(t).view },
		"close":                  t.onClose,
		"decide-policy":          t.onPolicy,
		"load-changed":           t.onLoadChanged,
		"load-failed":            t.onLoadFailed,
		"notify::uri":            t.onAddressChanged,
		"web-process-terminated": t.onCrash,
		"authenticate":           onAuthenticate,
		"script-dialog":          t.onDialog,
		"show-option-menu":       t.onOptionMenu,
		"context-menu":           refuse, "print": refuse, "run-color-chooser": refuse, "run-file-chooser": refuse,
	} {
		t.view.On(signal, handler)
	}
	b.bringForward(t)
	return t
}

func (t *tab) url() string { return gtk.Call("webkit_web_view_get_uri", t.view).Text() }

func (t *tab) load(address string) {
	t.browser.launched = true
	t.browser.hasTabs.Store(true)
	gtk.Call("webkit_web_view_load_uri", t.view, address)
}

func (t *tab) run(script string) { gtk.Evaluate(t.view, script, func() {}) }

func (t *tab) refresh() {
	if !t.closed {
		t.browser.refresh()
	}
}

// onClose waits until WebKit has finished with the view.
func (t *tab) onClose(_, _, _ gtk.Value) gtk.Value {
	gtk.Post(func() { t.browser.closeTab(t) })
	return 0
}

func (t *tab) onAddressChanged(_, _, _ gtk.Value) gtk.Value {
	t.shown = cmp.Or(t.url(), t.shown)
	t.refresh()
	return 0
}

// onAuthenticate goes on with no password, as after Cancel, so that the server's refusal is shown.
func onAuthenticate(request, _, _ gtk.Value) gtk.Value {
	gtk.Call("webkit_authentication_request_authenticate", request, 0)
	return gtk.Handled
}

// onPolicy keeps pages and the inspector to the web's own schemes, and downloads what it cannot show.
func (t *tab) onPolicy(decision, kind, _ gtk.Value) gtk.Value {
	const response = 2
	var allowed bool
	if kind.Int() == response {
		allowed = gtk.Call("webkit_response_policy_decision_is_mime_type_supported", decision).Bool()
		status := gtk.Call("webkit_uri_response_get_status_code", gtk.Call("webkit_response_policy_decision_get_response", decision)).Int()
		if !allowed && status != http.StatusNoContent && status != http.StatusResetContent {
			gtk.Call("webkit_policy_decision_download", decision)
			return gtk.Handled
		}
		// The next page's first script may run before it has said how it is to be shown, and most are plain.
		if allowed && gtk.Call("webkit_response_policy_decision_is_main_frame_main_resource", decision).Bool() {
			t.show(t.browser.pose.Plain())
		}
	} else {
		action := gtk.Call("webkit_navigation_policy_decision_get_navigation_action", decision)
		address := gtk.Call("webkit_uri_request_get_uri", gtk.Call("webkit_navigation_action_get_request", action)).Text()
		scheme, _, _ := strings.Cut(address, ":")
		allowed = slices.Contains([]string{"", "http", "https", "about", "data", "blob", "javascript"}, scheme)
	}
	if allowed {
		return gtk.Unhandled
	}
	gtk.Call("webkit_policy_decision_ignore", decision)
	return gtk.Handled
}

func (t *tab) onLoadChanged(event, _, _ gtk.Value) gtk.Value {
	const committed, finished = 2, 3
	switch event.Int() {
	case committed:
		t.closeSheet()
		t.forgetTouch()
		t.unused, t.frameless = false, true
		t.keyboard, t.reported = keyboard.State{}, t.browser.pose.Plain()
		t.show(t.reported)
	case finished:
		t.show(t.reported) // in case the next page never came
	}
	t.refresh()
	return 0
}

const errorPage = `<!doctype html><meta name="viewport" content="width=device-width"><title>Cannot Open Page</title>
<body style="margin: 40vh 30px 0; font: 17px Helvetica, sans-serif; color: #8a8a8e; text-align: center">%s`

func (t *tab) showError(address, text string) {
	gtk.Call("webkit_web_view_load_alternate_html", t.view, fmt.Sprintf(errorPage, html.EscapeString(text)), address, 0)
}

func (t *tab) onLoadFailed(event, address, failure gtk.Value) gtk.Value {
	const started, cancelled, interrupted = 0, 302, 102
	domain, code, message := failure.Error()
	given := domain == "WebKitNetworkError" && code == cancelled || domain == "WebKitPolicyError" && code == interrupted
	if event.Int() == started && !given {
		t.showError(address.Text(), "This page cannot be opened. "+message)
	}
	return gtk.Handled
}

// onCrash loads the page again as Safari does, unless it has only just done so. It uses a new tab, because an inspector
// that stayed attached to this one would hear neither of the crash nor from the next process.
func (t *tab) onCrash(_, _, _ gtk.Value) gtk.Value {
	log.Print("a web process ended unexpectedly")
	gtk.Post(func() {
		if t.closed {
			return
		}
		const soon = 5 * time.Second
		b, address := t.browser, t.shown
		if t == b.front() && b.HasTabs() {
			next := b.newTab(nil)
			next.crashed = time.Now()
			switch {
			case hostOf(address) == "":
				next.load("about:blank")
			case time.Since(t.crashed) < soon:
				next.showError(address, "This page keeps crashing.")
			default:
				next.load(address)
			}
		}
		b.closeTab(t)
	})
	return 0
}

// endIfStuck keeps a page that loops for ever from using a processor once its tab has gone behind.
func (t *tab) endIfStuck() {
	const patience = 15 * time.Second
	end := time.AfterFunc(patience, func() {
		gtk.Post(func() {
			if !t.closed && t.sheet == nil && t != t.browser.front() {
				gtk.Call("webkit_web_view_terminate_web_process", t.view)
			}
		})
	})
	gtk.Evaluate(t.view, "0", func() { end.Stop() })
}

// receive acts on a report from the page's scripts, which a page may also have forged.
func (t *tab) receive(text string) {
	var m shim.Message
	if json.Unmarshal([]byte(text), &m) != nil {
		return
	}
	// The reports of the tabs that t has opened come here too. Only one on screen has a keyboard, and they close
	// without help.
	if front := t.browser.front(); front.content == t.content && m.Kind != shim.Close {
		t = front
	}
	if t.closed {
		return
	}
	switch m.Kind {
	case shim.Show:
		t.keyboard = keyboard.Open(m.Field.Traits(), m.Before)
	case shim.Hide:
		t.keyboard = keyboard.State{}
	case shim.Caret:
		t.keyboard = t.keyboard.At(m.Before)
	case shim.View:
		t.follow(m.View)
	case shim.Sheet:
		if want := t.browser.wantSheet; want != nil {
			want(uint64(gtk.Call("webkit_web_view_get_page_id", t.view)), m.Address)
		}
	case shim.MenuWanted:
		gtk.PressKey(t.view, gtk.Keysym(' '))
	case shim.Picker:
		t.openPicker(m.Picker)
	case shim.MenuLeft:
		if t.sheet != nil && t.sheet.Rows != nil {
			t.sheet = nil // and what has the focus now keeps it
		} else if t.sheet != nil && t.sheet.Menu {
			t.closeSheet()
		}
	case shim.Touched, shim.Probed, shim.Prevented, shim.Aimed, shim.Unanswered, shim.Watching, shim.Watched:
		t.hearOfTouch(m)
		return
	case shim.Close:
		t.onClose(0, 0, 0)
	}
	t.refresh()
}

func (t *tab) dismissKeyboard() {
	if t.keyboard.Up() {
		t.run(shim.Dismiss)
	}
}
