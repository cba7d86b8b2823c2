package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// Emulation is what pages are told in place of the truth. The zero value changes nothing.
type Emulation struct {
	ColorScheme   string `json:"color_scheme,omitempty"` // light or dark
	ReducedMotion *bool  `json:"reduced_motion,omitempty"`
	Offline       bool   `json:"offline,omitempty"` // it is for Rules to fail the requests
	Geolocation   *Place `json:"geolocation,omitempty"`
	Locale        string `json:"locale,omitempty"`
	Timezone      string `json:"timezone,omitempty"`
	UserAgent     string `json:"user_agent,omitempty"`
	InitScript    string `json:"-"`
}

// Place is in degrees.
type Place struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// environment is all that a process must be told besides the page scripts' own settings.
type environment struct {
	Emulation
	rules Rules
	// oneWay is for a phone whose requests to localhost must be held, since it cannot make them.
	oneWay bool
}

func (e environment) isPlain() bool { return e.heldTabs() == "" }

// heldTabs is the JavaScript pattern of the addresses that a new tab may load only once it is attached.
func (e environment) heldTabs() string {
	switch {
	case e.Emulation != Emulation{} || e.rules.Pattern != "":
		return "^https?:"
	case e.oneWay:
		return Localhost.String()
	}
	return ""
}

// script imitates what the protocol has no command for.
func (e environment) script() string {
	// Strings, numbers and booleans always encode.
	values, _ := json.Marshal(struct {
		Emulation
		Hosts    string `json:"hosts,omitempty"`
		HeldTabs string `json:"heldTabs"`
	}{e.Emulation, e.rules.SocketHosts, e.heldTabs()})
	return js.Emulate(values)
}

// commands put a process into the environment, from any other.
func (e environment) commands() []inspector.Command {
	motion := ""
	if e.ReducedMotion != nil {
		motion = map[bool]string{true: "Reduce", false: "NoPreference"}[*e.ReducedMotion]
	}
	return []inspector.Command{
		preference("PrefersColorScheme", map[string]string{"light": "Light", "dark": "Dark"}[e.ColorScheme]),
		preference("PrefersReducedMotion", motion),
		{Method: "Page.overrideUserAgent", Params: inspector.Params{"value": e.UserAgent}},
		{Method: "Network.setResourceCachingDisabled", Params: inspector.Params{"disabled": e.rules.Uncached}},
	}
}

func preference(name, value string) inspector.Command {
	if value == "" {
		return inspector.Command{Method: "Page.overrideUserPreference", Params: inspector.Params{"name": name}}
	}
	return inspector.Command{Method: "Page.overrideUserPreference", Params: inspector.Params{"name": name, "value": value}}
}

// Emulator does the parts of an Emulation that take a tab.
type Emulator struct{ tab *Tab }

// CheckSyntax has the phone's own engine read a script, without running it. One that is wrong would otherwise take the
// page scripts with it, since the protocol has a single slot for both.
func (em Emulator) CheckSyntax(ctx context.Context, source string) error {
	for _, form := range []string{source, asInitScript(source)} {
		var parsed struct {
			Result, Message string
			Range           struct{ StartOffset int }
		}
		if err := em.tab.Command(ctx, "Runtime.parse", inspector.Params{"source": form}, &parsed, 0); err != nil {
			return err
		}
		if parsed.Result != "none" {
			line := 1 + strings.Count(form[:max(0, min(parsed.Range.StartOffset, len(form)))], "\n")
			return fmt.Errorf("line %d: %s", line, cmp.Or(parsed.Message, "this is not JavaScript"))
		}
	}
	return nil
}

// asInitScript keeps the script's let and const from clashing with the page's.
func asInitScript(source string) string { return ";{" + source + "\n}" }

// ConfirmPreferences fails if the page's media queries do not answer as the emulation has it.
func (em Emulator) ConfirmPreferences(ctx context.Context, e Emulation) error {
	var seen struct {
		ColorScheme   string
		ReducedMotion bool
	}
	switch err := em.tab.main.Call(ctx, js.Preferences, nil, &seen); {
	case err != nil:
		return err
	case cmp.Or(e.ColorScheme, seen.ColorScheme) != seen.ColorScheme:
		return errors.New("this Safari did not take color_scheme: the page still prefers " + seen.ColorScheme)
	case e.ReducedMotion != nil && *e.ReducedMotion != seen.ReducedMotion:
		return errors.New("this Safari did not take reduced_motion")
	}
	return nil
}

// CloseSocket closes a WebSocket, by WebKit's id for its request.
func (em Emulator) CloseSocket(ctx context.Context, request string) error {
	var resolved struct{ Object struct{ ObjectID string } }
	err := em.tab.Command(ctx, "Network.resolveWebSocket",
		inspector.Params{"requestId": request, "objectGroup": "console"}, &resolved, 0)
	if err != nil {
		return err
	}
	return em.tab.Command(ctx, "Runtime.callFunctionOn",
		inspector.Params{"objectId": resolved.Object.ObjectID, "functionDeclaration": "function () { this.close() }"}, nil, 0)
}
