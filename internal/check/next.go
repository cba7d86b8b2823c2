package check

import (
	"context"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
)

// goOnWithNext goes through the fields of a screen by the Next arrow above the keys. The keyboard is then up already, so
// a page that makes room only when it opens does nothing.
func (r *round) goOnWithNext(ctx context.Context, w way, checked []checkedField) error {
	for from := 0; from+1 < len(checked); from++ {
		if !checked[from].leadsTo(checked[from+1]) {
			continue
		}
		reached, err := r.pressNext(ctx, w, checked, from)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		from = reached
		if err != nil {
			r.stale = true
			r.passOver(checked[from].Selector, "Next could not be tried from it: "+err.Error())
		}
	}
	return nil
}

// leadsTo reports whether Next should go from one field to the other. A field that drops the keyboard is known already.
func (c checkedField) leadsTo(next checkedField) bool {
	return c.prefix == next.prefix && c.result.Timeline.KeepsFocus() && next.result.Timeline.KeepsFocus()
}

// pressNext taps a field, and goes on for as long as Next leads to a later one. It gives the last that it reached.
func (r *round) pressNext(ctx context.Context, w way, checked []checkedField, at int) (int, error) {
	field, err := r.find(ctx, w, checked[at].foundField)
	if err != nil {
		return at, err
	}
	c := r.checker
	if err := r.beforeTouch(ctx); err != nil {
		return at, err
	}
	opened, err := r.Hands.Keys.Show(ctx, c.Tab, page.Target{Selector: field.Selector}, true, 0)
	if err != nil {
		return at, err
	}
	for at+1 < len(checked) && checked[at].leadsTo(checked[at+1]) {
		focus, err := c.next(ctx, opened.Tap.Element.Frame)
		if err != nil {
			return at, err
		}
		if focus == nil {
			return at, r.lostAtNext(ctx, &checked[at+1].result)
		}
		reached := slices.IndexFunc(checked, func(other checkedField) bool {
			now, listed := r.list.match(other.foundField)
			return listed && (now.element.Same(focus.Element) || now.Selector == focus.Selector)
		})
		if !focus.KeyboardUp {
			r.stale = true // it was a select or a date, whose picker is open
			return at, nil
		}
		if reached <= at {
			break
		}
		at = reached
		shot, err := c.glance(ctx, focus, rules.AfterNext, r.job.Pictures)
		if err == nil && shot != nil {
			err = r.include(&checked[at].result, *shot)
		}
		if err != nil {
			return at, err
		}
	}
	r.stale = true // it is scrolled, and may be zoomed
	_, err = r.Hands.Keys.Hide(ctx, c.Tab, phone.Dismissal{})
	return at, err
}

// next presses the arrow, and gives what has the focus once the page has reacted.
func (c Checker) next(ctx context.Context, frame *page.Frame) (*page.Focus, error) {
	if err := frame.Call(ctx, js.BeforeNext, c.args(nil), nil); err != nil {
		return nil, err
	}
	err := c.Hands.Keys.Next(ctx, c.Tab)
	if err == nil {
		err = frame.Call(ctx, js.AfterNext, c.args(nil), nil)
	}
	if err != nil {
		abandon(ctx, frame)
		return nil, err
	}
	return c.Tab.Keyboard.Focused(ctx)
}

// lostAtNext records that the keyboard closed on the way to a field which keeps it when tapped.
func (r *round) lostAtNext(ctx context.Context, result *Result) error {
	r.stale = true
	// Next may have gone to some field that is not among those checked.
	if r.job.Selector != "" || len(r.result.Unchecked) > 0 {
		return nil
	}
	viewport, _, err := r.checker.Tab.Keyboard.Await(ctx, false, r.Phone.Spec.Slide)
	if err != nil || viewport.KeyboardUp() {
		return err
	}
	shot := Shot{seen: rules.Step{Moment: rules.AfterNext, Scene: rules.Scene{Viewport: viewport, Focus: rules.FocusBlurred}}}
	if r.job.Pictures {
		if err := r.checker.shoot(ctx, &shot); err != nil {
			return err
		}
	}
	return r.include(result, shot)
}

// include adds a later step to a field's timeline, and judges the field again.
func (r *round) include(result *Result, shot Shot) error {
	known := result.Findings
	shot = shot.at(len(result.Timeline.Steps))
	result.Timeline.Steps = append(result.Timeline.Steps, shot.seen)
	result.judge(result.Timeline.Findings(), r.job.Ignore)
	fresh := slices.DeleteFunc(slices.Clone(result.Findings), func(f rules.Finding) bool { return slices.ContainsFunc(known, f.Same) })
	pictures, err := Shots{shot}.judged(result.Timeline).Pictures(fresh, r.job.scale())
	result.Pictures = append(result.Pictures, pictures...)
	return err
}
