package page

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/inspector"
)

// ErrBorrowed is Lend's error while another frontend has the tab.
var ErrBorrowed = errors.New("another client is attached to this tab, and Safari serves one for each")

// A Borrower is another frontend, such as Playwright. Safari serves one attachment for each tab, so it shares ours.
type Borrower interface {
	// Script runs in each new document after the page scripts. The protocol has one slot for both.
	Script() string
	// Overrides follow our own commands of the same kind, so that ours do not undo them.
	Overrides() []inspector.Command
	// AwaitReady returns once the borrower has set up a new process, which is held until then.
	AwaitReady(ctx context.Context, target string)
}

// Sharing is a tab as its Borrower uses it.
type Sharing struct{ tab *Tab }

// Lend shares the tab until TakeBack.
func (s Sharing) Lend(to Borrower) error {
	if !s.tab.borrower.CompareAndSwap(nil, &to) {
		return ErrBorrowed
	}
	return nil
}

// TakeBack leaves the tab with our own script and settings alone.
func (s Sharing) TakeBack(ctx context.Context, undo []inspector.Command) error {
	defer s.tab.borrower.Store(nil)
	var none Borrower = nobody{}
	s.tab.borrower.Store(&none)
	for _, command := range slices.Concat(undo, s.tab.settings.surroundings().commands()) {
		if err := s.tab.session.Notify(ctx, command.Method, command.Params); err != nil {
			return err
		}
	}
	return s.tab.ApplySettings(ctx)
}

// nobody is the borrower of a tab that has none.
type nobody struct{}

func (nobody) Script() string                     { return "" }
func (nobody) Overrides() []inspector.Command     { return nil }
func (nobody) AwaitReady(context.Context, string) {}

func (s Sharing) lentTo() Borrower {
	if borrower := s.tab.borrower.Load(); borrower != nil {
		return *borrower
	}
	return nobody{}
}

// Bootstrap is the command that has new documents start with the page scripts, and then with the borrower's.
func (s Sharing) Bootstrap() inspector.Command {
	source := s.tab.settings.bootstrap(true)
	if theirs := s.lentTo().Script(); theirs != "" {
		source += ";\n" + theirs
	}
	return inspector.Command{Method: "Page.setBootstrapScript", Params: inspector.Params{"source": source}}
}

// Target is [inspector.Session.Target].
func (s Sharing) Target() (id string, settled bool) { return s.tab.session.Target() }

// Forward is [inspector.Session.Forward].
func (s Sharing) Forward(ctx context.Context, target string, command inspector.Command, answer inspector.Answered) error {
	return s.tab.session.Forward(ctx, target, command, answer)
}

// WithContexts calls use with the execution context of each frame of a process, while no event is given to listeners.
// WebKit announces a context once, so a frontend that comes later must be told by us. See WebKit's PageRuntimeAgent.cpp.
func (s Sharing) WithContexts(target string, use func(byFrame map[string]int)) {
	s.tab.mu.Lock()
	defer s.tab.mu.Unlock()
	byFrame := map[string]int{}
	for key, window := range s.tab.contexts {
		if key.target == target {
			byFrame[key.frame] = window.context
		}
	}
	use(byFrame)
}

// ID is how WebKit knows the request: by its process, and its id there.
func (h Held) ID() (target, id string) { return h.key.target, h.key.id }
