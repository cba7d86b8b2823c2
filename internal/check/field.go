package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

// Options says how to check one field.
type Options struct {
	Target   page.Target
	Value    string // typed on the keys
	Probe    bool   // with no Value, type one key into an empty field and take it back
	TakeBack bool   // remove Value afterwards
	Hide     bool   // dismiss the keyboard, and see whether the page recovers
	MayClose bool   // the field's modal may be closed, to see whether the page behind it has moved
	Ignore   []string

	PictureBefore, PictureUp bool
}

// fieldCheck is the check of one field while it runs.
type fieldCheck struct {
	Checker
	Options
	frames

	seen    keyboard.Observation
	empty   bool // the field had no text
	typed   string
	filled  bool
	shots   Shots
	opening []keyboard.Finding
	result  Result
}

var errPageLeft = errors.New("the page went to another address during the check")

// Field checks one field. A field that opens no keyboard is an error, and never a result.
func (c Checker) Field(ctx context.Context, options Options) (Result, Shots, error) {
	if err := ValidValue(options.Value); err != nil {
		return Result{}, Shots{}, err
	}
	f := &fieldCheck{Checker: c, Options: options, result: Result{Source: c.source()}}
	document := c.Tab.LoadMark()
	if err := f.run(ctx); err != nil {
		f.giveUp(ctx)
		if c.Tab.LoadMark() != document || errors.Is(err, page.ErrNavigated) {
			err = fmt.Errorf("%w: %w", errPageLeft, err)
		}
		return Result{}, Shots{}, err
	}
	f.conclude()
	return f.result, f.shots, nil
}

// ValidValue refuses text that a check must not type.
func ValidValue(value string) error {
	if strings.ContainsAny(value, "\r\n") {
		return errors.New("the value has a line break, and the return key could submit the form: leave it out")
	}
	return nil
}

func (f *fieldCheck) run(ctx context.Context) error {
	for _, step := range []func(context.Context) error{f.begin, f.raise, f.typeText, f.photograph, f.end} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// begin reads the page before the touch, and touches the field.
func (f *fieldCheck) begin(ctx context.Context) error {
	start, err := f.beginInFrames(ctx, false)
	keyboardIsUp := start.Reopen != ""
	if keyboardIsUp {
		// The field shows only while it has the focus that its opener gives it.
		if err = f.Open(ctx, start.Reopen); err == nil {
			start, err = f.beginInFrames(ctx, true)
		}
		f.result.PageChanged = true
	}
	if err != nil {
		return err
	}
	if start.Skip != "" {
		return fmt.Errorf("%s cannot be checked: it is %s", start.Selector, start.Skip)
	}
	f.seen.Document, f.seen.Before, f.seen.Field.Selector = start.Document, start.Scene, start.Selector
	if start.Opening != nil {
		f.opening = keyboard.CheckOpening(start.Opening.Opener, start.Opening.Scene)
	}
	if keyboardIsUp {
		return nil
	}
	if f.PictureBefore {
		if f.shots.Before, _, err = f.screen(ctx); err != nil {
			return err
		}
	}
	// Left to the tap, a first calibration would cost a second aim.
	if _, err = f.Phone.Screen.Mapping(ctx, f.Tab, f.seen.Before.Viewport); err == nil {
		_, err = f.Hands.Finger.TapElement(ctx, f.Tab, page.Target{Element: f.field}, true)
	}
	return err
}

// raise waits for the keyboard and reads the page under it.
func (f *fieldCheck) raise(ctx context.Context) error {
	up, err := f.look(ctx, true, func(scene keyboard.Scene) { f.seen.Up = scene })
	if err != nil {
		return err
	}
	f.empty = up.WasEmpty
	lost := up.Scene.Focus != keyboard.FocusHeld && up.Scene.Focus != keyboard.FocusMoved
	switch {
	case up.Scene.Viewport.KeyboardUp(), lost && up.TookFocus:
		return nil
	case lost:
		return fmt.Errorf("%w on a tap on %s: the page does not let it keep the focus", phone.ErrNoKeyboard, f.seen.Field.Selector)
	}
	return fmt.Errorf("%w within %s of a tap on %s, although it has the focus", phone.ErrNoKeyboard, f.Phone.Spec.Slide, f.seen.Field.Selector)
}

// look lets the page settle and stores the scene. If that shows a new fault in the layout, it looks again after a
// longer quiet, because a page that polls or defers its work may be about to mend it.
func (f *fieldCheck) look(ctx context.Context, awaitKeyboard bool, store func(keyboard.Scene)) (sighting, error) {
	known := f.layoutFaults()
	seen, err := f.observe(ctx, f.args(page.Args{"awaitKeyboard": awaitKeyboard}))
	if err != nil {
		return seen, err
	}
	store(seen.Scene)
	if max(f.Quiet, f.Phone.Spec.Quiet) >= secondLook || f.layoutFaults() <= known {
		return seen, nil
	}
	if seen, err = f.observe(ctx, f.args(page.Args{"quietMs": secondLook.Milliseconds()})); err == nil {
		store(seen.Scene)
	}
	return seen, err
}

// layoutFaults counts the problems that depend on where things are while the keyboard is up.
func (f *fieldCheck) layoutFaults() (n int) {
	for _, finding := range keyboard.Check(f.seen) {
		if finding.Level.AtLeast(keyboard.Warning) && keyboard.JudgesLayout(finding.Rule) {
			n++
		}
	}
	return n
}

// typeText types the value, or one key: suggestions appear, and fields are rebuilt, only on input.
func (f *fieldCheck) typeText(ctx context.Context) error {
	up := f.seen.Up
	if up.Focus != keyboard.FocusHeld || !up.Viewport.KeyboardUp() {
		return nil
	}
	text := f.Value
	// One key could only shorten a list that is open already, and would scroll a hidden field into view.
	hidden := slices.ContainsFunc(keyboard.Check(f.seen), func(found keyboard.Finding) bool {
		return found.Level == keyboard.Error && keyboard.JudgesLayout(found.Rule)
	})
	if text == "" && f.Probe && f.empty && len(up.Popups) == 0 && !hidden {
		text, f.TakeBack = probeFor(f.seen.Field.Traits()), true
	}
	if text == "" {
		return nil
	}
	f.typed = text
	typingErr := f.enter(ctx, text)
	seen, err := f.look(ctx, false, func(scene keyboard.Scene) { f.seen.Typed = &scene })
	if err != nil {
		return err
	}
	// Typing stops when the page takes the focus away, which is a finding and not a failure.
	if typingErr != nil && seen.Scene.Focus == keyboard.FocusHeld {
		return typingErr
	}
	f.seen.Field.Masked = seen.Added > utf8.RuneCountInString(text)
	return nil
}

// enter sets a text that this field's keys cannot give, so that one value serves a whole form in any language.
func (f *fieldCheck) enter(ctx context.Context, text string) error {
	if f.filled = f.seen.Field.Traits().Kind.Refuse(text) != nil; f.filled {
		return f.field.Call(ctx, js.Fill, page.Args{"value": text}, nil)
	}
	_, err := f.Hands.Keys.Type(ctx, f.Tab, phone.Typing{Text: text})
	return err
}

// probeFor is a key that is on the keyboard as it opens, so that it takes one touch.
func probeFor(traits keyboard.Traits) string {
	switch {
	case traits.Kind.IsPad() || traits.Kind == keyboard.NumbersAndPunctuation:
		return "1"
	case traits.Capitals != keyboard.CapitalizeNone:
		return "A"
	}
	return "a"
}

func (f *fieldCheck) latest() keyboard.Scene {
	return *cmp.Or(f.seen.Typed, &f.seen.Up)
}

func (f *fieldCheck) photograph(ctx context.Context) (err error) {
	if f.PictureUp {
		f.shots.Band, f.shots.ScreenWidth = f.latest().Viewport.Band(), f.Phone.Screen.Handset().Screen.Width
		f.shots.Up, f.shots.Mapping, err = f.screen(ctx)
	}
	return err
}

// screen is a screenshot that is known to be current, however far the screen lags.
func (f *fieldCheck) screen(ctx context.Context) (*image.RGBA, keyboard.Mapping, error) {
	mapping, err := f.Phone.Screen.Calibrate(ctx, f.Tab)
	if err != nil {
		return nil, mapping, err
	}
	screen, err := f.Phone.Screen.Screenshot(ctx)
	return screen, mapping, err
}

// end dismisses the keyboard and leaves the page as it was found.
func (f *fieldCheck) end(ctx context.Context) error {
	testPan := slices.ContainsFunc(keyboard.Check(f.seen), func(found keyboard.Finding) bool { return found.Rule == "action-covered" })
	ended, err := f.endInFrames(ctx, page.Args{
		"takeBack": f.TakeBack && f.typed != "", "hide": f.Hide, "mayClose": f.MayClose,
		"testPan": testPan && f.latest().Viewport.KeyboardUp(),
	})
	if err != nil {
		return err
	}
	f.seen.PanLocked, f.seen.After = ended.PanLocked, ended.Scene
	if err := f.zoomBack(ctx); err != nil {
		return err
	}
	f.result.PageChanged = f.result.PageChanged || ended.Changed || ended.Closer != ""
	f.result.TextLeft, f.result.Events = ended.TextLeft, timeline(ended.Events)
	if f.result.ClosedModal = ended.Closer != ""; !f.result.ClosedModal {
		return nil
	}
	if _, err := f.Hands.Finger.TapElement(ctx, f.Tab, page.Target{Selector: ended.Closer}, true); err != nil {
		return fmt.Errorf("closing the field's modal: %w", err)
	}
	return f.Tab.Main().Call(ctx, js.AfterClosing, f.args(nil), &f.seen.BackgroundShift)
}

// zoomBack undoes the field's zoom, which iOS keeps, and which would colour the next field's check.
func (f *fieldCheck) zoomBack(ctx context.Context) error {
	scale := f.seen.Before.Viewport.Visual.Scale
	if f.seen.After == nil || math.Abs(f.seen.After.Viewport.Visual.Scale-scale) <= 0.01 {
		return nil
	}
	var back bool
	err := f.Tab.Main().Call(ctx, js.ZoomBack, page.Args{"scale": scale, "ms": 4 * f.Phone.Spec.Quiet.Milliseconds()}, &back)
	f.result.PageChanged = f.result.PageChanged || !back
	return err
}

// giveUp leaves the page clean after a failure, as far as the page still answers.
func (f *fieldCheck) giveUp(ctx context.Context) {
	if f.field.Frame == nil {
		return
	}
	_, _ = deadline.CleanUp(ctx, f.Phone.Spec.Slide, func(ctx context.Context) (ending, error) {
		return f.endInFrames(ctx, page.Args{"takeBack": f.typed != "", "hide": f.Hide})
	})
}

func (f *fieldCheck) conclude() {
	seen, r, up := f.seen, &f.result, f.latest()
	if !up.Viewport.KeyboardUp() {
		up = seen.Up
	}
	findings := keyboard.Check(seen)
	for _, found := range f.opening {
		found.Rect = up.Field.Rect
		findings = append(findings, found)
	}
	slices.SortStableFunc(findings, func(a, b keyboard.Finding) int { return a.Level.Compare(b.Level) })
	r.judge(findings, f.Ignore)
	r.Field = Field{
		Selector: seen.Field.Selector, Label: seen.Field.Label, Type: seen.Field.Type, Keys: string(seen.Field.Traits().Kind),
		FontSize: seen.Field.FontSize, Rect: up.Field.Rect, Typed: f.typed != "" && !f.filled, Filled: f.filled,
	}
	r.OpenedInS, r.KeyboardHeight = openedIn(r.Events).Seconds(), up.Viewport.KeyboardHeight()
	r.LayoutViewport = seen.Before.Viewport.Layout
	r.ViewportBefore, r.ViewportWithKeyboard = viewportOf(seen.Before.Viewport), viewportOf(up.Viewport)
	if seen.After == nil {
		return
	}
	after := seen.After.Viewport
	r.AfterHide = &AfterHide{viewportOf(after), after.Recovered()}
	// A page that has not recovered would colour the next field's check.
	r.PageChanged = r.PageChanged || !after.Recovered() ||
		slices.ContainsFunc(findings, func(found keyboard.Finding) bool { return found.Rule == "layout-not-restored" })
}

// timeline puts the events of the frames in one order, counted from the first.
func timeline(stamped []stampedEvent) []Event {
	slices.SortStableFunc(stamped, func(a, b stampedEvent) int { return cmp.Compare(a.At, b.At) })
	var events []Event
	for _, event := range stamped {
		event.MS = math.Round(event.At - stamped[0].At)
		events = append(events, event.Event)
	}
	return events
}

// openedIn is the time from the touch until the viewport first changed its size.
func openedIn(events []Event) time.Duration {
	at := slices.IndexFunc(events, func(event Event) bool { return event.Type == "viewport resize" })
	if at < 0 {
		return 0
	}
	return time.Duration(events[at].MS) * time.Millisecond
}
