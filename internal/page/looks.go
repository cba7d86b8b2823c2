package page

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/page/outline"
)

// maxLookers bounds the looks of clients that have gone.
const maxLookers = 1000

// Look is one time that a client is told how a page is, by a snapshot or by an action's diff.
type Look struct {
	Client   string `json:"client"`
	ID       string `json:"id"`
	Previous string `json:"previous"`
}

// Looks has each client's last look at any of a phone's tabs. The zero value is ready to use.
type Looks struct {
	mu   sync.Mutex
	last map[string]string
}

// Next is the look that a client is about to take.
func (l *Looks) Next(client string) Look {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Look{client, rand.Text(), l.last[client]}
}

// Taken records a look of which the client has been told.
func (l *Looks) Taken(look Look) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last == nil || len(l.last) == maxLookers {
		l.last = map[string]string{}
	}
	l.last[look.Client] = look.ID
}

// News is how a page differs from a client's previous look.
type News struct {
	Page outline.Outline // without its lines
	diff.Diff
}

// News is nil if the previous look was not at the document that the tab has now.
func (rd Reader) News(ctx context.Context, look Look) (*News, error) {
	frames, partial, err := rd.followedFrames(ctx)
	if err != nil {
		return nil, err
	}
	var news *News
	args := Args{"look": look}
	for _, frame := range frames {
		var seen *struct {
			frameChanges
			frameHeader
			LookedAt float64
		}
		document, err := frame.CallForElements(ctx, js.ChangesSince, args, &seen)
		switch {
		case news == nil && (err != nil || seen == nil):
			return nil, err
		case news == nil:
			news = &News{seen.outline(), diff.Diff{Settled: true, Partial: partial}}
			args["lookedAt"] = seen.LookedAt
		case errors.Is(err, ErrNavigated):
			news.Settled = false
		case err != nil:
			return nil, err
		}
		if seen != nil {
			news.Changes, news.Partial = append(news.Changes, seen.withRefs(document).Changes...), news.Partial || seen.Partial
		}
	}
	return news, nil
}
