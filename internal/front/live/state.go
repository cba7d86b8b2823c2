package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/keyboard"
)

// Phase is where a phone is in its life.
type Phase string

// A phone is Lost if it has ended without being asked to.
const (
	Starting Phase = "starting"
	Running  Phase = "running"
	Stopped  Phase = "stopped"
	Lost     Phase = "lost"
)

// State is how the phone stands.
type State struct {
	Phase    Phase  `json:"phase"`
	Detail   string `json:"detail,omitempty"`
	Name     string `json:"name"`
	Device   string `json:"device"`
	Phone    string `json:"phone"`
	Keyboard string `json:"keyboard"`
	Turns    bool   `json:"turns"`
	Scripted bool   `json:"scripted"` // its touches are not real ones

	Paused    bool     `json:"paused"`
	Recording string   `json:"recording,omitempty"` // the file
	Tabs      []tab    `json:"tabs,omitempty"`
	Reading   *reading `json:"reading,omitempty"`
	// Page changes when another page is on screen, or the same is loaded again.
	Page      string       `json:"page,omitempty"`
	Task      string       `json:"task,omitempty"` // the kind that can be stopped
	Dismissed *question    `json:"dismissed,omitempty"`
	Answered  *question    `json:"answered,omitempty"`
	Picker    *shownPicker `json:"picker,omitempty"`
}

type tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	Front bool   `json:"front"`
}

type reading struct {
	keyboard.Viewport
	KeyboardHeight float64 `json:"keyboardHeight"`
	// Top and Bottom are where the page shows, in fractions of the screen.
	Top    float64 `json:"top"`
	Bottom float64 `json:"bottom"`
}

// StateOf has what is known of a phone without asking it.
func StateOf(name string, spec device.Spec, phase Phase, detail string) State {
	return State{
		Phase: phase, Detail: detail, Name: name, Device: spec.Name, Phone: spec.Model, Keyboard: spec.Keyboard,
		Turns: spec.Need(device.Rotation) == nil, Scripted: spec.Can(device.Scripting),
	}
}

// Message is the state as a viewer takes it.
func (s State) Message() []byte { return news{State: &s}.encode() }

// findPhone also finds one that an earlier daemon has left running.
func (f *feed) findPhone(ctx context.Context) (*phone.Phone, Phase, string) {
	starting, ended := f.keeper.StartOrEnd()
	ph := f.keeper.Current()
	if ph == nil && !starting {
		ph, _, _ = f.keeper.Phone(ctx, phone.Never)
	}
	switch {
	case starting:
		return ph, Starting, ""
	case ph == nil && ended != nil && !errors.Is(ended, device.ErrStopped):
		return nil, Lost, ended.Error()
	case ph == nil:
		return nil, Stopped, ""
	case ph == f.booted || ph.Spec.Need(device.Lifecycle) != nil:
		return ph, Running, ""
	}
	switch status := f.keeper.Status(ctx); {
	case status.Panicked:
		return ph, Lost, "its kernel has panicked: log_tail shows the console"
	case status.Phase != device.PhaseReady:
		return ph, Starting, "its boot has reached the phase " + status.Phase
	}
	f.booted = ph
	return ph, Running, ""
}

// state asks the page only if the screen may have changed.
func (f *feed) state(ctx context.Context, ph *phone.Phone, phase Phase, detail string, stirred bool) State {
	witness, spec := f.session.Witness(), f.keeper.Spec
	if ph != nil {
		spec = ph.Spec
	}
	state := StateOf(f.name, spec, phase, detail)
	state.Paused = f.keeper.Paused()
	if recording := witness.Status(); recording.Recording {
		state.Recording = recording.Path
	}
	state.Dismissed, state.Answered = f.questions()
	if task := f.task.Load(); task != nil {
		state.Task = task.kind
	}
	if ph == nil {
		f.reading.Store(nil)
		f.picker.Store(nil)
		f.here.Store(nil)
		return state
	}
	listed, front := ph.Tabs.Glance()
	for _, entry := range listed {
		shown := tab{entry.Key(), entry.Title, entry.URL, front != nil && entry.Same(front.Listed())}
		if shown.Front {
			here := cmp.Or(f.here.Load(), &whereabouts{})
			if here.load == loadOf(front) {
				shown.URL = here.url
			}
			state.Page = pageKey(front, shown.URL)
		}
		state.Tabs = append(state.Tabs, shown)
	}
	if len(listed) > 0 && stirred && f.asking.CompareAndSwap(false, true) {
		f.beside.Go(func() { f.read(ctx, ph) })
	}
	state.Reading, state.Picker = f.reading.Load(), f.picker.Load()
	return state
}

// whereabouts is a page's own word for its address. Safari's listing need not follow the routes of an app.
type whereabouts struct{ load, url string }

func loadOf(front *page.Tab) string { return fmt.Sprint(front.Listed().Key(), " ", front.LoadMark()) }

func pageKey(front *page.Tab, url string) string { return loadOf(front) + " " + url }

// askWhereabouts is nil for a page that cannot say, or that stands in for an address which did not load.
func askWhereabouts(ctx context.Context, front *page.Tab) *whereabouts {
	load := loadOf(front)
	here, err := front.Whereabouts(ctx)
	if err != nil || !strings.HasPrefix(here.URL, "http") {
		return nil
	}
	return &whereabouts{load, here.URL}
}

// read takes its time beside the feed, which must go on while a page is stuck.
func (f *feed) read(ctx context.Context, ph *phone.Phone) {
	defer f.asking.Store(false)
	ctx, cancel := record.Briefly(ctx, ph)
	defer cancel()
	// A link that opens a tab leaves the one on screen unknown, and a person makes no call that would find it.
	_, front := ph.Tabs.Glance()
	if front == nil {
		if found, err := ph.Tabs.Front(ctx); err == nil && !found.Hidden() {
			signal(f.stirred)
		}
		return
	}
	viewport, err := front.Viewport(ctx)
	if err != nil {
		return
	}
	handset := ph.Screen.Handset()
	top, height := handset.Page.Y, min(viewport.Visual.Height*viewport.Visual.Scale, handset.Page.Height)
	now := &reading{viewport, viewport.KeyboardHeight(), top / handset.Screen.Height, (top + height) / handset.Screen.Height}
	picker, _ := findPicker(ctx, front) // a page that cannot say has none to answer
	moved, picked, went := replace(&f.reading, now), replace(&f.picker, picker), replace(&f.here, askWhereabouts(ctx, front))
	if moved || picked || went {
		signal(f.stirred)
	}
}

// replace reports whether the new value differs from the old.
func replace[T comparable](kept *atomic.Pointer[T], now *T) bool {
	before := kept.Swap(now)
	if before == nil || now == nil {
		return before != now
	}
	return *before != *now
}
