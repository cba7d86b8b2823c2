package page

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// maxFrameDepth stops a page that nests itself.
const maxFrameDepth = 8

// ErrUnreadableFrame is in the error for an iframe that our scripts cannot enter.
var ErrUnreadableFrame = errors.New("the iframe cannot be read: it has not loaded, or its sandbox forbids scripts")

// Frame is the top frame of a tab, or one document in an iframe of any origin.
type Frame struct {
	tab    *Tab
	window *jsWindow // nil for the top frame
	owner  Element   // the iframe that holds it
	depth  int
	// patience is how long a command may take, if that is longer than the device's own time.
	patience time.Duration
	gesture  bool // commands run as if the user were touching the page
}

type frameKey struct{ target, frame string }

// jsWindow is one execution context.
type jsWindow struct {
	lifetime
	context int
	token   string // what its scripts call their document; "" until asked. Guarded by Tab.mu
}

// childFrame is an iframe as its parent's scripts see it.
type childFrame struct {
	Owner int    `json:"owner"`
	Token string `json:"token"`
}

// Patient is the same frame for commands that may take this long, such as a user's own script.
func (f *Frame) Patient(limit time.Duration) *Frame {
	patient := *f
	patient.patience = limit
	return &patient
}

// Undo runs a command that takes something of ours out of the page, even if ctx has ended.
func (f *Frame) Undo(ctx context.Context, command js.Command) error {
	return deadline.Undo(ctx, 0, func(ctx context.Context) error { return f.Call(ctx, command, nil, nil) })
}

// Owner is the iframe element that holds the frame; ok is false for the top frame.
func (f *Frame) Owner() (owner Element, ok bool) { return f.owner, f.owner.Frame != nil }

func (f *Frame) lifetime() lifetime {
	if f.window != nil {
		return f.window.lifetime
	}
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	return f.tab.document
}

func (tab *Tab) trackFrames(event inspector.Event) {
	var e struct {
		Context struct {
			ID      int
			Type    string
			FrameID string
		}
		Frame    struct{ ParentID string }
		FrameID  string
		TargetID string
	}
	read := func() bool { return json.Unmarshal(event.Params, &e) == nil }
	switch event.Method {
	case "Runtime.executionContextCreated":
		if read() && e.Context.Type == "normal" {
			tab.addWindow(frameKey{event.Target, e.Context.FrameID}, e.Context.ID)
		}
	case "Page.frameDetached":
		if read() {
			tab.dropWindows(func(key frameKey) bool { return key == frameKey{event.Target, e.FrameID} })
		}
	case "Page.frameNavigated":
		if read() && e.Frame.ParentID == "" {
			tab.document.end(ErrNavigated)
			tab.document = newLifetime()
		}
	case "Target.targetDestroyed":
		if read() {
			tab.dropWindows(func(key frameKey) bool { return key.target == e.TargetID })
		}
	}
}

func (tab *Tab) addWindow(key frameKey, context int) {
	if known := tab.contexts[key]; known != nil && known.context == context {
		return
	}
	tab.dropWindows(func(other frameKey) bool { return other == key })
	tab.contexts[key] = &jsWindow{lifetime: newLifetime(), context: context}
}

func (tab *Tab) dropWindows(gone func(frameKey) bool) {
	for key, window := range tab.contexts {
		if gone(key) {
			window.end(ErrNavigated)
			delete(tab.contexts, key)
		}
	}
}

// windowOf finds the context whose scripts go by token, and lists those whose token is not known yet.
func (tab *Tab) windowOf(token string) (found *jsWindow, strangers []*jsWindow) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	for _, window := range tab.contexts {
		switch window.token {
		case "":
			strangers = append(strangers, window)
		case token:
			found = window
		}
	}
	return found, strangers
}

// identify runs a command in each context at once, and notes the token that comes with the answer.
func (tab *Tab) identify(ctx context.Context, windows []*jsWindow, command js.Command) {
	var all sync.WaitGroup
	for _, window := range windows {
		all.Go(func() {
			r, err := (&Frame{tab: tab, window: window}).invoke(ctx, command, nil, nil)
			tab.mu.Lock()
			defer tab.mu.Unlock()
			// A frame of a page in the back-forward cache is never reported as detached.
			if errors.Is(err, ErrNavigated) {
				tab.dropWindows(func(key frameKey) bool { return tab.contexts[key] == window })
			}
			window.token = r.Document
		})
	}
	all.Wait()
}

// enter gives the frame inside one of f's iframes. document is the token of f's own document.
func (f *Frame) enter(ctx context.Context, document string, child childFrame) (*Frame, error) {
	owner := Element{f, document, child.Owner}
	window, strangers := f.tab.windowOf(child.Token)
	if window == nil && len(strangers) > 0 {
		f.tab.identify(ctx, strangers, js.Identify)
		window, _ = f.tab.windowOf(child.Token)
		if window == nil {
			// Frames older than our attachment have only now got the scripts.
			f.tab.identify(ctx, strangers, js.Reintroduce)
			if err := owner.Call(ctx, js.FrameInside, nil, &child); err != nil {
				return nil, err
			}
			window, _ = f.tab.windowOf(child.Token)
		}
	}
	if window == nil || f.depth == maxFrameDepth {
		return nil, ErrUnreadableFrame
	}
	return &Frame{tab: f.tab, window: window, owner: owner, depth: f.depth + 1}, nil
}

// Frames lists every frame that can be read, each before those inside it, and the iframes that cannot.
func (tab *Tab) Frames(ctx context.Context) (frames []*Frame, unreadable []Element, err error) {
	frames = []*Frame{tab.main}
	for i := 0; i < len(frames); i++ {
		parent := frames[i]
		var children []childFrame
		r, err := parent.invoke(ctx, js.ChildFrames, nil, nil)
		if err == nil {
			err = r.decode(&children)
		}
		if err != nil && (i == 0 || !errors.Is(err, ErrNavigated)) {
			return nil, nil, err
		}
		for _, child := range children {
			if frame, err := parent.enter(ctx, r.Document, child); err == nil {
				frames = append(frames, frame)
			} else {
				unreadable = append(unreadable, Element{parent, r.Document, child.Owner})
			}
		}
	}
	return frames, unreadable, nil
}

// Placement says where a frame is in the top frame.
type Placement struct {
	keyboard.Mapping               // from the frame's client coordinates to the top frame's
	Clip             keyboard.Rect // the frame's box in the top frame; zero for the top frame itself
	Prefix           string        // goes before a selector of the frame to make one that works from the top
}

// Placement costs one round trip for each iframe around the frame.
func (f *Frame) Placement(ctx context.Context) (Placement, error) {
	owner, nested := f.Owner()
	if !nested {
		return Placement{Mapping: keyboard.Mapping{Scale: 1}}, nil
	}
	var box struct {
		Rect     keyboard.Rect
		Scale    float64
		Selector string
	}
	if err := owner.Call(ctx, js.PlaceFrame, nil, &box); err != nil {
		return Placement{}, err
	}
	outer, err := owner.Frame.Placement(ctx)
	if err != nil {
		return Placement{}, err
	}
	rect := outer.Rect(box.Rect)
	inner := Placement{
		Mapping: keyboard.Mapping{Origin: keyboard.Point{X: rect.X, Y: rect.Y}, Scale: outer.Scale * box.Scale},
		Clip:    rect,
		Prefix:  outer.Prefix + box.Selector + " >>> ",
	}
	if f.depth > 1 {
		inner.Clip = rect.Intersect(outer.Clip)
	}
	return inner, nil
}
