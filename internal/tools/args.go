package tools

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

// The groups of arguments that many tools embed. Their meaning is in the server's instructions, and not in each
// schema, which keeps tools/list small.

// seconds is a time in an argument.
type seconds float64

func (s seconds) duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// text is a string for which a caller may also give JSON itself, such as an object for a body.
type text string

func (t *text) UnmarshalJSON(raw []byte) error {
	if raw[0] != '"' {
		*t = text(raw)
		return nil
	}
	return json.Unmarshal(raw, (*string)(t))
}

// headerList is headers by name. A caller may also give them as lines of "Name: value".
type headerList map[string]text

func (h *headerList) UnmarshalJSON(raw []byte) error {
	var joined string
	var lines []string
	switch {
	case string(raw) == "null":
		return nil
	case json.Unmarshal(raw, &joined) == nil:
		lines = slices.Collect(strings.Lines(strings.TrimSpace(joined)))
	case json.Unmarshal(raw, &lines) != nil:
		return json.Unmarshal(raw, (*map[string]text)(h))
	}
	*h = headerList{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		if !found {
			return errors.New(`the argument headers takes names and values, as in {"X-Token": "abc"}`)
		}
		(*h)[name] = text(value)
	}
	return nil
}

func (h headerList) lines() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(h)) {
		lines = append(lines, name+":"+string(h[name]))
	}
	return lines
}

// timed caps a whole call, from the wait for its turn to its clean-up. The call's slow steps may take that long too.
type timed struct {
	Timeout seconds `json:"timeout" min:"0" max:"86400" doc:"The longest that the whole call may take, in seconds. The default depends on the device."`
}

func (t timed) limit(device.Timing) time.Duration { return t.Timeout.duration() }

// waiting is timed for a call that waits for the page, and must be able to say what it saw.
type waiting struct {
	Timeout seconds `json:"timeout" min:"0" max:"86400" doc:"The longest that the whole call may take, in seconds, but never less than one look at the page. The default depends on the device."`
}

func (w waiting) limit(timing device.Timing) time.Duration {
	if w.Timeout == 0 {
		return 0
	}
	return max(w.Timeout.duration(), timing.Grace())
}

type onTab struct {
	Page *int `json:"page" min:"0" doc:"The tab's index in inspector_pages. The default is the tab on screen."`
}

type onPage struct {
	onTab
	Wait seconds `json:"wait" min:"0" max:"86400" doc:"Seconds to wait for that tab to be listed."`
}

type onElement struct {
	Selector string `json:"selector" required:"true" doc:"CSS, with ' >>> ' to step into a shadow root or iframe; text=, label=, placeholder=, testid= or role=button[name=Save]; or a ref such as @e3."`
	Index    *int   `json:"index" min:"0" doc:"Which of the selector's matches, from 0."`
}

func (e onElement) target() page.Target {
	if e.Index == nil {
		return page.Target{Selector: e.Selector}
	}
	return page.Target{Selector: e.Selector, Index: *e.Index, AmongSeveral: true}
}

// tab attaches to the tab that the arguments mean, and first has Safari open one if it has none.
func (c *call) tab(ctx context.Context, args onPage) (*page.Tab, error) {
	return c.tabFor(ctx, args, c.visit(""))
}

func (c *call) tabFor(ctx context.Context, args onPage, visit phone.Visit) (*page.Tab, error) {
	if err := c.needPhone(ctx); err != nil {
		return nil, err
	}
	visit.Patience = max(visit.Patience, args.Wait.duration())
	if args.Page == nil {
		return c.phone.Browser.Ready(ctx, visit)
	}
	if *args.Page > 0 {
		if _, err := c.phone.Tabs.List(ctx, *args.Page+1, args.Wait.duration()); err != nil {
			return nil, err
		}
	}
	tab, err := c.phone.Tabs.At(ctx, *args.Page)
	switch {
	case errors.Is(err, phone.ErrNoTab) && *args.Page == 0:
		return c.phone.Browser.Ready(ctx, visit)
	case err == nil && visit.Hands != nil && !tab.Hidden():
		visit.Hands.Finger.CloseNativeDialogs(ctx, tab)
	}
	return tab, err
}

// tabHandler adapts a handler that works on a tab, for arguments that embed onPage.
func tabHandler[A interface{ which() onPage }](
	handler func(context.Context, *call, *page.Tab, A) (any, error),
) func(context.Context, *call, A) (any, error) {
	return func(ctx context.Context, c *call, args A) (any, error) {
		tab, err := c.tab(ctx, args.which())
		if err != nil {
			return nil, err
		}
		return handler(ctx, c, tab, args)
	}
}

func (p onPage) which() onPage { return p }
