package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// The bounds of exploring one page, besides its time.
const (
	mostDepth = 4  // a drawer, a screen from it, a tab of that, and a dialog
	mostAlike = 3  // as each row of a table has the same buttons
	leastRows = 12 // of one shape on a screen make a list of data, and no menu
	mostDull  = 4  // rows of such a list in turn may show nothing new
)

// control is something to tap that may reveal fields.
type control struct {
	Selector, Name, Label string
	Likeness              string // the same for controls that look and read alike
	Shape                 string // the same for the rows of one list, whatever they read
	Unlisted              int    // above 0, how many more of its shape the page has left out
	Button                bool
	Words, Looks          string // from its attributes and class names, and those of its icons
	Promise               int    // how likely it is to lead to a field: see promiseOf in explore.js
	Covered               bool

	key   string // tells it from its like on any screen
	isRow bool   // of a long list
}

// danger says why a control must not be tapped, or nothing. The seal holds what writes, but a GET can sign out or delete.
func (c control) danger() string { return words.Destroys(c.texts()...) }

func (c control) texts() []string {
	if strings.ContainsFunc(c.Label, unicode.IsLetter) {
		return []string{c.Label, c.Words}
	}
	return []string{c.Label, c.Words, words.Among(c.Looks)} // only its icon can tell
}

// promise is that of the control's markup, or more if its words are those that lead to forms.
func (c control) promise() int {
	const ofWords = 3
	texts := c.texts()
	if c.Promise > 0 && (words.Opens.In(texts...) || words.Search.In(texts...) || words.Confirm.Leads(c.Label)) {
		return max(c.Promise, ofWords)
	}
	return c.Promise
}

// A lead is a control that has not been tapped yet, and the screen that has it.
type lead struct {
	control
	screen screen
}

// A screen was reached by some taps, of which only a few may have been needed.
type screen struct{ short, taken way }

// explorer taps what may open dialogs, sheets, menus and tabs, and has its round check the fields found there.
//
// Loading the page again is what takes the time. So it taps each control from wherever the page happens to be, if the
// control can be reached from there, and starts afresh only when it cannot or when it has found fields.
type explorer struct {
	*round
	leads   []lead
	known   map[string]bool // the keys of the controls that have been leads, and the shapes of lists that were cut
	shapes  map[string]bool // of the controls that have been listed
	dull    map[string]int  // by shape, how many rows in turn have shown no new field and no new kind of control
	showing []control       // on the screen as it was last listed
}

func explore(ctx context.Context, fields *round) error {
	if fields.job.livesOn() {
		return errors.New("exploring taps what it finds and then loads the page again, so it needs an address")
	}
	limit := seconds(cmp.Or(fields.job.ExploreFor, DefaultExploreFor))
	fields.until = time.Now().Add(limit)
	fields.result.Explored = true
	e := explorer{round: fields, known: map[string]bool{}, shapes: map[string]bool{}, dull: map[string]int{}}
	err := e.goTo(ctx, nil)
	if err == nil {
		err = e.survey(ctx, screen{})
	}
	for taps := 1; err == nil && len(e.leads) > 0 && !e.outOfTime(); taps++ {
		next := e.takeBestLead()
		e.Progress(fmt.Sprintf("%s: tap %d of %d, %s; fields checked: %d",
			e.job.Name, taps, taps+len(e.leads), next.Name, len(e.result.Fields)))
		err = e.tryLead(ctx, next)
	}
	e.noteUntried(ctx, limit)
	return err
}

func (e *explorer) noteUntried(ctx context.Context, limit time.Duration) {
	if len(e.leads) == 0 {
		return
	}
	why := fmt.Sprintf("exploring used up its %s with %d controls still to tap: give it more with --explore-for", limit, len(e.leads))
	if !e.outOfTime() || ctx.Err() != nil {
		why = fmt.Sprintf("exploring was cut short with %d controls still to tap", len(e.leads))
	}
	e.result.Unchecked = append(e.result.Unchecked, Omission{"body", why})
	for _, left := range e.leads {
		e.passOver(left.Selector, left.Name+": it was not reached")
	}
}

// listControls notes those of the screen.
func (e *explorer) listControls(ctx context.Context) error {
	e.showing = nil
	err := e.checker.Tab.Main().Call(ctx, js.ListControls, nil, &e.showing)
	sortOut(e.showing)
	return err
}

// sortOut gives each control of a screen its key, and marks the rows of long lists. A button is never one, nor is a
// control that promises to open something.
func sortOut(controls []control) {
	alike, shaped := map[string]int{}, map[string]int{}
	for _, c := range controls {
		shaped[c.Shape]++
	}
	for i := range controls {
		c := &controls[i]
		alike[c.Likeness]++
		c.key = fmt.Sprint(min(alike[c.Likeness], mostAlike+1), " ", c.Likeness)
		c.isRow = shaped[c.Shape] >= leastRows && !c.Button && c.Promise <= 1
	}
}

// survey makes leads of the controls that no earlier screen had.
func (e *explorer) survey(ctx context.Context, here screen) error {
	err := e.listControls(ctx)
	for _, c := range e.showing {
		e.shapes[c.Shape] = true
		if c.Unlisted > 0 && !e.known[c.Shape] {
			e.known[c.Shape] = true
			e.passOver(c.Selector, fmt.Sprintf("%s: its list is too long, so the last %d were left out", c.Name, c.Unlisted))
		}
		if e.known[c.key] || c.Covered {
			continue
		}
		e.known[c.key] = true
		switch danger := c.danger(); {
		case danger != "":
			e.passOver(c.Selector, c.Name+": "+danger)
		case strings.HasPrefix(c.key, fmt.Sprint(mostAlike+1, " ")):
			e.passOver(c.Selector, fmt.Sprintf("%s: %d like it were tapped", c.Name, mostAlike))
		case len(here.short) == mostDepth:
			e.passOver(c.Selector, fmt.Sprintf("%s: it is more than %d taps deep", c.Name, mostDepth))
		default:
			c.Promise = c.promise()
			e.leads = append(e.leads, lead{c, here})
		}
	}
	return err
}

// inReach finds a lead's control on the screen as it was last listed.
func (e *explorer) inReach(l lead) (control, bool) {
	at := slices.IndexFunc(e.showing, func(c control) bool { return c.key == l.key && !c.Covered })
	if at < 0 {
		return control{}, false
	}
	return e.showing[at], true
}

// takeBestLead prefers what promises most, then what needs no new load, and then what was found first.
func (e *explorer) takeBestLead() lead {
	worth := func(l lead) int {
		if _, near := e.inReach(l); near {
			return 2*l.Promise + 1
		}
		return 2 * l.Promise
	}
	best := 0
	for i, l := range e.leads {
		if worth(l) > worth(e.leads[best]) {
			best = i
		}
	}
	taken := e.leads[best]
	e.leads = slices.Delete(e.leads, best, best+1)
	return taken
}

// tryLead fails only for what ends the exploring. What goes wrong with one control is the reason to pass it over.
func (e *explorer) tryLead(ctx context.Context, l lead) error {
	before := len(e.taken) + len(e.shapes)
	err := e.follow(ctx, l)
	if errors.Is(err, errTranslated) {
		e.takeForRows(l)
	}
	e.noteRow(l, len(e.taken)+len(e.shapes) > before)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, contain.ErrNotPutBack):
		return err
	case err != nil:
		e.stale, e.showing = true, nil
		e.passOver(l.Selector, l.Name+": "+err.Error())
	}
	return nil
}

// takeForRows treats the controls beside a lead as a list, however they look.
func (e *explorer) takeForRows(like lead) {
	for i, l := range e.leads {
		if l.Shape == like.Shape && slices.Equal(l.screen.short, like.screen.short) {
			e.leads[i].isRow = true
		}
	}
}

// noteRow gives up on the lists whose rows show nothing new, such as a wiki's index. They could take all the time.
func (e *explorer) noteRow(tapped lead, showedNew bool) {
	switch {
	case tapped.isRow && showedNew:
		e.dull[tapped.Shape] = 0
	case tapped.isRow:
		e.dull[tapped.Shape]++
	}
	e.leads = slices.DeleteFunc(e.leads, func(l lead) bool {
		isDull := l.isRow && e.dull[l.Shape] >= mostDull
		if isDull {
			e.passOver(l.Selector, fmt.Sprintf("%s: %d rows of its list showed nothing new", l.Name, mostDull))
		}
		return isDull
	})
}

// follow taps a lead's control, and checks and surveys what that reveals.
func (e *explorer) follow(ctx context.Context, l lead) error {
	if err := e.tap(ctx, l); err != nil {
		return err
	}
	e.result.noteTap(Control{l.Selector, l.Name})
	here := screen{short: l.screen.short.then(move{tap: l.Selector}), taken: e.at}
	if err := e.listFields(ctx); err != nil {
		return err
	}
	if len(e.unseen()) == 0 {
		return e.survey(ctx, here)
	}
	// A field is judged on a screen that has had no other taps, if that has it too.
	if err := e.reach(ctx, here, func() (bool, error) { return len(e.unseen()) > 0, nil }); err != nil {
		return err
	}
	here = screen{short: e.at, taken: e.at}
	if err := e.survey(ctx, here); err != nil {
		return err
	}
	err := e.checkScreen(ctx, here.short, e.unseen())
	if e.stale {
		e.showing = nil
	}
	return err
}

// tap touches a lead's control where the page is now or, failing that, on its own screen.
func (e *explorer) tap(ctx context.Context, l lead) error {
	if near, ok := e.inReach(l); ok && !e.stale {
		from := e.at
		err := e.take(ctx, move{tap: near.Selector})
		if err == nil || errors.Is(err, errTranslated) || slices.Equal(from, l.screen.short) {
			return err
		}
	}
	hasControl := func() (bool, error) {
		err := e.listControls(ctx)
		_, ok := e.inReach(l)
		return ok, err
	}
	if err := e.reach(ctx, l.screen, hasControl); err != nil {
		return err
	}
	near, _ := e.inReach(l)
	return e.take(ctx, move{tap: near.Selector})
}

// reach goes to a screen by its short way if that shows what is wanted, and otherwise by the way that was taken.
func (e *explorer) reach(ctx context.Context, s screen, shows func() (bool, error)) (err error) {
	for _, w := range slices.CompactFunc([]way{s.short, s.taken}, slices.Equal) {
		found := false
		if err = e.goTo(ctx, w); err == nil {
			found, err = shows()
		}
		if found || errors.Is(err, contain.ErrNotPutBack) {
			return err
		}
		e.stale = true
	}
	return cmp.Or(err, errors.New("it was not there when the page was loaded again"))
}
