package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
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
	LivesOn  bool   // somebody goes on using the tab
	Ignore   []string
	Focused  *Shot // what OwnFocus saw before this check

	// PictureFindings adds a picture of each other moment that has a finding.
	PictureBefore, PictureUp, PictureFindings bool

	// Edit is called once, before the field's text is first changed. Unless it allows that, nothing is typed or
	// written in the field. Nil allows it.
	Edit func(ctx context.Context) (allowed bool, err error)

	// pictureAll keeps a picture of those other moments even if they have no finding, to show what a patch has mended.
	pictureAll bool
	// endSeen is set once another field's check has dragged past the end of their modal.
	endSeen bool
	// followed is set when the next check is of a field in the top frame too, and can see to the scrolling back.
	followed bool
}

func (o Options) withoutPictures() Options {
	o.PictureBefore, o.PictureUp, o.PictureFindings, o.pictureAll = false, false, false, false
	return o
}

// fieldCheck takes one field through its check: it taps the field, has the editor and the dragger work on it, and
// leaves the page as it was found.
type fieldCheck struct {
	*recorder
	Options
	editor *editor
	result Result
	// reopened is set when the field's opener, and not a tap, has brought the keyboard up.
	reopened bool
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
	seen := &recorder{watcher: watcher{Checker: c}, picturesFindings: options.PictureFindings, picturesAll: options.pictureAll}
	f := &fieldCheck{
		recorder: seen,
		Options:  options,
		editor:   &editor{recorder: seen, Options: options},
		result:   Result{Source: c.source(), Names: map[string]Identity{}, places: places{}},
	}
	finger := &dragger{recorder: seen, thorough: options.Thorough, endSeen: options.endSeen}
	document := c.Tab.LoadMark()
	err := f.approach(ctx)
	steps := []func(context.Context) error{
		f.tap, f.awaitKeyboard, f.editor.typeText, f.photographKeyboard, f.editor.write,
		finger.dragAbout, finger.testPan, finger.dragPastEnd, f.finish,
	}
	if f.timeline.Subject.IsSelect() {
		steps = []func(context.Context) error{f.finish} // a tap would open its menu, and show nothing more
	}
	for _, step := range steps {
		if err == nil {
			err = step(ctx)
		}
	}
	if err != nil {
		seen.giveUp(ctx, page.Args{"takeBack": f.editor.edited, "hide": options.Hide})
		if c.lostPage(document, err) {
			err = fmt.Errorf("%w: %w", errPageLeft, err)
		}
		return Result{}, nil, err
	}
	f.result.endSeen = finger.endSeen
	f.conclude()
	return f.result, f.shots.judged(f.timeline), nil
}

// approach brings the field into view, and reads the page before the touch.
func (f *fieldCheck) approach(ctx context.Context) error {
	start, err := f.begin(ctx, f.Target, false)
	if start.Reopen != "" {
		// The field shows only while it has the focus that its opener gives it.
		f.result.PageChanged = true
		if err = f.Open(ctx, start.Reopen); err == nil {
			start, err = f.begin(ctx, f.Target, true)
		}
		f.reopened = start.Scene.Viewport.KeyboardUp()
	}
	if err != nil {
		return err
	}
	if start.Skip != "" {
		return fmt.Errorf("%s cannot be checked: it is %s", start.Selector, start.Skip)
	}
	f.timeline.Document = start.Document
	if start.Subject != nil {
		f.timeline.Subject = *start.Subject
	}
	f.timeline.Subject.Selector = start.Selector
	f.recall(start)
	f.add(rules.Step{Moment: rules.BeforeTap, Scene: start.Scene})
	wanted := f.PictureBefore || f.PictureUp && f.timeline.Subject.IsSelect()
	return f.photograph(ctx, wanted && !f.reopened)
}

func (f *fieldCheck) tap(ctx context.Context) (err error) {
	if f.reopened {
		return nil
	}
	// Left to the tap, a first calibration would cost a second aim.
	if _, err = f.Phone.Screen.Mapping(ctx, f.Tab, f.now().Viewport); err != nil {
		return err
	}
	if _, err = f.Hands.Finger.TapField(ctx, f.Tab, page.Target{Element: f.field}, true); err != nil {
		return untouched{err}
	}
	return nil
}

// recall starts the timeline with what was seen when the page gave this field the focus.
func (f *fieldCheck) recall(start beginning) {
	if start.Opening != nil {
		f.add(rules.Step{Moment: rules.Opened, Scene: start.Opening.Scene, Control: start.Opening.Opener})
	}
	own := f.Focused
	if own == nil || own.field != start.Selector && own.field != f.Target.Selector {
		return
	}
	if start.Opening != nil {
		f.shots = append(f.shots, own.at(f.last())) // the screen was still as the opener had left it
	}
	f.add(own.seen)
	f.shots = append(f.shots, own.at(f.last()))
	maps.Copy(f.result.Names, own.names)
}

// awaitKeyboard reads the page under the keyboard.
func (f *fieldCheck) awaitKeyboard(ctx context.Context) error {
	up, err := f.look(ctx, rules.KeyboardUp)
	if err != nil {
		return err
	}
	f.editor.wasEmpty = up.WasEmpty
	field := f.timeline.Subject.Selector
	lost := up.Scene.Focus != rules.FocusHeld && up.Scene.Focus != rules.FocusMoved
	switch {
	case up.Scene.Viewport.KeyboardUp(), lost && up.TookFocus:
		return nil
	case lost:
		return fmt.Errorf("%w on a tap on %s: the page does not let it keep the focus", phone.ErrNoKeyboard, field)
	}
	return fmt.Errorf("%w within %s of a tap on %s, although it has the focus", phone.ErrNoKeyboard, f.Phone.Spec.Slide, field)
}

func (f *fieldCheck) photographKeyboard(ctx context.Context) error {
	return f.photograph(ctx, f.PictureUp)
}

// finish dismisses the keyboard and leaves the page as it was found.
func (f *fieldCheck) finish(ctx context.Context) error {
	f.locate(ctx, f.result.places, f.timeline) // a popup goes with the focus
	ended, err := f.end(ctx, page.Args{
		"takeBack": f.editor.edited && f.editor.TakeBack, "hide": f.Hide, "mayClose": f.MayClose, "followed": f.followed,
	})
	if err != nil {
		return err
	}
	maps.Copy(f.result.Names, ended.Names)
	f.result.ClosedModal = ended.Closer != ""
	f.result.PageChanged = f.result.PageChanged || ended.Changed || f.result.ClosedModal || f.touchedOutside
	f.result.TextLeft = ended.TextLeft
	f.result.Events = inOrder(ended.Events)
	if ended.Scene == nil {
		return nil
	}
	f.add(rules.Step{Moment: rules.AfterClosing, Scene: *ended.Scene})
	f.locate(ctx, f.result.places, f.timeline)
	if err := f.photographNews(ctx); err != nil {
		return err
	}
	if err := f.zoomBack(ctx); err != nil || !f.result.ClosedModal {
		return err
	}
	return f.closeModal(ctx, ended.Closer)
}

func (f *fieldCheck) closeModal(ctx context.Context, closer string) error {
	if _, err := f.Hands.Finger.TapElement(ctx, f.Tab, page.Target{Selector: closer}, true); err != nil {
		return fmt.Errorf("closing the field's modal: %w", err)
	}
	closed := rules.Step{Moment: rules.ModalClosed, Control: closer}
	if err := f.Tab.Main().Call(ctx, js.AfterClosing, f.args(page.Args{"stay": f.PictureFindings}), &closed.Scene); err != nil {
		return err
	}
	f.add(closed)
	return f.photographNews(ctx)
}

// zoomBack undoes the field's zoom, which iOS keeps, and which would colour the next field's check.
// See _elementDidBlur in WebKit's WKContentViewInteraction.mm.
func (f *fieldCheck) zoomBack(ctx context.Context) error {
	before, _ := f.timeline.Last(rules.BeforeTap)
	scale := before.Viewport.Visual.Scale
	if math.Abs(f.now().Viewport.Visual.Scale-scale) <= 0.01 {
		return nil
	}
	var back bool
	err := f.Tab.Main().Call(ctx, js.ZoomBack, page.Args{"scale": scale, "ms": f.Phone.Spec.Moment().Milliseconds()}, &back)
	f.result.PageChanged = f.result.PageChanged || !back
	return err
}

// giveUp leaves the page clean after a failure, as far as the page still answers.
func (w *watcher) giveUp(ctx context.Context, options page.Args) {
	if w.field.Frame == nil {
		return
	}
	_, _ = deadline.CleanUp(ctx, w.Phone.Spec.Slide, func(ctx context.Context) (ending, error) { return w.end(ctx, options) })
}
