package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A round checks the fields of a page's screens, each once.
type round struct {
	*guide
	taken []foundField // the fields that have had their turn
	// until, if set, is when it starts no more fields.
	until time.Time
}

type checkedField struct {
	foundField
	result Result
}

// options are the job's, for the check of a field.
func (r *round) options() Options {
	job := r.job
	return Options{
		Value: job.Value, Probe: !job.NoProbe, Thorough: !job.Quick, TakeBack: !job.KeepValue, Hide: !job.KeepKeyboard,
		MayClose: !job.livesOn() || job.CloseModal, Ignore: job.Ignore, LivesOn: job.livesOn(),
		PictureBefore: job.Pictures && !job.NoBefore && r.patch == nil,
		PictureUp:     job.Pictures, PictureFindings: job.Pictures,
		pictureAll: job.Pictures && r.patch != nil,
	}
}

// checkOne checks the field of a choice, on the screen as it stands. What keeps it from that is an error.
func (r *round) checkOne(ctx context.Context, choice Choice) error {
	if err := r.stay(ctx); err != nil {
		return err
	}
	for _, opener := range r.job.Openers {
		if err := r.checker.Open(ctx, opener); err != nil {
			return err
		}
	}
	var err error
	options := r.options()
	options.Target = page.Target{Selector: r.job.Selector, Index: choice.Index, AmongSeveral: choice.AmongSeveral}
	if r.job.Selector == "" {
		options.Target, err = r.checker.Nth(ctx, choice.Index, r.isPrepared())
	}
	if err == nil {
		options.Focused, err = r.checker.OwnFocus(ctx, options.Thorough, r.job.Pictures)
	}
	if err != nil {
		return err
	}
	result, err := r.inBothOrders(ctx, func(before func() error) (Result, error) {
		if err := before(); err != nil {
			return Result{}, err
		}
		return r.check(ctx, foundField{Listed: Listed{Selector: options.Target.Selector}}, options)
	})
	if err == nil {
		r.result.Add(result)
	}
	return err
}

// checkPage checks the fields that the page shows, and those that it shows only while it is scrolled to them.
func (r *round) checkPage(ctx context.Context) error {
	r.result.Unchecked = append(r.result.Unchecked, r.list.Unchecked...)
	r.result.Skipped = r.list.Skipped
	if err := r.checkScreen(ctx, nil, r.list.usable); err != nil {
		return err
	}
	for _, place := range r.stops {
		w := way{{scroll: place}}
		if err := r.goTo(ctx, w); err != nil {
			return err
		}
		if err := r.checkScreen(ctx, w, r.unseen()); err != nil {
			return err
		}
	}
	return nil
}

// checkScreen checks fields that are at the end of a way.
func (r *round) checkScreen(ctx context.Context, w way, fields []foundField) (err error) {
	if r.job.NoFields {
		r.taken = append(r.taken, fields...)
		return nil
	}
	options := r.options()
	opened := len(w) > 0 || r.isPrepared() || r.job.livesOn()
	options.Focused, err = r.checker.OwnFocus(ctx, options.Thorough, r.job.Pictures && opened)
	if err != nil {
		return err
	}
	checked, err := r.checkEach(ctx, w, fields, &options)
	defer func() { r.record(w, checked) }()
	if err != nil {
		return err
	}
	if len(w) == 0 {
		checked = append(checked, r.checkLatecomers(ctx, options)...)
	}
	if r.job.Quick || r.job.KeepKeyboard || r.outOfTime() || !r.checker.touches() {
		return nil
	}
	return r.goOnWithNext(ctx, w, checked)
}

func (r *round) outOfTime() bool { return !r.until.IsZero() && time.Now().After(r.until) }

var errOutOfTime = errors.New("exploring ran out of time before its turn: give it more with --explore-for")

func (r *round) checkEach(ctx context.Context, w way, fields []foundField, options *Options) (checked []checkedField, err error) {
	r.taken = append(r.taken, fields...)
	for i, field := range fields {
		r.Progress(fmt.Sprintf("%s: field %d of %d, %s", r.job.Name, i+1, len(fields), field.Name))
		options.followed = i+1 < len(fields) && field.prefix == "" && fields[i+1].prefix == ""
		result, err := r.tryTwice(ctx, w, field, *options, i > 0)
		switch _, refused := errors.AsType[*page.Refusal](err); {
		case ctx.Err() != nil:
			return checked, context.Cause(ctx)
		case errors.Is(err, errLoadingAgain), errors.Is(err, contain.ErrNotPutBack):
			return checked, err
		case errors.Is(err, errUntouched) && refused && field.KeptAway:
			r.result.Skipped = append(r.result.Skipped, Omission{field.Selector, "out of every user's reach: " + err.Error()})
		case err != nil:
			r.result.Unchecked = append(r.result.Unchecked, Omission{field.Selector, err.Error()})
			r.describeUnchecked(ctx, field)
		default:
			// Closing a modal or dragging past its end costs a reload, and tells the same for each field in it.
			options.MayClose = options.MayClose && !result.ClosedModal
			options.endSeen = result.endSeen
			checked = append(checked, checkedField{field, result})
		}
	}
	return checked, nil
}

// tryTwice checks a field again on a new load, if what went wrong may have been the check's own doing.
func (r *round) tryTwice(ctx context.Context, w way, field foundField, options Options, afterOthers bool) (Result, error) {
	if r.outOfTime() {
		return Result{}, errOutOfTime
	}
	result, err := r.use(ctx, w, field, options)
	if errors.Is(err, errUntouched) && afterOthers && !r.job.livesOn() && !field.KeptAway {
		// An earlier field may have left its picker open over this one.
		result, err = r.use(ctx, w, field, options)
	}
	if errors.Is(err, errPageLeft) && !r.job.livesOn() {
		// A search box may leave the page at the first key.
		options.Probe = false
		result, err = r.use(ctx, w, field, options)
	}
	return result, err
}

// checkLatecomers checks the fields that have appeared since the page seemed drawn. They might not come again, so it
// takes the page as it is.
func (r *round) checkLatecomers(ctx context.Context, options Options) (checked []checkedField) {
	had := len(r.list.usable)
	if had == 0 || r.listFields(ctx) != nil || len(r.list.usable) <= had {
		return nil
	}
	for _, field := range r.unseen() {
		r.taken = append(r.taken, field)
		options.Target = page.Target{Selector: field.Selector}
		if result, err := r.check(ctx, field, options); err == nil {
			checked = append(checked, checkedField{late(field), result})
		} else {
			why := "it appeared only while other fields were in use, and " + err.Error()
			r.result.Skipped = append(r.result.Skipped, Omission{field.Selector, why})
		}
	}
	return checked
}

// late keeps Next from being tried on a field that a new load may not have.
func late(field foundField) foundField {
	field.prefix = field.Selector
	return field
}

// unseen is the fields of the present screen that have not had their turn.
func (r *round) unseen() []foundField {
	return slices.DeleteFunc(slices.Clone(r.list.usable), func(field foundField) bool {
		return slices.ContainsFunc(r.taken, field.isSame)
	})
}

// isSame allows that a dialog's field may be named like one of the page, and that a field which has been built anew keeps
// nothing but its name and its place.
func (f foundField) isSame(other foundField) bool {
	samePlace := other.Selector == f.Selector || !f.Revealed && other.nth == f.nth
	return other.element.Same(f.element) || other.Name == f.Name && samePlace
}

// use checks a field on a screen that is as a new visitor finds it.
func (r *round) use(ctx context.Context, w way, field foundField, options Options) (Result, error) {
	return r.inBothOrders(ctx, func(before func() error) (Result, error) {
		now, err := r.find(ctx, w, field)
		if err == nil {
			err = before()
		}
		if err != nil {
			return Result{}, err
		}
		options.Target = page.Target{Selector: now.Selector}
		return r.check(ctx, now, options)
	})
}

func (r *round) check(ctx context.Context, field foundField, options Options) (Result, error) {
	if err := r.beforeTouch(ctx); err != nil {
		return Result{}, err
	}
	text := fieldText{pageCheck: r.pageCheck, field: field, since: r.seal.Mark()}
	options.Edit = text.allowEditing
	if r.patch != nil && !r.isPictured(field) {
		options = options.withoutPictures()
	}
	result, shots, err := r.checker.Field(ctx, options)
	if lost := text.finish(ctx, &result); lost != nil {
		err = errors.Join(lost, err)
	}
	// An editor remembers what was written in it, so that it cannot be put back by taking the text out.
	r.stale = r.stale || err != nil || result.PageChanged || text.hadLines
	if err != nil {
		return result, err
	}
	if closed, found := result.closer(); found {
		r.result.noteTap(closed)
	}
	result.Pictures, err = shots.Pictures(result.Findings, r.job.scale())
	return result, err
}

func (r *round) record(w way, checked []checkedField) {
	for _, field := range checked {
		field.result.OpenedBy = w.taps()
		r.result.Add(field.result)
		r.result.Skipped = slices.DeleteFunc(r.result.Skipped, func(skipped Omission) bool { return skipped.Element == field.Selector })
	}
}

// describeUnchecked notes what a field is called and, if it is still there, how it lies.
func (r *round) describeUnchecked(ctx context.Context, field foundField) {
	missed := MissedField{Name: field.Name}
	now, listed := r.list.match(field)
	if listed && r.job.Pictures && r.patch == nil && field.prefix == "" {
		outline := rules.Finding{Rule: "not checked", Level: rules.Warning}
		if png, err := r.checker.pictureOf(ctx, now.element, outline, r.job.scale()); err == nil {
			missed.Picture = &Picture{Moment: rules.AtRest, PNG: png}
		}
	}
	if r.result.Missed == nil {
		r.result.Missed = map[string]MissedField{}
	}
	r.result.Missed[field.Selector] = missed
}
