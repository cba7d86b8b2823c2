package check

import (
	"context"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

// fieldText answers for the text of one field: whether the check may change it and, in a tab that lives on, that it is
// the same afterwards.
type fieldText struct {
	*pageCheck
	field foundField

	frame    *page.Frame  // of the field, once it has been edited
	since    contain.Mark // of the tap, and then of the first key
	hadLines bool
}

// allowEditing is called before the text of the focused field is first changed.
func (t *fieldText) allowEditing(ctx context.Context) (bool, error) {
	focus, err := t.checker.Tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil {
		return false, err
	}
	// The seal keeps the page where it is, but a user would be taken away from this field.
	for _, held := range t.seal.Since(t.since) {
		if held.Kind == contain.Navigation {
			return false, fmt.Errorf("a tap on it takes the page to %s, which was held back during the check", held.URL)
		}
	}
	if t.job.livesOn() {
		why, err := t.obstacle(ctx, focus.Element)
		if why != "" {
			t.passOver(focus.Selector, "nothing was typed in it, since "+why)
		}
		if why != "" || err != nil {
			return false, err
		}
		t.edited = true
		if err := focus.Element.Call(ctx, js.BeginEditing, page.Args{"putBack": !t.keepsValue()}, nil); err != nil {
			return false, err
		}
	}
	t.frame = focus.Element.Frame
	t.since = t.seal.Mark()
	t.hadLines = focus.Tag != "input" && (!t.job.Quick || strings.ContainsAny(t.job.Value, "\r\n"))
	return true, nil
}

func (t *fieldText) keepsValue() bool { return t.job.Value != "" && t.job.KeepValue }

// obstacle says why a field of a tab that lives on must not be edited, or nothing.
func (t *fieldText) obstacle(ctx context.Context, field page.Element) (string, error) {
	if gap, err := t.seal.Gap(ctx, t.checker.Tab); gap != "" || err != nil {
		return gap, err
	}
	var content struct{ HoldsText, IsEditor bool }
	switch err := field.Call(ctx, js.DescribeContent, nil, &content); {
	case err != nil || !content.HoldsText || t.keepsValue():
		return "", err
	case t.job.Value != "" && !content.IsEditor:
		return "", nil // a plain value can be set again exactly
	}
	return "it holds text and this tab lives on; `ios-safari check --shared ADDRESS` types in a copy of the page", nil
}

// finish confirms that the text is as it was, and says what the held requests may have hidden.
func (t *fieldText) finish(ctx context.Context, result *Result) error {
	if t.frame == nil {
		return nil
	}
	if up, typed := result.Timeline.Last(rules.Typed); typed && !t.hadLines && len(up.Popups) == 0 {
		t.seal.MayHide(t.since, result.Field.Selector, t.field.Searches)
	}
	if !t.job.livesOn() {
		return nil
	}
	left, err := deadline.CleanUp(ctx, t.Phone.Spec.Answer, func(ctx context.Context) (left []string, err error) {
		err = t.frame.Call(ctx, js.PutTextBack, t.checker.frameTime(), &left)
		return left, err
	})
	switch {
	case err != nil:
		return fmt.Errorf("%w the text of %s, or could not confirm it: %w", contain.ErrNotPutBack, t.field.Selector, err)
	case len(left) > 0:
		return fmt.Errorf("%w the text of %s, which the page has changed in answer to a key", contain.ErrNotPutBack, left[0])
	}
	result.TextLeft = false
	return nil
}
