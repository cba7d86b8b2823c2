package check

import (
	"fmt"
	"testing"
)

// explorerOf has a lead for each of so many controls of one shape.
func explorerOf(count int, each control) *explorer {
	e := &explorer{round: &round{guide: &guide{loader: loader{pageCheck: &pageCheck{result: &Page{}}}}}, dull: map[string]int{}}
	for i := range count {
		each.Likeness = fmt.Sprint("row ", i)
		e.showing = append(e.showing, each)
	}
	sortOut(e.showing)
	for _, c := range e.showing {
		e.leads = append(e.leads, lead{control: c})
	}
	return e
}

func TestOnlyALongListOfRowsThatShowNothingNewIsGivenUp(t *testing.T) {
	never := func(int) bool { return false }
	for name, c := range map[string]struct {
		count    int
		each     control
		showsNew func(tap int) bool
		taps     int
	}{
		"an index":                {100, control{Promise: 1}, never, mostDull},
		"a short menu":            {leastRows - 1, control{Promise: 1}, never, leastRows - 1},
		"many buttons":            {100, control{Promise: 1, Button: true}, never, 100},
		"many routes":             {100, control{Promise: 2}, never, 100},
		"rows with various forms": {100, control{Promise: 1}, func(tap int) bool { return tap%3 == 0 }, 100},
	} {
		e, taps := explorerOf(c.count, c.each), 0
		for ; len(e.leads) > 0; taps++ {
			e.noteRow(e.takeBestLead(), c.showsNew(taps))
		}
		if taps != c.taps || len(e.result.PassedOver) != c.count-taps {
			t.Errorf("%s: %d were tapped and %d listed as passed over, want %d tapped", name, taps, len(e.result.PassedOver), c.taps)
		}
	}
}

func TestTheLeadThatPromisesMostComesFirstAndThenOneInReach(t *testing.T) {
	far, near, drawer := control{key: "far", Promise: 1}, control{key: "near", Promise: 1}, control{key: "drawer", Promise: 4}
	e := explorer{showing: []control{near}, leads: []lead{{control: far}, {control: near}, {control: drawer}}}
	for _, want := range []string{"drawer", "near", "far"} {
		if got := e.takeBestLead().key; got != want {
			t.Errorf("took %s before %s", got, want)
		}
	}
}
