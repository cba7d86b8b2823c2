package check

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// A guard keeps what the check does to a page from reaching a server. It holds forms and requests that write. Once it is
// sealed it also holds socket messages and moves to another page, and what the page stores is put back afterwards.
//
// A request that is held stays unanswered, so that the page neither shows an error nor tries again.
type guard struct {
	checker Checker
	frames  []*page.Frame
	release func()

	mu       sync.Mutex
	sealed   bool
	searches bool // the field in use asks for suggestions, perhaps by POST
	held     []page.Held
	refused  string // the address that the page last tried to go to
}

var (
	everyRequest = regexp.MustCompile(`^https?:`)
	searchPath   = regexp.MustCompile(`(?i)search|suggest|complete|typeahead|lookup|quer(y|ies)`)
	graphQLRead  = regexp.MustCompile(`^\s*(query|fragment|\{)`)
	graphQLWrite = regexp.MustCompile(`\bmutation\b`)
	staticFile   = regexp.MustCompile(`\.([cm]?[jt]sx?|vue|svelte|s?css|svg|png|jpe?g|gif|webp|woff2?|ttf)$`)
)

// close starts to hold, if it does not yet, and seals if asked.
func (g *guard) close(ctx context.Context, c Checker, seal bool) (err error) {
	if g.release != nil && !seal {
		return nil
	}
	g.update(func() { g.sealed = seal })
	if g.release == nil {
		g.checker = c
		if g.release, err = c.Tab.Requests.Hold(ctx, everyRequest, g.hold); err != nil {
			return err
		}
	}
	if g.frames, _, err = c.Tab.Frames(ctx); err != nil {
		return err
	}
	for i, frame := range g.frames {
		if err := frame.Call(ctx, js.CloseGate, c.args(page.Args{"seal": seal}), nil); err != nil && (i == 0 || !errors.Is(err, page.ErrNavigated)) {
			return err
		}
	}
	return nil
}

// sealForLines is an Options.Edit that seals the page before lines are written in it.
func (g *guard) sealForLines(c Checker, options Options) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		if !options.Thorough && !strings.ContainsAny(options.Value, "\r\n") {
			return true, nil
		}
		focus, err := c.Tab.Keyboard.Focused(ctx)
		if err == nil && focus != nil && focus.Tag != "input" {
			err = g.close(ctx, c, true)
		}
		return true, err
	}
}

// GuardedField is Field under a guard that lasts as long as it does.
func (c Checker) GuardedField(ctx context.Context, options Options) (Result, Shots, error) {
	var g guard
	defer g.open(ctx)
	options.Edit = g.sealForLines(c, options)
	return c.Field(ctx, options)
}

func (g *guard) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

func (g *guard) hold(ctx context.Context, request page.Held) (held bool) {
	tab, leaves := g.checker.Tab, false
	g.update(func() {
		leaves = g.sealed && request.IsDocument && sameDocument(request.URL, tab.Navigator.LoadedURL())
		if held = !leaves && g.writes(request); held {
			g.held = append(g.held, request)
		} else if leaves {
			g.refused = request.URL
		}
	})
	if leaves {
		request.Answer(http.StatusNoContent, nil, nil) // which leaves the page where it is
	} else if held {
		_ = tab.Main().Call(ctx, js.ForgetRequests, nil, nil) // it only saves a wait
	}
	return held || leaves
}

func (g *guard) writes(request page.Held) bool {
	address, err := url.Parse(request.URL)
	if err != nil {
		return true
	}
	if reads(request.Method) {
		// Some servers sign out, or delete, on a GET.
		return g.sealed && !staticFile.MatchString(address.Path) && words.Changes(address.Path, address.RawQuery) != ""
	}
	var graphQL struct{ Query string }
	if json.Unmarshal([]byte(request.Body), &graphQL) == nil && graphQLRead.MatchString(graphQL.Query) {
		return graphQLWrite.MatchString(graphQL.Query)
	}
	return g.sealed || request.Method != http.MethodPost || request.IsDocument || !g.searches && !searchPath.MatchString(address.Path)
}

func reads(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

// stopped gives the requests that are being held, and the address that the page was last kept from going to.
func (g *guard) stopped() (held []page.Held, refused string) {
	g.update(func() { held, refused, g.refused = slices.Clone(g.held), g.refused, "" })
	return held, refused
}

// open lets the page send again. What was held is never sent.
func (g *guard) open(ctx context.Context) {
	if g.release == nil {
		return
	}
	frames, release := g.frames, g.release
	held, _ := g.stopped()
	sealed := g.sealed
	g.update(func() { g.release, g.held, g.sealed = nil, nil, false })
	// A frame that does not answer has gone, or opens by itself in time.
	_ = deadline.Undo(ctx, g.checker.Phone.Spec.Answer, func(ctx context.Context) error {
		for _, request := range held {
			if sealed {
				// A chat that hears of a failure sends its message again.
				request.Answer(http.StatusNoContent, http.Header{"Access-Control-Allow-Origin": {"*"}}, nil)
			} else {
				request.Fail()
			}
		}
		release()
		for _, frame := range frames {
			_ = frame.Call(ctx, js.OpenGate, nil, nil)
		}
		return nil
	})
}
