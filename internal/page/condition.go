package page

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Condition is a state of the page to wait for. Every part that is set must hold.
type Condition struct {
	Selector string // matches an element that no style hides
	Text     string // shows in some frame, or in the selector's matches; case and spacing do not count
	URL      string // is part of the address; * stands for anything
	Gone     bool   // Selector and Text must not hold instead
}

// Unmet looks once, and says what keeps the condition from holding. It is empty if nothing does.
func (rd Reader) Unmet(ctx context.Context, c Condition) (string, error) {
	unmet, err := rd.unmet(ctx, c)
	if errors.Is(err, ErrNavigated) {
		return "the page is navigating", nil
	}
	return unmet, err
}

func (rd Reader) unmet(ctx context.Context, c Condition) (string, error) {
	if c.URL != "" {
		here, err := rd.tab.Whereabouts(ctx)
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(c.URL)), `\*`, ".*")
		if matches, _ := regexp.MatchString("(?i)"+pattern, here.URL); err != nil || !matches {
			return fmt.Sprintf("the address is %s, without %q", here.URL, c.URL), err
		}
	}
	look, subject := rd.missingText, fmt.Sprintf("the text %q", c.Text)
	switch {
	case c.Selector != "":
		look, subject = rd.missingElement, c.Selector
	case c.Text == "":
		return "", nil
	}
	missing, err := look(ctx, c)
	switch {
	case !c.Gone:
		return missing, err
	case missing == "":
		return subject + " is still there", err
	}
	return "", err
}

func (rd Reader) missingElement(ctx context.Context, c Condition) (string, error) {
	var found struct{ Displayed, HasText bool }
	_, err := rd.tab.CallOn(ctx, Target{Selector: c.Selector}, js.InspectMatches, Args{"selector": c.Selector, "text": c.Text}, &found)
	switch {
	case errors.Is(err, ErrNoMatch), errors.Is(err, ErrUnreadableFrame), c.Gone && errors.Is(err, ErrGone):
		return err.Error(), nil
	case !found.Displayed:
		return c.Selector + " is there, but hidden", err
	case !found.HasText:
		return fmt.Sprintf("%s does not show the text %q", c.Selector, c.Text), nil
	}
	return "", nil
}

func (rd Reader) missingText(ctx context.Context, c Condition) (missing string, err error) {
	frames := []*Frame{rd.tab.main}
	if rd.tab.hasIframes() {
		if frames, _, err = rd.tab.Frames(ctx); err != nil {
			return "", err
		}
	}
	for _, frame := range frames {
		var shows bool
		if err := frame.Call(ctx, js.PageShowsText, c.Text, &shows); err != nil || shows {
			return "", err
		}
	}
	return fmt.Sprintf("the page does not show the text %q", c.Text), nil
}
