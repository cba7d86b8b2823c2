// Package check drives the keyboard check: it taps a field, watches what the page does, and has package rules
// judge that. Checker does one field, Driver one page, and package tour many pages.
package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
)

// These are times that pages take by their own clock, whatever the device.
const (
	// longestReaction bounds the wait for a page's timers, requests and animations.
	longestReaction = 1500 * time.Millisecond
	// secondLook is how long a fault in the layout must last to be believed.
	secondLook = 300 * time.Millisecond
)

// Checker checks the fields of one tab.
type Checker struct {
	Phone *phone.Phone
	Hands *phone.Hands
	Tab   *page.Tab
	Quiet time.Duration // how long values must hold still; 0 is the device's own time

	// beforeTap, if set, is called before an opener is tapped.
	beforeTap func(ctx context.Context, opener string) error
	// unseen is set on a phone that nobody looks at, whose page need be painted only for a picture.
	unseen bool
}

// life is how long our listeners stay in a page that hears no more from us.
func (c Checker) life() time.Duration {
	return 4*c.Phone.Spec.Load + 8*max(c.Quiet, c.Phone.Spec.Quiet)
}

// args is the times that the page scripts wait by, and more.
func (c Checker) args(more page.Args) page.Args {
	spec := c.Phone.Spec
	quiet := max(c.Quiet, spec.Quiet)
	args := page.Args{
		"quietMs": quiet.Milliseconds(), "keyboardMs": spec.Slide.Milliseconds(), "secondLookMs": secondLook.Milliseconds(),
		"busyMs": (longestReaction + spec.Moment()).Milliseconds(), "lifeMs": c.life().Milliseconds(),
	}
	maps.Copy(args, more)
	return args
}

func (c Checker) source() Source {
	spec := c.Phone.Spec
	source := Source{Device: spec.Name, Keyboard: spec.Keyboard, Phone: spec.Model, Pose: c.Phone.Screen.Pose(), System: spec.System}
	if !c.touches() {
		source.Unjudged = withoutTouches
	}
	return source
}

// Open taps an element that reveals fields, and waits for them. They may be in a new document, as when a consent
// banner reloads its page.
func (c Checker) Open(ctx context.Context, opener string) error {
	document := c.Tab.LoadMark()
	err := c.awaitContent(ctx, opener)
	if err == nil && c.beforeTap != nil {
		err = c.beforeTap(ctx, opener)
	}
	if err == nil {
		err = c.tapOpener(ctx, opener, longestReaction+c.Phone.Spec.Moment())
	}
	if c.lostPage(document, err) && !errors.Is(err, errUntouched) {
		var loaded page.Navigation
		if loaded, err = c.Tab.Navigator.Await(ctx, document); err == nil && loaded.Status >= 400 {
			err = fmt.Errorf("it leads to %s, which answers HTTP %d", loaded.URL, loaded.Status)
		}
	}
	if err != nil {
		return fmt.Errorf("tapping the opener: %w", err)
	}
	return nil
}

// lostPage reports whether a step has failed because its document went away, during a call or between two.
func (c Checker) lostPage(document page.LoadMark, err error) bool {
	return err != nil && c.Tab.LoadMark() != document || errors.Is(err, page.ErrNavigated)
}

// tapOpener waits so long for a field to be revealed, and then until the page has reacted.
func (c Checker) tapOpener(ctx context.Context, opener string, reveal time.Duration) error {
	main := c.Tab.Main()
	if err := main.Call(ctx, js.BeginOpening, c.args(nil), nil); err != nil {
		return err
	}
	tap, err := c.Hands.Finger.TapElement(ctx, c.Tab, page.Target{Selector: opener}, true)
	if err != nil {
		err = untouched{err}
	} else {
		err = main.Call(ctx, js.AfterOpening, c.args(page.Args{"opener": tap.Selector, "revealMs": reveal.Milliseconds()}), nil)
	}
	if err != nil {
		abandon(ctx, main)
	}
	return err
}

// awaitContent gives a page that draws itself after loading the time to do so.
func (c Checker) awaitContent(ctx context.Context, selector string) error {
	if strings.HasPrefix(selector, "@") {
		return nil
	}
	return c.Tab.Main().Call(ctx, js.AwaitFields, c.args(page.Args{"selector": selector}), nil)
}

// abandon takes our listeners out of a frame after a failure. If that fails too, they expire by themselves.
func abandon(ctx context.Context, frame *page.Frame) {
	_ = frame.Undo(ctx, js.StopChecking)
}
