package phone

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/keyboard"
)

// How HackiOS was seen to take a button.
const buttonHold = 800 * time.Millisecond

var errHiddenTab = errors.New("that tab is not on screen, so it cannot be touched: switch to it with the tab tool")

// Finger touches the screen and presses the buttons.
type Finger struct {
	phone    *Phone
	ask      func(string) // tells the caller what the phone's owner must do
	scripted *atomic.Bool
}

// input is how taps and keys reach a page: by real touches, or else by script.
type input interface {
	// tap presses a spot, and confirms that the page saw it.
	tap(ctx context.Context, f Finger, tab *page.Tab, spot Spot) (Tap, error)
	// strike gives the page one key, for which the typist has planned a stroke.
	strike(ctx context.Context, t *typing, key string, stroke keyboard.Stroke) error
}

// touches is the input of a phone whose screen can be touched.
type touches struct{}

func (touches) tap(ctx context.Context, f Finger, tab *page.Tab, spot Spot) (Tap, error) {
	return f.touchAimed(ctx, tab, spot, f.Tap)
}

// Tap is a touch that the page confirmed.
type Tap struct {
	Element  page.Element   `json:"-"`
	Selector string         `json:"tapped"`
	Client   keyboard.Point `json:"css"`
	Hovered  bool           `json:"hovered,omitempty"` // no click followed, as the tap revealed something clickable
	Note     string         `json:"note,omitempty"`
}

func tapOf(aim *page.Aim) Tap {
	tap := Tap{Element: aim.Element, Selector: aim.Selector, Client: aim.Point}
	switch hovered, other := aim.Outcome(); {
	case hovered:
		tap.Hovered = true
		tap.Note = "The tap only hovered: it made something clickable appear, so iOS sends no click. " +
			"Tap again, unless the page has acted on the touch itself."
	case other != "":
		tap.Note = "The touch reached it, but the click went to " + other + "."
	}
	return tap
}

// Tap touches a point of the screen. Nothing confirms what it reached.
func (f Finger) Tap(ctx context.Context, at keyboard.Point) error {
	return f.Drag(ctx, at, at, f.phone.Spec.Hold)
}

// Drag presses at one point of the screen, moves to another over a time, and lifts, even if ctx ends first.
func (f Finger) Drag(ctx context.Context, from, to keyboard.Point, over time.Duration) error {
	if err := f.phone.Spec.Need(device.Screen); err != nil {
		return err
	}
	f.phone.Journal.Note(journal.Touch{From: from, To: to, Over: over})
	return f.phone.run.Gestures.Drag(ctx, from, to, over)
}

// Press holds a hardware button down for a time.
func (f Finger) Press(ctx context.Context, button string, hold time.Duration) error {
	if err := f.phone.Spec.Need(device.Buttons); err != nil {
		return err
	}
	return f.phone.run.Presser.Press(ctx, button, hold)
}

// Wake is for a black screen only: on a lit one its tap would press whatever is there, and Home would leave Safari.
func (f Finger) Wake(ctx context.Context) error {
	size := f.phone.Screen.Handset().Screen
	if err := f.Tap(ctx, keyboard.Point{X: size.Width / 2, Y: size.Height / 2}); err != nil {
		return err
	}
	return f.Press(ctx, "home", buttonHold)
}

// TapElement touches an element, scrolling to it first if allowed. It fails if something covers the element, or if
// no trusted event reached it; a touch is never repeated.
func (f Finger) TapElement(ctx context.Context, tab *page.Tab, target page.Target, scroll bool) (Tap, error) {
	spot := func(ctx context.Context, tab *page.Tab) (*page.Aim, error) { return tab.Aimer.Aim(ctx, target, scroll) }
	return f.phone.input.tap(ctx, f, tab, spot)
}

// TapField is TapElement for something that is to take the focus. After a tap that only hovered it taps again, as a
// person would.
func (f Finger) TapField(ctx context.Context, tab *page.Tab, target page.Target, scroll bool) (Tap, error) {
	tap, err := f.TapElement(ctx, tab, target, scroll)
	if err != nil || !tap.Hovered {
		return tap, err
	}
	return f.TapElement(ctx, tab, target, scroll)
}

// TapClient touches whatever is at a point in the page's client coordinates, and confirms it as TapElement does.
func (f Finger) TapClient(ctx context.Context, tab *page.Tab, at keyboard.Point) (Tap, error) {
	return f.phone.input.tap(ctx, f, tab, At(at))
}

// touchAimed touches a spot, and confirms the touch.
func (f Finger) touchAimed(ctx context.Context, tab *page.Tab, spot Spot, touch func(context.Context, keyboard.Point) error) (Tap, error) {
	if tab.Hidden() {
		return Tap{}, errHiddenTab
	}
	aim, err := spot(ctx, tab)
	if err != nil {
		return Tap{}, err
	}
	mapping, known := f.phone.Screen.markers.lookUp(aim.Viewport)
	if !known {
		aim.Release()
		if mapping, err = f.phone.Screen.Calibrate(ctx, tab); err != nil {
			return Tap{}, err
		}
		// Calibrating takes seconds on a slow phone, and the page may have moved meanwhile.
		if aim, err = spot(ctx, tab); err != nil {
			return Tap{}, err
		}
	}
	defer aim.Release()
	if err := touch(ctx, mapping.Point(aim.Point)); err != nil {
		return Tap{}, fmt.Errorf("touching %s: %w", aim.Selector, err)
	}
	err = aim.Confirm(ctx)
	if errors.Is(err, page.ErrMissed) {
		f.phone.Screen.markers.forget()
	}
	return tapOf(aim), err
}
