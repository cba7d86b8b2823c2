package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// The bounds of exploring one page.
const (
	mostTaps  = 60
	mostDepth = 3 // a tab, a menu in it, and a dialog from that
	mostAlike = 3 // as each row of a table has the same buttons
)

// control is something to tap that may reveal fields.
type control struct {
	Selector, Name, Label string
	Target                string // what its markup says that it opens
	Words, Looks          string // from its attributes and class names, and those of its icons
	Opens                 bool   // its markup says that it opens something
	Effect                string // what else its markup says that it does
}

var (
	// To toggle a menu changes nothing, unlike to toggle a setting.
	togglesView = regexp.MustCompile(`(?i)toggle`)
	viewWords   = regexp.MustCompile(`(?i)nav|menu|search|side|drawer|panel|filter|drop|modal|dialog|collapse`)
	finishes    = regexp.MustCompile(`(?i)^\PL*(save|submit|post|pay|buy|order|check ?out|apply|update|yes|ok|okay|done|finish|like|follow|star|watch|subscribe|join)\b`)
	closes      = regexp.MustCompile(`(?i)^\PL*(close|dismiss)\PL*$|^[x×✕✖╳❌🗑\x{fe0f}\s]+$`)
	alarming    = regexp.MustCompile(`(?i)danger|destructive|(^| )(negative|red)( |$)`)
)

// risk says why the control must not be tapped, or nothing.
func (c control) risk() string {
	texts := []string{c.Label, c.Words}
	if !strings.ContainsFunc(c.Label, unicode.IsLetter) {
		texts = append(texts, c.Looks) // only its icon can tell
	}
	if all := strings.Join(texts, " "); c.Opens || viewWords.MatchString(all) {
		texts = []string{togglesView.ReplaceAllString(all, "")}
	}
	switch reason := cmp.Or(words.Changes(texts...), c.Effect); {
	case reason != "":
		return reason
	case closes.MatchString(c.Label):
		return "it may close or delete something"
	case alarming.MatchString(c.Looks):
		return "it is styled as dangerous"
	case finishes.MatchString(c.Label) && !c.Opens:
		return "it may save or send something"
	}
	return ""
}

// explorer taps what may open dialogs, sheets, menus and tabs, with the page sealed, and checks the fields found there.
type explorer struct {
	*pageCheck
	seen  map[string]bool // controls, by selector and name
	alike map[string]int
	taps  int
}

func (p *pageCheck) explore(ctx context.Context) error {
	if p.job.URL == "" {
		return errors.New("exploring loads the page again after each tap, so it needs an address")
	}
	if err := p.goTo(ctx, nil); err != nil {
		return err
	}
	e := explorer{pageCheck: p, seen: map[string]bool{}, alike: map[string]int{}}
	controls, err := e.newControls(ctx)
	if err != nil {
		return err
	}
	return e.tapEach(ctx, nil, controls)
}

// newControls lists those of the screen that no earlier screen had, with the ones that say they open something first.
func (e *explorer) newControls(ctx context.Context) (fresh []control, err error) {
	var all []control
	err = e.checker.Tab.Main().Call(ctx, js.ListControls, nil, &all)
	for _, opens := range []bool{true, false} {
		for _, c := range all {
			if key := c.Selector + " " + c.Label; c.Opens == opens && !e.seen[key] {
				e.seen[key], fresh = true, append(fresh, c)
			}
		}
	}
	return fresh, err
}

func (e *explorer) tapEach(ctx context.Context, from way, controls []control) error {
	for _, c := range controls {
		e.alike[c.Name+c.Target]++
		reason := c.risk()
		switch {
		case reason != "":
		case e.alike[c.Name+c.Target] > mostAlike:
			reason = fmt.Sprintf("%d like it were tapped", mostAlike)
		case len(from) == mostDepth:
			reason = fmt.Sprintf("it is more than %d taps deep", mostDepth)
		case e.taps == mostTaps:
			reason = fmt.Sprintf("%d controls of the page were tapped, which is the limit", mostTaps)
		default:
			e.taps++
			e.Progress(fmt.Sprintf("%s: tapping %s", e.job.Name, c.Name))
			if err := e.tap(ctx, append(slices.Clip(from), move{tap: c.Selector})); err != nil {
				reason, e.stale = err.Error(), true
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if reason != "" {
			e.result.PassedOver = append(e.result.PassedOver, Omission{c.Selector, c.Name + ": " + reason})
		}
	}
	return nil
}

// tap follows a way, and checks and explores what its last tap reveals.
func (e *explorer) tap(ctx context.Context, w way) error {
	parent := w[:len(w)-1]
	if err := e.goTo(ctx, parent); err != nil {
		return err
	}
	before, err := e.checker.readDrawing(ctx)
	if err != nil {
		return err
	}
	heldBefore, _ := e.guard.stopped()
	if err = e.goTo(ctx, w); err != nil && ctx.Err() == nil {
		// What an earlier tap has left may be in the way.
		e.stale, heldBefore = true, nil
		err = e.goTo(ctx, w)
	}
	held, refused := e.guard.stopped()
	if refused != "" {
		return fmt.Errorf("it leads to another page, %.200s", refused)
	}
	if err != nil {
		return err
	}
	now, err := e.checker.readDrawing(ctx)
	if err != nil {
		return err
	}
	fields := e.unseen()
	if len(fields) == 0 && len(held) > len(heldBefore) {
		request := held[len(heldBefore)]
		return fmt.Errorf("it tried to %s %.200s, which was held back", request.Method, request.URL)
	}
	if wentElsewhere(before.URL, now) && (now.SignIn || len(fields) == 0) {
		return fmt.Errorf("it leads to another page, %.200s", now.URL)
	}
	controls, err := e.newControls(ctx)
	if err != nil {
		return err
	}
	if len(fields)+len(controls) == 0 && now.Elements == before.Elements && now.Fields == before.Fields && now.URL == before.URL {
		e.at = parent // it changed nothing, so the next tap needs no new load
	}
	if err := e.screen(ctx, w, fields); err != nil {
		return err
	}
	return e.tapEach(ctx, w, controls)
}
