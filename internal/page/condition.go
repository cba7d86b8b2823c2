package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// Condition is a state of the page to wait for. Every part that is set must hold.
type Condition struct {
	Selector string // matches an element that no style hides
	Text     string // can be read in some frame, or in the selector's matches; case and spacing do not count
	URL      string // is part of the address; * stands for anything
	Gone     bool   // Selector and Text must not hold instead
}

// Unmet looks once, and says what keeps the condition from holding. It is empty if nothing does.
func (rd Reader) Unmet(ctx context.Context, c Condition) (string, error) {
	if c.Text != "" && !strings.ContainsFunc(c.Text, func(r rune) bool { return !unicode.In(r, unicode.White_Space, unicode.Cf) }) {
		return "", errors.New("the text is blank, and so would be found in any page")
	}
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
	look, subject := rd.lookForText, fmt.Sprintf("the text %q", c.Text)
	switch {
	case c.Selector != "":
		look, subject = rd.lookForElement, c.Selector
	case c.Text == "":
		return "", nil
	}
	missing, err := look(ctx, c)
	switch {
	case errors.Is(err, ErrUnreadableFrame):
		return subject + " may be in an iframe that cannot be read" + missing, nil
	case !c.Gone:
		return missing, err
	case missing == "":
		return subject + " is still there", err
	}
	return "", err
}

func (rd Reader) lookForElement(ctx context.Context, c Condition) (missing string, err error) {
	var found struct{ Displayed, HasText bool }
	target := Target{Selector: c.Selector, AmongSeveral: true}
	first, err := rd.tab.CallOn(ctx, target, js.InspectMatches, Args{"selector": c.Selector, "text": c.Text}, &found)
	if err == nil && found.Displayed {
		found.Displayed, err = first.Frame.canBeSeen(ctx)
	}
	switch {
	case errors.Is(err, ErrNoMatch), errors.Is(err, ErrGone) && (c.Gone || !isRef(c.Selector)):
		return err.Error(), nil
	case err != nil:
		return "", err
	case !found.Displayed:
		return c.Selector + " is there, but hidden", nil
	case !found.HasText:
		return fmt.Sprintf("%s does not show the text %q", c.Selector, c.Text), nil
	}
	return "", nil
}

func (rd Reader) lookForText(ctx context.Context, c Condition) (missing string, err error) {
	var shows bool
	if err := rd.tab.main.Call(ctx, js.PageShowsText, c.Text, &shows); err != nil || shows {
		return "", err
	}
	frames, unreadable, err := rd.visibleFrames(ctx)
	if err != nil {
		return "", err
	}
	for _, frame := range frames[1:] {
		if err := frame.Call(ctx, js.PageShowsText, c.Text, &shows); err != nil || shows {
			return "", err
		}
	}
	if len(unreadable) > 0 && c.Gone {
		name, err := unreadable[0].Selector(ctx)
		return ", " + name + ": give a selector to say where to look", cmp.Or(err, ErrUnreadableFrame)
	}
	return fmt.Sprintf("the page does not show the text %q", c.Text), nil
}

// visibleFrames is Frames without those that a user cannot see.
func (rd Reader) visibleFrames(ctx context.Context) (frames []*Frame, unreadable []Element, err error) {
	all, owners, err := rd.tab.Frames(ctx)
	if err != nil {
		return nil, nil, err
	}
	frames = all[:1:1]
	shows := func(owner Element) (seen bool) {
		if err == nil && slices.Contains(frames, owner.Frame) {
			if err = owner.Call(ctx, js.CanBeSeen, nil, &seen); errors.Is(err, ErrGone) {
				err = nil
			}
		}
		return seen
	}
	for _, frame := range all[1:] {
		if shows(frame.owner) {
			frames = append(frames, frame)
		}
	}
	unreadable = slices.DeleteFunc(owners, func(owner Element) bool { return !shows(owner) })
	return frames, unreadable, err
}

// canBeSeen reports whether a user can see every iframe around the frame.
func (f *Frame) canBeSeen(ctx context.Context) (seen bool, err error) {
	for owner, nested := f.Owner(); nested; owner, nested = owner.Frame.Owner() {
		if err := owner.Call(ctx, js.CanBeSeen, nil, &seen); err != nil || !seen {
			return false, err
		}
	}
	return true, nil
}
