package traffic

import (
	"net/http"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
)

// Copy is how a phone's requests and pages have been set up, for another phone to take over.
type Copy struct {
	Emulation         page.Emulation
	InitScript        string // which an Emulation leaves out of its JSON, as a Route does its Body
	Routes            []Route
	Bodies            [][]byte
	Headers, Password ScopedCopy
}

// ScopedCopy is some headers, and the one origin that they go to.
type ScopedCopy struct {
	Values http.Header
	Origin string
	Used   bool
}

func (s ScopedCopy) scoped() scoped { return scoped{values: s.Values, origin: s.Origin, used: s.Used} }

// Copy has the control's routes and headers, and the emulation of the settings that go with it.
func (c *Control) Copy(settings *page.Settings) Copy {
	copied := Copy{Emulation: settings.Emulation(), InitScript: settings.Emulation().InitScript, Routes: c.Routes()}
	for _, route := range copied.Routes {
		copied.Bodies = append(copied.Bodies, route.Body)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	copied.Headers = ScopedCopy{c.headers.values, c.headers.origin, c.headers.used}
	copied.Password = ScopedCopy{c.password.values, c.password.origin, c.password.used}
	return copied
}

// TakeOver sets the control and its settings up as a copy has it.
func (c *Control) TakeOver(copied Copy, settings *page.Settings) error {
	for i, route := range slices.Backward(copied.Routes) {
		route.Body = copied.Bodies[i]
		if err := c.AddRoute(route); err != nil {
			return err
		}
	}
	c.mu.Lock()
	c.headers, c.password = copied.Headers.scoped(), copied.Password.scoped()
	c.mu.Unlock()
	copied.Emulation.InitScript = copied.InitScript
	c.Emulate(copied.Emulation)
	settings.SetEmulation(copied.Emulation)
	settings.SetRules(c.Rules())
	return nil
}
