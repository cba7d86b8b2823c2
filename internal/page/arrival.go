package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// ErrStillLoading is in the error for a page that shows, but whose load event did not come in time.
var ErrStillLoading = errors.New("is showing, but has not finished loading")

// ErrNoPage is in the error for an address that answers with a download, or with nothing.
var ErrNoPage = errors.New("not a page")

// errWaitedOut is the end of one of awaitLoads' own waits.
var errWaitedOut = errors.New("the wait ran out")

func orElse(err, instead error) error {
	if errors.Is(err, errWaitedOut) {
		return instead
	}
	return err
}

// awaitLoads waits for a state of the top frame, for no longer than limit unless that is 0.
func (n Navigator) awaitLoads(ctx context.Context, limit time.Duration, reached func(loadState) bool) (loadState, error) {
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	for {
		state := n.tab.loads.state()
		if reached(state) {
			return state, nil
		}
		select {
		case <-state.changed:
		case <-expired:
			return state, errWaitedOut
		case <-n.tab.session.Done():
			return state, n.tab.session.Err()
		case <-ctx.Done():
			return state, context.Cause(ctx)
		}
	}
}

func after(mark LoadMark) func(loadState) bool {
	return func(s loadState) bool { return s.current.number != mark }
}

// Await waits for the end of the navigation that began after the mark, through redirects of either kind.
func (n Navigator) Await(ctx context.Context, mark LoadMark) (Navigation, error) {
	ctx, cancel := deadline.Within(ctx, n.limit)
	defer cancel()
	if _, err := n.awaitLoads(ctx, n.tab.timing.React, after(mark)); err != nil {
		return Navigation{}, orElse(err, ErrNotStarted)
	}
	for {
		state, err := n.awaitLoads(ctx, 0, func(s loadState) bool { return s.current.loaded || s.current.failure != "" })
		attempt := state.current
		switch {
		case err != nil:
			return Navigation{}, n.giveUp(ctx, attempt, err)
		case !attempt.committed && attempt.pageless() != nil:
			return n.stayPut(ctx, mark, state)
		case !attempt.committed:
			// What follows a cancelled load is its successor. What follows a failed one is Safari's error page,
			// which must not be taken for the answer to the next navigation.
			if !n.isFollowed(ctx, attempt) {
				return Navigation{}, attempt.failed()
			}
		default:
			n.allowForUntoldRedirect(ctx, attempt)
			nav, err := n.tab.Whereabouts(ctx)
			if now := n.tab.loads.state().current; now.number == attempt.number && (!now.leaving || !n.isFollowed(ctx, now)) {
				return n.conclude(ctx, mark, state, nav, err)
			}
		}
	}
}

// allowForUntoldRedirect gives a page that has loaded a moment to leave, where Safari would not say that it means to.
func (n Navigator) allowForUntoldRedirect(ctx context.Context, attempt load) {
	isKnown := func(s loadState) bool { return !s.isTerse() || after(attempt.number)(s) }
	// A busy page must not use up the moment. One that runs no scripts never says that it rests.
	_, _ = n.awaitLoads(ctx, n.tab.timing.Brief(), func(s loadState) bool { return isKnown(s) || s.current.rested })
	// Usually the page stays, and this runs out.
	_, _ = n.awaitLoads(ctx, n.tab.timing.Gap(), isKnown)
}

func (n Navigator) isFollowed(ctx context.Context, attempt load) bool {
	_, err := n.awaitLoads(ctx, n.tab.timing.Grace(), after(attempt.number))
	return err == nil
}

func (n Navigator) conclude(ctx context.Context, mark LoadMark, state loadState, nav Navigation, err error) (Navigation, error) {
	attempt := state.current
	switch {
	case attempt.status == 0 && state.lost.number > mark && state.lost.failure != "":
		return Navigation{}, n.readErrorPage(ctx, state.lost)
	case err != nil:
		return nav, fmt.Errorf("%.200s loaded, but then %w", attempt.url, err)
	case attempt.failure != "" && !attempt.canceled:
		return nav, fmt.Errorf("only a part of %.200s arrived: %s", attempt.url, attempt.failure)
	}
	nav.Status, nav.Redirects = attempt.status, state.passedThrough(mark)
	return nav, nil
}

// stayPut ends a navigation whose last answer was no page. That is no failure if a page came first and then asked for it.
func (n Navigator) stayPut(ctx context.Context, mark LoadMark, state loadState) (Navigation, error) {
	if state.shown.number <= mark {
		return Navigation{}, state.current.pageless()
	}
	nav, err := n.tab.Whereabouts(ctx)
	nav.Status, nav.Note = state.shown.status, state.current.pageless().Error()
	return nav, err
}

// pageless says why a server's answer replaced nothing, and is nil for any other failure.
func (l load) pageless() error {
	switch {
	case l.status == http.StatusNoContent || l.status == http.StatusResetContent:
		return fmt.Errorf("%.200s answered %d, which is %w: the tab stays where it was", l.url, l.status, ErrNoPage)
	case l.attachment || l.status/100 == 2 && !strings.Contains(l.mime, "html"):
		return fmt.Errorf("%.200s is a download (status %d, %s), %w: the tab stays where it was, and the tool downloads gives the file",
			l.url, l.status, l.mime, ErrNoPage)
	}
	return nil
}

// FirstRequestAfter is the address that the top frame first asked for after the mark, or "".
func (n Navigator) FirstRequestAfter(mark LoadMark) string {
	for _, v := range n.tab.loads.state().visits {
		if v.number > mark {
			return v.url
		}
	}
	return ""
}

func (s loadState) passedThrough(mark LoadMark) (urls []string) {
	for _, v := range s.visits {
		if url := fmt.Sprintf("%.300s", v.url); v.number > mark && (len(urls) == 0 || urls[len(urls)-1] != url) {
			urls = append(urls, url)
		}
	}
	return urls[:max(0, len(urls)-1)]
}

// giveUp stops a load that no server has answered, so that it cannot replace the page during some later call.
func (n Navigator) giveUp(ctx context.Context, attempt load, cause error) error {
	switch {
	case !errors.Is(cause, context.DeadlineExceeded) && !errors.Is(cause, context.Canceled):
		return cause
	case attempt.committed:
		return fmt.Errorf("%.200s %w (%w)", attempt.url, ErrStillLoading, cause)
	}
	// If this is lost, the next navigation stops it.
	_ = deadline.Undo(ctx, n.tab.timing.Answer, func(ctx context.Context) error {
		_ = n.tab.session.NotifyTarget(ctx, attempt.target, "Runtime.evaluate", inspector.Params{"expression": "window.stop()"})
		_, err := n.awaitLoads(ctx, n.tab.timing.Moment(), func(s loadState) bool { return s.current.failure != "" })
		return err
	})
	return fmt.Errorf("%.200s did not load: the server has not answered (%w). The load was stopped", cmp.Or(attempt.url, "the page"), cause)
}

// readErrorPage takes the cause from the page that Safari shows, if the protocol gave none.
func (n Navigator) readErrorPage(ctx context.Context, attempt load) error {
	var words string
	if attempt.canceled && n.tab.main.Call(ctx, js.FirstWords, nil, &words) == nil {
		attempt.failure = cmp.Or(words, attempt.failure)
	}
	return attempt.failed()
}

func (l load) failed() error { return LoadFailure(l.url, l.failure) }

// LoadFailure is the error for a document that did not arrive.
func LoadFailure(url, why string) error {
	return fmt.Errorf("%.200s failed to load: %s", cmp.Or(url, "the page"), why)
}
