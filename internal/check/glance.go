package check

import (
	"context"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// OwnFocus judges a field that the page has focused by itself, as the page leaves it: a tap would have Safari reveal it.
// The shot is for the Options of that field's check, and is nil if there is nothing to say.
func (c Checker) OwnFocus(ctx context.Context, judge, picture bool) (*Shot, error) {
	if !judge && !picture {
		return nil, nil
	}
	focus, err := c.Tab.Keyboard.Focused(ctx)
	if err != nil || focus == nil || !focus.TextField || focus.NoKeyboard != "" || focus.KeyboardUp && !judge {
		return nil, err
	}
	if focus.KeyboardUp {
		shot, err := c.glance(ctx, focus, OwnFocus, picture, "field-hidden", "pushed-off-top", "action-covered")
		explained(shot.findings, "That is how the page leaves it when it gives the field the focus itself.",
			"Call focus() without preventScroll, once the field is where it will stay.")
		return &shot, err
	}
	if !picture {
		return nil, nil
	}
	// The field's check will say whether the keyboard should have come.
	shot := &Shot{moment: OwnFocus, field: focus.Selector}
	viewport, err := c.Tab.Viewport(ctx)
	if err != nil {
		return nil, err
	}
	return shot, c.shoot(ctx, shot, viewport)
}

// glance applies some rules to the focused field as it stands, and touches nothing.
func (c Checker) glance(ctx context.Context, focus *page.Focus, moment Moment, picture bool, rules ...string) (Shot, error) {
	shot := Shot{moment: moment, field: focus.Selector}
	f := &fieldCheck{Checker: c, Options: Options{Target: page.Target{Element: focus.Element}}}
	start, err := f.beginInFrames(ctx, true)
	if err != nil || start.Skip != "" {
		return shot, err
	}
	shot.findings, err = f.lookFor(ctx, func(scene keyboard.Scene) []keyboard.Finding {
		before := keyboard.Scene{Viewport: scene.Viewport, Field: scene.Field}
		found := keyboard.Check(keyboard.Observation{Document: start.Document, Field: f.seen.Field, Before: before, Up: scene})
		return slices.DeleteFunc(found, func(found keyboard.Finding) bool { return !slices.Contains(rules, found.Rule) })
	})
	if err == nil && picture && len(shot.findings) > 0 {
		err = c.shoot(ctx, &shot, f.now.Viewport)
	}
	if err != nil {
		f.giveUp(ctx)
		return shot, err
	}
	ended, err := f.endInFrames(ctx, nil)
	shot.field, shot.names = f.seen.Field.Selector, ended.Names
	return shot, err
}

// about makes the shot's findings speak of its field by another selector.
func (s Shot) about(field string) Shot {
	s.findings = slices.Clone(s.findings)
	for i := range s.findings {
		if s.findings[i].Element == s.field {
			s.findings[i].Element = field
		}
	}
	return s
}
