package tools

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/rules"
)

// maxNoticed is how many dialogs, and how many tabs, a notice spells out.
const maxNoticed = 5

// cursors has how far each client has been told of the journal's events.
type cursors struct {
	mu       sync.Mutex
	told     map[string]journal.Mark
	furthest journal.Mark
}

// maxClients bounds the cursors of clients that have gone.
const maxClients = 1000

// join starts a new client at what nobody has been told yet, and one that has missed the session's start at that.
func (c *cursors) join(client string, missed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, known := c.told[client]; known {
		return
	}
	if c.told == nil || len(c.told) == maxClients {
		c.told = map[string]journal.Mark{}
	}
	c.told[client] = c.furthest
	if missed {
		c.told[client] = 0
	}
}

// advance gives the events that the client has not had.
func (c *cursors) advance(client string, log *journal.Journal) (untold []journal.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	untold, c.furthest = log.Events(c.told[client])
	c.told[client] = c.furthest
	return untold
}

// describeNews tells of each dialog, new tab and crash among the events. ph may be nil.
func describeNews(ph *phone.Phone, untold []journal.Event, failure error) (lines []string) {
	if lost := journal.Only[journal.Lost](untold); lost != nil && !errors.Is(failure, lost[len(lost)-1].Cause) {
		lines = append(lines, fmt.Sprintf("Before this call, the page that was open was lost: %v.", lost[len(lost)-1].Cause))
	}
	lines = append(lines, describeUncarried(journal.Only[journal.Uncarried](untold), failure)...)
	if blocked := journal.Only[journal.Blocked](untold); blocked != nil {
		lines = append(lines, blocked[len(blocked)-1].String())
	}
	lines = append(lines, journal.Caveats(untold)...)
	lines = append(lines, describeMishaps(untold)...)
	dialogs, opened := journal.Only[journal.Dialog](untold), journal.Only[journal.Opened](untold)
	for _, dialog := range dialogs[:min(len(dialogs), maxNoticed)] {
		lines = append(lines, describeDialog(dialog))
	}
	for _, tab := range opened[:min(len(opened), maxNoticed)] {
		lines = append(lines, describeOpening(ph, tab))
	}
	if max(len(dialogs), len(opened)) > maxNoticed {
		lines = append(lines, fmt.Sprintf("In all: %d dialogs and %d new tabs. See dialog and inspector_pages.", len(dialogs), len(opened)))
	}
	return lines
}

func describeOpening(ph *phone.Phone, opened journal.Opened) string {
	if ph != nil {
		if index, entry, open := ph.Tabs.Locate(opened.Tab); open {
			return fmt.Sprintf("A new tab has opened: page %d, %.200q. Tools act on the tab on screen.", index, entry.URL)
		}
	}
	return "A new tab opened, and has closed again."
}

// describeUncarried tells of each address once, and not of the one that the call has failed for.
func describeUncarried(missed []journal.Uncarried, failure error) (lines []string) {
	for _, one := range missed {
		line := one.Error() + "."
		if len(lines) < maxNoticed && !slices.Contains(lines, line) && (!one.IsTop || failure == nil) {
			lines = append(lines, line)
		}
	}
	return lines
}

func describeDialog(d journal.Dialog) string {
	shown := fmt.Sprintf("Dialog: %.10s %.200q", d.Type, d.Message)
	switch {
	case d.Type == journal.Native:
		return "Dialog: a tab opened one before the inspector could attach. Its first button, Cancel or Close, was tapped; " +
			"its words are not known."
	case d.Type == "alert":
		return shown + " was closed."
	case d.Text != nil:
		return fmt.Sprintf("%s was answered %.100q.", shown, *d.Text)
	case d.Accepted:
		return shown + " was accepted."
	}
	return shown + " was dismissed. To accept it, call dialog with action accept and then repeat the step."
}

// describeMishaps tells what the rules make of what went wrong at a tap.
func describeMishaps(untold []journal.Event) (lines []string) {
	timeline := rules.Timeline{Steps: []rules.Step{{Moment: rules.InUse, Scene: check.MishapsOf(untold)}}}
	for _, found := range timeline.Findings() {
		if !found.Silenced && len(lines) < maxNoticed {
			lines = append(lines, fmt.Sprintf("%s, on %.200s: %s Fix: %s",
				found.Rule, found.Element, found.Message, found.Fix))
		}
	}
	return lines
}
