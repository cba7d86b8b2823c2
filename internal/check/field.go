package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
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
	Thorough bool   // also write lines in a field that takes them, and drag the page
	Ignore   []string
	Focused  *Shot // what OwnFocus saw before this check

	// PictureFindings adds a picture of each other moment that has a finding.
	PictureBefore, PictureUp, PictureFindings bool

	// Edit is called once, before the field's text is first changed. Unless it allows that, nothing is typed or
	// written in the field. Nil allows it.
	Edit func(ctx context.Context) (allowed bool, err error)

	// followed is set when the next check is of a field in the top frame too, and can see to the scrolling back.
	followed bool
}

// fieldCheck is the check of one field while it runs.
type fieldCheck struct {
	Checker
	Options
	frames

	seen    keyboard.Observation
	now     keyboard.Scene // the last one read with the field in use
	empty   bool           // the field had no text
	typed   string
	filled  bool
	wrote   bool
	allowed *bool // what Edit answered
	shots   Shots
	further []keyboard.Finding // from the moments that seen does not hold
	result  Result
}

var (
	errPageLeft = errors.New("the page went to another address during the check")
	// errUntouched is in the error for an element that could not be tapped.
	errUntouched = errors.New("it could not be tapped")
)

// untouched marks an error as errUntouched, and adds no words to it.
type untouched struct{ error }

func (u untouched) Unwrap() []error { return []error{u.error, errUntouched} }

// Field checks one field. A field that opens no keyboard is an error, and never a result.
func (c Checker) Field(ctx context.Context, options Options) (Result, Shots, error) {
	f := &fieldCheck{Checker: c, Options: options, result: Result{Source: c.source(), Names: map[string]Identity{}}}
	document := c.Tab.LoadMark()
	for _, step := range []func(context.Context) error{f.begin, f.raise, f.typeText, f.testPan, f.photograph, f.write, f.drag, f.end} {
		if err := step(ctx); err != nil {
			f.giveUp(ctx)
			if c.lostPage(document, err) {
				err = fmt.Errorf("%w: %w", errPageLeft, err)
			}
			return Result{}, nil, err
		}
	}
	f.conclude()
	return f.result, f.shots, nil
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
	f.recall(start)
	if keyboardIsUp {
		return nil
	}
	if err := f.take(ctx, f.PictureBefore, Shot{moment: BeforeTap}, start.Scene); err != nil {
		return err
	}
	// Left to the tap, a first calibration would cost a second aim.
	if _, err = f.Phone.Screen.Mapping(ctx, f.Tab, f.seen.Before.Viewport); err != nil {
		return err
	}
	if _, err = f.Hands.Finger.TapElement(ctx, f.Tab, page.Target{Element: f.field}, true); err != nil {
		return untouched{err}
	}
	return nil
}

// recall takes up what was found when the page gave this field the focus.
func (f *fieldCheck) recall(start beginning) {
	var shot Shot
	if own := f.Focused; own != nil && (own.field == start.Selector || own.field == f.Target.Selector) {
		shot = own.about(start.Selector)
	}
	if start.Opening != nil {
		shot.findings = append(shot.findings, keyboard.CheckOpening(start.Opening.Opener, start.Opening.Scene)...)
	}
	f.shots, f.further = append(f.shots, shot), shot.findings
	maps.Copy(f.result.Names, shot.names)
}

// take records a shot of the page as it is in scene, if a picture is wanted.
func (f *fieldCheck) take(ctx context.Context, wanted bool, shot Shot, scene keyboard.Scene) error {
	if !wanted {
		return nil
	}
	err := f.shoot(ctx, &shot, scene.Viewport)
	f.shots = append(f.shots, shot)
	return err
}

// note records what was found at a moment after the tap and the typing.
func (f *fieldCheck) note(ctx context.Context, moment Moment, found []keyboard.Finding) error {
	f.further = append(f.further, found...)
	return f.take(ctx, f.PictureFindings, Shot{moment: moment, findings: found}, f.now)
}

// findings is all that has been found so far, each once.
func (f *fieldCheck) findings() []keyboard.Finding {
	all := keyboard.Check(f.seen)
	for _, found := range f.further {
		if !slices.ContainsFunc(all, isSame(found)) {
			all = append(all, found)
		}
	}
	return all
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

// look lets the page settle, and stores the scene in what was seen.
func (f *fieldCheck) look(ctx context.Context, awaitKeyboard bool, store func(keyboard.Scene)) (sighting, error) {
	known := f.layoutFaults()
	return f.lookTwice(ctx, awaitKeyboard, func(scene keyboard.Scene) bool {
		store(scene)
		return f.layoutFaults() > known
	})
}

// lookFor lets the page settle, and gives what judge finds in the scene.
func (f *fieldCheck) lookFor(ctx context.Context, judge func(keyboard.Scene) []keyboard.Finding) (found []keyboard.Finding, err error) {
	_, err = f.lookTwice(ctx, false, func(scene keyboard.Scene) bool {
		found = judge(scene)
		return hasProblem(found)
	})
	return found, err
}

// lookTwice looks again after a longer quiet if the first look shows a new fault, because a page that polls or defers
// its work may be about to mend it.
func (f *fieldCheck) lookTwice(ctx context.Context, awaitKeyboard bool, isFaulty func(keyboard.Scene) bool) (sighting, error) {
	seen, err := f.observe(ctx, f.args(page.Args{"awaitKeyboard": awaitKeyboard}))
	if err == nil && isFaulty(seen.Scene) && max(f.Quiet, f.Phone.Spec.Quiet) < secondLook {
		if seen, err = f.observe(ctx, f.args(page.Args{"quietMs": secondLook.Milliseconds()})); err == nil {
			isFaulty(seen.Scene)
		}
	}
	f.now = seen.Scene
	return seen, err
}

func isProblem(found keyboard.Finding) bool { return found.Level.AtLeast(keyboard.Warning) }

func hasProblem(findings []keyboard.Finding) bool { return slices.ContainsFunc(findings, isProblem) }

// layoutFaults counts the problems that depend on where things are while the keyboard is up.
func (f *fieldCheck) layoutFaults() (n int) {
	for _, found := range keyboard.Check(f.seen) {
		if isProblem(found) && keyboard.JudgesLayout(found.Rule) {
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
	text := lineBreaks.Replace(f.Value)
	if !f.multiline() {
		text = strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ") // here the return key would submit
	}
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
	if allowed, err := f.mayEdit(ctx); !allowed {
		return err
	}
	if err := f.beforeTyping(ctx, text); err != nil {
		return err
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

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// beforeTyping keeps a picture of a fault that typing might end, and announces the text's line breaks.
func (f *fieldCheck) beforeTyping(ctx context.Context, text string) error {
	if err := f.take(ctx, f.PictureFindings && f.layoutFaults() > 0, Shot{moment: KeyboardUp, findings: keyboard.Check(f.seen)}, f.now); err != nil {
		return err
	}
	breaks := strings.Count(text, "\n")
	if breaks == 0 {
		return nil
	}
	return f.field.Frame.Call(ctx, js.CountBreaks, page.Args{"lines": breaks}, nil)
}

func (f *fieldCheck) mayEdit(ctx context.Context) (bool, error) {
	if f.Edit == nil {
		return true, nil
	}
	if f.allowed == nil {
		allowed, err := f.Edit(ctx)
		if err != nil {
			return false, err
		}
		f.allowed = &allowed
	}
	return *f.allowed, nil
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

// testPan learns whether a drag would bring a covered button into view, if that makes a difference.
func (f *fieldCheck) testPan(ctx context.Context) error {
	found, locked := keyboard.Check(f.seen), f.seen
	locked.PanLocked = true
	covered := slices.ContainsFunc(found, func(found keyboard.Finding) bool { return found.Rule == "action-covered" })
	if !covered || !f.now.Viewport.KeyboardUp() || reflect.DeepEqual(found, keyboard.Check(locked)) {
		return nil
	}
	return f.Tab.Main().Call(ctx, js.IsPanLocked, f.args(nil), &f.seen.PanLocked)
}

func (f *fieldCheck) photograph(ctx context.Context) error {
	// A finding that was seen only before the typing has no rectangle now.
	shot := Shot{moment: KeyboardUp, findings: slices.DeleteFunc(keyboard.Check(f.seen), func(found keyboard.Finding) bool { return found.Rect.Height == 0 })}
	if !f.now.Viewport.KeyboardUp() {
		shot.moment = KeyboardLost
	}
	return f.take(ctx, f.PictureUp, shot, f.now)
}

// end dismisses the keyboard and leaves the page as it was found.
func (f *fieldCheck) end(ctx context.Context) error {
	ended, err := f.endInFrames(ctx, page.Args{
		"takeBack": f.TakeBack && (f.typed != "" || f.wrote), "hide": f.Hide, "mayClose": f.MayClose, "followed": f.followed,
	})
	if err != nil {
		return err
	}
	f.seen.After = ended.Scene
	maps.Copy(f.result.Names, ended.Names)
	f.result.PageChanged = f.result.PageChanged || ended.Changed || ended.Closer != ""
	f.result.TextLeft, f.result.Events = ended.TextLeft, timeline(ended.Events)
	if err := f.photographAfter(ctx, "layout-not-restored"); err != nil {
		return err
	}
	if err := f.zoomBack(ctx); err != nil {
		return err
	}
	if f.result.ClosedModal = ended.Closer != ""; !f.result.ClosedModal {
		return nil
	}
	if _, err := f.Hands.Finger.TapElement(ctx, f.Tab, page.Target{Selector: ended.Closer}, true); err != nil {
		return fmt.Errorf("closing the field's modal: %w", err)
	}
	if err := f.Tab.Main().Call(ctx, js.AfterClosing, f.args(page.Args{"stay": f.PictureFindings}), &f.seen.BackgroundShift); err != nil {
		return err
	}
	return f.photographAfter(ctx, "background-scrolls")
}

// photographAfter takes a picture for a rule that is about what the keyboard leaves behind.
func (f *fieldCheck) photographAfter(ctx context.Context, rule string) error {
	found := slices.DeleteFunc(keyboard.Check(f.seen), func(found keyboard.Finding) bool { return found.Rule != rule })
	if len(found) == 0 {
		return nil
	}
	for i := range found {
		found[i].Rect = keyboard.Rect{}
		for _, surface := range f.seen.After.Surfaces {
			if surface.Selector == found[i].Element {
				found[i].Rect = surface.Rect
			}
		}
	}
	return f.take(ctx, f.PictureFindings, Shot{moment: AfterClosing, findings: found}, *f.seen.After)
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
		return f.endInFrames(ctx, page.Args{"takeBack": f.typed != "" || f.wrote, "hide": f.Hide})
	})
}
