package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

const (
	// longestDrawing bounds the wait for a page that never falls quiet, such as one that polls.
	longestDrawing = 5 * time.Second
	// firstMessage is how long a page with a socket or an event stream gets to hear from it, as no request shows that it waits.
	firstMessage = time.Second
	// scrollRounds bounds the scrolling of a page that grows for ever.
	scrollRounds = 3
)

// drawing is one look at all the frames of a page.
type drawing struct {
	URL, Language            string
	Elements, Fields, Frames int
	Working                  bool // it has timers or animations that will soon end
	Spinners                 int  // and whatever else says that it is loading
	SignIn                   bool // it asks for a password or a user name
}

// patience says what to wait for.
type patience struct {
	since journal.Mark
	// restless is for a page that is known never to fall quiet.
	restless bool
	// spinners is how many the page is known to keep for good.
	spinners int
	// expects is how many fields a page had when it was last drawn. With them, its timers are not waited for.
	expects   *int
	wantField bool
	sealed    bool // requests that write are being held
}

// drawn is how a wait ended.
type drawn struct {
	drawing
	status   int      // of a document that came meanwhile
	restless bool     // the time ran out
	hanging  []string // addresses that had long not answered
}

func (c Checker) frameTime() page.Args {
	return page.Args{"frameMs": c.Phone.Spec.Moment().Milliseconds(), "ms": c.Phone.Spec.React.Milliseconds()}
}

// inFrames runs look in every frame that can be read. One that goes away meanwhile is left out.
func (c Checker) inFrames(ctx context.Context, look func(frame *page.Frame, top bool) error) error {
	frames, _, err := c.Tab.Frames(ctx)
	for i, frame := range frames {
		if err := look(frame, i == 0); err != nil && (i == 0 || !errors.Is(err, page.ErrNavigated)) {
			return err
		}
	}
	return err
}

func (c Checker) readDrawing(ctx context.Context) (all drawing, err error) {
	err = c.inFrames(ctx, func(frame *page.Frame, top bool) error {
		var d drawing
		err := frame.Call(ctx, js.ReadDrawing, c.frameTime(), &d)
		if top {
			all.URL, all.Language = d.URL, d.Language
		}
		all.Elements, all.Fields, all.Frames = all.Elements+d.Elements, all.Fields+d.Fields, all.Frames+d.Frames
		all.Working, all.SignIn = all.Working || d.Working, all.SignIn || d.SignIn
		all.Spinners += d.Spinners
		return err
	})
	return all, err
}

// awaitDrawn waits until the page has nothing pending that could draw a field or take it elsewhere.
func (c Checker) awaitDrawn(ctx context.Context, p patience) (drawn, error) {
	spec := c.Phone.Spec
	quiet := max(c.Quiet, spec.Quiet)
	w := &drawingWait{
		Checker: c, patience: p, start: time.Now(), limit: longestDrawing + spec.Grace(),
		document: c.Tab.LoadMark(), firstSeen: map[int]time.Time{},
	}
	// The look ends the wait for a page that never falls quiet, since it knows what that page still lacks.
	settled, err := c.Phone.Settle(ctx, c.Tab, phone.Budget{
		Limit: spec.Load + w.limit, Since: p.since, Counts: w.awaits, Calm: quiet, Look: w.look, Every: quiet,
	})
	for _, request := range settled.Waiting {
		if seen, known := w.firstSeen[request.ID]; known && time.Since(seen) > w.limit/2 {
			w.last.hanging = append(w.last.hanging, fmt.Sprintf("%.200s", request.URL))
		}
	}
	return w.last, err
}

// drawingWait is one call of awaitDrawn.
type drawingWait struct {
	Checker
	patience
	start time.Time
	limit time.Duration

	document  page.LoadMark
	last      drawn
	firstSeen map[int]time.Time // for each request
}

func (w *drawingWait) awaits(r journal.Request) bool {
	return phone.Draws(r) && (!w.sealed || r.Method == http.MethodGet)
}

func (w *drawingWait) look(ctx context.Context) (phone.Progress, error) {
	now, err := w.readDrawing(ctx)
	moved, inTime := w.Tab.LoadMark() != w.document, time.Since(w.start) < w.Phone.Spec.Load
	switch {
	case moved && !inTime:
		return phone.Working, errors.New("the page keeps loading itself again")
	case moved:
		return phone.Working, w.followLoad(ctx)
	case errors.Is(err, page.ErrNavigated) && inTime:
		return phone.Working, nil
	case err != nil:
		return phone.Working, err
	}
	return w.progress(now), nil
}

func (w *drawingWait) followLoad(ctx context.Context) error {
	loaded, err := w.Tab.Navigator.Await(ctx, w.document)
	if err != nil && !errors.Is(err, page.ErrNoPage) {
		return err
	}
	w.document, w.last = w.Tab.LoadMark(), drawn{status: loaded.Status}
	return nil
}

func (w *drawingWait) progress(now drawing) phone.Progress {
	waited, before := time.Since(w.start), w.last.drawing
	w.last.drawing = now
	requests := w.Phone.InFlight(w.Tab, w.since, w.awaits)
	for _, request := range requests {
		w.firstSeen[request.ID] = cmp.Or(w.firstSeen[request.ID], time.Now())
	}
	// No poll looks like one of these, so they are worth the whole time of a load.
	if waited < w.Phone.Spec.Load && slices.ContainsFunc(requests, func(r journal.Request) bool { return isPartOf(now.URL, r) }) {
		return phone.Working
	}
	whole := w.expects != nil && now.Fields >= *w.expects
	w.last.restless = waited > w.limit || w.restless && (whole || w.expects == nil && waited > w.limit/8)
	if w.last.restless {
		return phone.Finished
	}
	// A ticker adds elements for ever, so only at first do they count.
	if waited > longestReaction {
		before.Elements = now.Elements
	}
	if now != before || !whole && w.mayDrawMore(now, waited) {
		return phone.Working
	}
	return phone.Idle
}

func (w *drawingWait) mayDrawMore(now drawing, waited time.Duration) bool {
	return now.Working || w.expects != nil || w.Tab.Navigator.RefreshesBy(w.start.Add(w.limit)) ||
		now.Spinners > w.spinners && waited < w.limit/2 || w.wantField && now.Fields == 0 && waited < longestReaction ||
		waited < firstMessage && slices.ContainsFunc(documentRequests(w.Phone, w.Tab), func(r journal.Request) bool {
			return (r.Type == "WebSocket" || r.Type == "EventSource") && r.Pending && w.wantField
		})
}

// isPartOf reports whether a request is for one of the page's own frames, scripts or style sheets.
func isPartOf(pageURL string, r journal.Request) bool {
	return slices.Contains([]string{"Document", "Script", "StyleSheet"}, r.Type) && sameOrigin(pageURL, r.URL)
}

// stop is a place that has fields only while it is scrolled to.
type stop struct {
	Scroller string
	Top      float64
}

// scrollThrough scrolls to the end of the page and back, so that it draws what it had put off.
func (c Checker) scrollThrough(ctx context.Context, p patience) (stops []stop, err error) {
	for range scrollRounds {
		scrolled := false
		err := c.inFrames(ctx, func(frame *page.Frame, _ bool) error {
			var moved bool
			err := frame.Call(ctx, js.ScrollThrough, c.frameTime(), &moved)
			scrolled = scrolled || moved
			return err
		})
		if err != nil {
			return nil, err
		}
		if !scrolled {
			break
		}
		if _, err := c.awaitDrawn(ctx, p); err != nil {
			return nil, err
		}
	}
	err = c.inFrames(ctx, func(frame *page.Frame, top bool) error {
		if top {
			return frame.Call(ctx, js.ScrollBack, c.frameTime(), &stops)
		}
		return frame.Call(ctx, js.ScrollBack, c.frameTime(), nil)
	})
	return stops, err
}
