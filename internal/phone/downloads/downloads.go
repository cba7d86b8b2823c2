// Package downloads saves what a phone's pages download, in a folder of the host.
package downloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
)

// maxWanted bounds the downloads of one run that are followed, against a page that clicks links in a loop.
const maxWanted = 500

// Download is one that has ended: with a file, or with an error.
type Download struct {
	URL   string `json:"url"`
	Name  string `json:"name"`
	Path  string `json:"path,omitempty"`
	Bytes int64  `json:"bytes"`
	Error string `json:"error,omitempty"`
}

// Collector gathers the downloads of one run. It takes them from Safari's inbox where the device has one, and
// otherwise has the page fetch them again. Only Want may be called without the phone's lease.
type Collector struct {
	// Listed is how many of those that have ended a user has been shown in a list.
	Listed int

	dir    string
	inbox  device.Inbox // or nil
	timing device.Timing

	mu     sync.Mutex
	wanted []wanted
	wants  int

	arrivals []arrival
	ended    []Download
}

type wanted struct {
	page.Wanted
	at time.Time
}

type arrival struct {
	seen           time.Time
	claimed, taken bool
}

// New saves into dir, which it makes when it has to.
func New(dir string, inbox device.Inbox, timing device.Timing) *Collector {
	return &Collector{dir: dir, inbox: inbox, timing: timing}
}

// Want notes a download that a page has asked for.
func (c *Collector) Want(w page.Wanted) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wants++
	if c.wants <= maxWanted {
		c.wanted = append(c.wanted, wanted{w, time.Now()})
	}
}

// Ended lists the downloads that have been collected, oldest first.
func (c *Collector) Ended() []Download { return slices.Clone(c.ended) }

// Collect saves what has arrived, waits up to patience for the rest, and gives the addresses of those still under way.
func (c *Collector) Collect(ctx context.Context, patience time.Duration) (underWay []string, err error) {
	end := time.Now().Add(patience)
	err = deadline.Poll(ctx, 4*c.timing.Poll, func() (bool, error) {
		underWay, err = c.look(ctx)
		return len(underWay) == 0 || time.Now().After(end), err
	})
	return underWay, err
}

func (c *Collector) look(ctx context.Context) (underWay []string, err error) {
	c.mu.Lock()
	asked := slices.Clone(c.wanted)
	c.mu.Unlock()
	settle := c.fetch
	if c.inbox != nil {
		if underWay, err = c.emptyInbox(); err != nil {
			return nil, err
		}
		settle = c.claim
	}
	var waiting []wanted
	for _, w := range asked {
		if w.Answer != nil {
			address, _, _ := strings.Cut(w.URL, "?")
			c.save(w.URL, cmp.Or(w.Name, address), func(path string) error { return os.WriteFile(path, *w.Answer, 0o600) })
		} else if !settle(ctx, w) {
			waiting, underWay = append(waiting, w), append(underWay, w.URL)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wanted = append(waiting, c.wanted[len(asked):]...)
	return underWay, nil
}

func (c *Collector) emptyInbox() (underWay []string, err error) {
	listed, err := c.inbox.Arrivals()
	for i, a := range listed {
		if i == len(c.arrivals) {
			c.arrivals = append(c.arrivals, arrival{seen: time.Now()})
		}
		switch {
		case c.arrivals[i].taken:
			continue
		case !a.Over:
			underWay = append(underWay, a.URL)
		case a.Failure != "":
			_ = os.Remove(a.File) // it may never have been made
			c.fail(a.URL, a.Name, errors.New(a.Failure))
		default:
			c.save(a.URL, a.Name, func(path string) error { return cmp.Or(os.Chmod(a.File, 0o600), os.Rename(a.File, path)) })
		}
		c.arrivals[i].taken = a.Over
	}
	return underWay, err
}

// claim reports whether a wanted download is accounted for. Word of it and its arrival can come in either order.
func (c *Collector) claim(_ context.Context, w wanted) bool {
	at := slices.IndexFunc(c.arrivals, func(a arrival) bool { return !a.claimed && w.at.Sub(a.seen) < c.timing.Grace() })
	switch {
	case at >= 0:
		c.arrivals[at].claimed = true
	case time.Since(w.at) > c.timing.React:
		c.fail(w.URL, w.Name, errors.New("the page asked for it, but Safari did not start it"))
	default:
		return false
	}
	return true
}

// fetch reports whether a wanted download has ended.
func (c *Collector) fetch(ctx context.Context, w wanted) bool {
	fetched, err := w.Fetch(ctx)
	switch {
	case ctx.Err() != nil, err == nil && fetched == nil:
		return false
	case err != nil:
		c.fail(w.URL, w.Name, err)
	default:
		c.save(w.URL, fetched.Name, func(path string) error { return os.WriteFile(path, fetched.Content, 0o600) })
	}
	return true
}

func (c *Collector) save(url, name string, fill func(path string) error) {
	path, err := reserve(c.dir, name)
	if err != nil {
		c.fail(url, name, err)
		return
	}
	err = fill(path)
	file, statErr := os.Stat(path)
	if err = cmp.Or(err, statErr); err != nil {
		c.fail(url, name, errors.Join(err, os.Remove(path)))
		return
	}
	c.ended = append(c.ended, Download{URL: brief(url), Name: filepath.Base(path), Path: path, Bytes: file.Size()})
}

func (c *Collector) fail(url, name string, cause error) {
	stem, extension := safeName(name)
	c.ended = append(c.ended, Download{URL: brief(url), Name: stem + extension, Error: cause.Error()})
}

// brief leaves out the content that a data address holds.
func brief(url string) string {
	if strings.HasPrefix(url, "data:") {
		url, _, _ = strings.Cut(url, ",")
	}
	return fmt.Sprintf("%.2000s", url)
}
