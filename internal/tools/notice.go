package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/page/journal"
)

// maxNoticed is how many dialogs, and how many tabs, a notice spells out.
const maxNoticed = 5

// notice is what must be said beside the result: the tool's own remarks, and each dialog and new tab that no result
// has told of yet.
func (c *call) notice(ctx context.Context, tool Tool) string {
	if ctx.Err() != nil {
		return "" // nobody will read it
	}
	if tool.Effect == Acts && !tool.outOfTurn {
		c.phone.AwaitOpening(ctx)
	}
	untold := c.phone.Journal().Untold()
	lines := c.remarks
	for _, dialog := range untold.Dialogs[:min(len(untold.Dialogs), maxNoticed)] {
		lines = append(lines, describeDialog(dialog))
	}
	for _, opened := range untold.Opened[:min(len(untold.Opened), maxNoticed)] {
		if tab, open := c.phone.Locate(opened); open {
			lines = append(lines, fmt.Sprintf("A new tab has opened: page %d, %.200q. Tools act on the tab on screen.", tab.Index, tab.URL))
		} else {
			lines = append(lines, "A new tab opened, and has closed again.")
		}
	}
	if max(len(untold.Dialogs), len(untold.Opened)) > maxNoticed {
		lines = append(lines, fmt.Sprintf("In all: %d dialogs and %d new tabs. See dialog and inspector_pages.", len(untold.Dialogs), len(untold.Opened)))
	}
	return strings.Join(lines, "\n")
}

func describeDialog(d journal.Dialog) string {
	shown := fmt.Sprintf("Dialog: %.10s %.200q", d.Type, d.Message)
	switch {
	case d.Type == journal.Native:
		return "Dialog: a tab opened one before the inspector could attach. Its first button, Cancel or Close, was tapped; its words are not known."
	case d.Type == "alert":
		return shown + " was closed."
	case d.Text != nil:
		return fmt.Sprintf("%s was answered %.100q.", shown, *d.Text)
	case d.Accepted:
		return shown + " was accepted."
	}
	return shown + " was dismissed. To accept it, call dialog with action accept and then repeat the step."
}
