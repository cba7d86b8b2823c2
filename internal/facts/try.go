package facts

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed prelude.html
var prelude string

var viewportTag = regexp.MustCompile(`<meta name="viewport"[^>]*>`)

// Caller calls a tool, and gives its result as text.
type Caller func(ctx context.Context, tool string, args Args) (string, error)

// A Bench tries facts on one phone.
type Bench struct {
	call   Caller
	server http.Server
	port   int

	mu    sync.Mutex
	pages []string
}

// NewBench serves the facts' pages on this machine until it is closed.
func NewBench(ctx context.Context, call Caller) (*Bench, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("serving the pages of the facts: %w", err)
	}
	b := &Bench{call: call, port: listener.Addr().(*net.TCPAddr).Port}
	b.server.Handler = http.HandlerFunc(b.serve)
	go func() { _ = b.server.Serve(listener) }() // until it is closed
	return b, nil
}

// Close stops the server.
func (b *Bench) Close() error { return b.server.Close() }

// serve answers any path but a fact's with an empty page, for its frames and links.
func (b *Bench) serve(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	page := prelude
	if number, err := strconv.Atoi(r.URL.Path[1:]); err == nil && number >= 0 && number < len(b.pages) {
		page = b.pages[number]
	}
	_, _ = w.Write([]byte(page))
}

// add gives the address of a page. In its markup OTHER_SITE stands for this server under another name. One that speaks
// of a viewport tag, if only in the comment <!-- no viewport tag -->, does not get the prelude's.
func (b *Bench) add(markup string) string {
	start := prelude
	if viewportTag.MatchString(markup) || strings.Contains(markup, "no viewport tag") {
		start = viewportTag.ReplaceAllString(prelude, "")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pages = append(b.pages, start+strings.ReplaceAll(markup, "OTHER_SITE", fmt.Sprintf("http://127.0.0.1:%d", b.port)))
	return fmt.Sprintf("http://localhost:%d/%d", b.port, len(b.pages)-1)
}

// Try gives the phone's answer, to be set beside the fact's Want.
func (b *Bench) Try(ctx context.Context, fact Fact) (answer string, err error) {
	if slices.ContainsFunc(fact.Do, func(step Step) bool { return step.args["orientation"] != nil }) {
		defer func() {
			_, turning := b.call(ctx, "emulate", Turn("portrait").args)
			err = errors.Join(err, turning)
		}()
	}
	load := Step{tool: "navigate", args: Args{"url": b.add(fact.Page)}}
	for _, step := range slices.Concat([]Step{load}, fact.Do, []Step{Script(fact.Read)}) {
		if answer, err = b.call(ctx, step.tool, step.args); err != nil {
			return "", fmt.Errorf("%s: %w", step.tool, err)
		}
	}
	return answer, nil
}
