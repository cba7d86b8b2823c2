package check

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

// inBothOrders checks a field, and then again with the pan before the keyboard's height, for the problems that only this
// shows. iOS is reported to send the viewport's scroll and resize events in either order. check calls before once it
// is on the field's screen.
func (r *round) inBothOrders(ctx context.Context, check func(before func() error) (Result, error)) (Result, error) {
	result, err := check(func() error { return nil })
	if err != nil || !r.orderMatters(ctx, result) {
		return result, err
	}
	second, err := check(func() error {
		granted, err := r.checker.Tab.Keyboard.AskOrder(ctx, page.ScrollFirst)
		if err == nil && !granted {
			return errors.ErrUnsupported
		}
		return err
	})
	if errors.Is(err, errors.ErrUnsupported) {
		return result, nil
	}
	// A document that has gone has taken its order along.
	_, _ = r.checker.Tab.Keyboard.AskOrder(ctx, page.ResizeFirst)
	if err != nil {
		return result, err
	}
	for _, found := range second.Findings {
		if found.IsProblem() && !slices.ContainsFunc(result.Findings, found.Same) {
			found.Message += " It comes only when the viewport's scroll event is sent before its resize, as iOS sometimes does."
			result.addFromOtherOrder(found, second)
		}
	}
	result.judge(result.Timeline.Findings(), r.job.Ignore)
	return result, nil
}

// orderMatters is for a page that listens to the viewport, and a field that Safari had to move to.
func (r *round) orderMatters(ctx context.Context, result Result) bool {
	if r.job.Quick || r.job.leavesField() || r.job.livesOn() && result.PageChanged {
		return false
	}
	if _, raised := result.Timeline.Last(rules.KeyboardUp); !raised {
		return false
	}
	var listens bool
	moved := result.ViewportWithKeyboard.Visual.PageTop != result.ViewportBefore.Visual.PageTop
	return moved && r.checker.Tab.Main().Call(ctx, js.ListensToViewport, nil, &listens) == nil && listens
}

func (r *Result) addFromOtherOrder(found rules.Finding, second Result) {
	r.otherOrder = append(r.otherOrder, found)
	r.Names[found.Element] = second.identify(found.Element)
	for _, shown := range second.Pictures {
		if slices.Contains(shown.Rules, found.Rule) {
			r.Pictures = append(r.Pictures, shown)
		}
	}
}
