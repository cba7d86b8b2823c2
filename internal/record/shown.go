package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/keyboard"
)

// The shapes in which the live view and a trace get the journal, with no secret in it. internal/ui has their twins.

// ShownCall is a call as an onlooker sees it.
type ShownCall struct {
	ID      int64           `json:"id"`
	Within  int64           `json:"within,omitempty"`
	Client  string          `json:"client"`
	Tool    string          `json:"tool"`
	Args    string          `json:"args"`
	Outcome journal.Outcome `json:"outcome"`
	Result  string          `json:"result"`
	MS      int64           `json:"ms"`
}

// ShowCall masks a call.
func (w *Witness) ShowCall(c journal.Call) ShownCall {
	return ShownCall{c.ID, c.Within, c.Client, c.Tool, w.Mask(c.Args), c.Outcome, w.Mask(c.Result), c.Took.Milliseconds()}
}

// ShownTouch is a touch in fractions of the screen.
type ShownTouch struct {
	From keyboard.Point `json:"from"`
	To   keyboard.Point `json:"to"`
	MS   int64          `json:"ms"`
}

// ShowTouch is for a screen of a size in points.
func ShowTouch(touch journal.Touch, screen keyboard.Size) ShownTouch {
	part := func(p keyboard.Point) keyboard.Point {
		return keyboard.Point{X: p.X / screen.Width, Y: p.Y / screen.Height}
	}
	if touch.Lifted {
		touch.From, touch.Over = touch.To, 0
	}
	return ShownTouch{part(touch.From), part(touch.To), touch.Over.Milliseconds()}
}

// ShownLine is a message of the console, or a request.
type ShownLine struct {
	ID      journal.Mark `json:"id"`
	Request bool         `json:"request,omitempty"`
	Level   string       `json:"level"`
	Text    string       `json:"text"`
	Detail  string       `json:"detail"` // a message's source, or a request's outcome
	Count   int          `json:"count,omitempty"`
}

// ShowLogs masks the logs, and puts them in one order.
func (w *Witness) ShowLogs(logs journal.Logs) (lines []ShownLine) {
	for _, m := range logs.Messages {
		line := ShownLine{ID: m.Added(), Level: m.Level, Text: m.Text, Detail: m.URL, Count: m.Count}
		if m.URL != "" && m.Line > 0 {
			line.Detail += fmt.Sprint(":", m.Line)
		}
		if m.Source != "network" { // the request says as much
			lines = append(lines, line)
		}
	}
	for _, r := range logs.Requests {
		line := ShownLine{
			ID: r.Added(), Request: true, Level: "log", Text: r.Method + " " + r.URL, Detail: cmp.Or(r.Error, "no answer yet"),
		}
		if r.Status != 0 && !r.Failed {
			line.Detail = fmt.Sprint("HTTP ", r.Status)
		}
		if r.Bad() {
			line.Level = "error"
		}
		lines = append(lines, line)
	}
	w.keeper.Journal.Secrets.Fields(&lines, "Level")
	slices.SortFunc(lines, func(a, b ShownLine) int { return cmp.Compare(a.ID, b.ID) })
	return lines
}
