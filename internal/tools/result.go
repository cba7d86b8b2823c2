package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
)

// maxResultChars is the size past which clients cut a result, or move it to a file.
const maxResultChars = 25_000

// Result is what a tool that ran gives back.
type Result struct {
	Text     string // compact JSON, unless Plain
	Plain    bool
	Notice   string // what must be said beside it, such as a dialog that was dismissed
	PNG      []byte
	Answer   any  // to an Order
	Problems bool // a check found problems: exit status 1 from a shell
	IsError  bool // an assertion failed: MCP marks the result as an error too
	Untested bool // the error says nothing of the page: exit status 2 from a shell
}

// sized is embedded in the arguments of a tool whose result can be long.
type sized struct {
	MaxChars int `json:"max_chars" min:"1000" doc:"The longest result to return; 25000 unless given."`
}

func (s sized) maxChars() int { return s.MaxChars }

// jsonResult is a value as JSON, with a picture if there is one.
func jsonResult(value any, png []byte) (Result, error) {
	text, err := jsontext.Compact(value)
	return Result{Text: string(text), PNG: png}, err
}

// within cuts a result that is too long, and says so. JSON stays JSON.
func (r Result) within(maxChars int) (Result, error) {
	maxChars = cmp.Or(maxChars, maxResultChars)
	if len(r.Text) <= maxChars {
		return r, nil
	}
	note := fmt.Sprintf("Cut: the whole result has %d characters. Ask for less, or raise max_chars where the tool has it.", len(r.Text))
	for room := maxChars - 2*len(note); ; room = room * 9 / 10 {
		start := strings.ToValidUTF8(r.Text[:room], "")
		cut := []byte(start + "\n" + note)
		if !r.Plain {
			var err error
			if cut, err = jsontext.Compact(map[string]any{"truncated": true, "note": note, "start": start}); err != nil {
				return r, err
			}
		}
		// Quoting makes the start longer, by an amount that depends on what is in it.
		if len(cut) <= maxChars {
			r.Text = string(cut)
			return r, nil
		}
	}
}
