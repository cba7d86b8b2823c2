package check

import (
	"context"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/rules"
)

// OwnFocus records a field that the page has focused by itself, as the page leaves it: a tap would have Safari reveal it.
// The shot is for the Options of that field's check, and is nil if no field has the focus.
func (c Checker) OwnFocus(ctx context.Context, judge, picture bool) (*Shot, error) {
	if !judge {
		return nil, nil
	}
	focus, err := c.Tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil || !focus.TextField || focus.NoKeyboard != "" {
		return nil, err
	}
	return c.glance(ctx, focus, rules.OwnFocus, picture)
}

// glance records the focused field as it stands, and touches nothing. It gives nil for a field that cannot be checked.
func (c Checker) glance(ctx context.Context, focus *page.Focus, moment rules.Moment, picture bool) (*Shot, error) {
	r := recorder{watcher: watcher{Checker: c}}
	start, err := r.begin(ctx, page.Target{Element: focus.Element}, true)
	if err != nil || start.Skip != "" {
		return nil, err
	}
	r.timeline.Document = start.Document
	_, err = r.look(ctx, moment)
	shot := &Shot{seen: r.timeline.Steps[0], field: r.timeline.Subject.Selector}
	// Some findings rest on what only the field's own check will learn.
	mayShow := len(r.news()) > 0 || r.timeline.TurnsOnPan() || !focus.KeyboardUp
	if err == nil && picture && mayShow {
		err = c.shoot(ctx, shot)
	}
	if err != nil {
		r.giveUp(ctx, nil)
		return nil, err
	}
	ended, err := r.end(ctx, nil)
	shot.names = ended.Names
	return shot, err
}
