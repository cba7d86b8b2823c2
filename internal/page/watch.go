package page

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// maxWatchedFrames keeps a page full of adverts from making every action slow.
const maxWatchedFrames = 12

// Watch holds how a page was before an action.
type Watch struct {
	URL    string
	Hidden bool

	tab     *Tab
	look    Look
	frames  []*Frame
	partial bool
}

// followedFrames are those whose changes are told, the top one first. partial is set if there are more.
func (rd Reader) followedFrames(ctx context.Context) (frames []*Frame, partial bool, err error) {
	if !rd.tab.hasIframes() {
		return []*Frame{rd.tab.main}, false, nil
	}
	frames, _, err = rd.tab.Frames(ctx)
	return frames[:min(len(frames), maxWatchedFrames)], len(frames) > maxWatchedFrames, err
}

// Watch notes how every frame of the page is now. Its Changes count as the look.
func (rd Reader) Watch(ctx context.Context, look Look) (w *Watch, err error) {
	w = &Watch{Hidden: rd.tab.Hidden(), tab: rd.tab, look: look}
	w.frames, w.partial, err = rd.followedFrames(ctx)
	if err != nil {
		return nil, err
	}
	return w, w.eachFrame(func(_ int, frame *Frame) error {
		args := Args{"lifeMs": (rd.tab.timing.Load + rd.tab.timing.React).Milliseconds()}
		if frame == rd.tab.main {
			return frame.Call(ctx, js.BeginWatch, args, &w.URL)
		}
		if err := frame.Call(ctx, js.BeginWatch, args, nil); !errors.Is(err, ErrNavigated) {
			return err
		}
		return nil
	})
}

func (w *Watch) eachFrame(do func(int, *Frame) error) error {
	var all errgroup.Group
	for i, frame := range w.frames {
		all.Go(func() error { return do(i, frame) })
	}
	return all.Wait()
}

// Changes waits for the page to finish reacting, and says how it differs from when the watch began. If the top
// frame has another document by then, the error is ErrNavigated. It can be called again.
func (w *Watch) Changes(ctx context.Context) (diff.Diff, error) {
	parts := make([]diff.Diff, len(w.frames))
	err := w.eachFrame(func(i int, frame *Frame) (err error) {
		parts[i], err = frame.changes(ctx, w.look)
		if frame != w.tab.main && errors.Is(err, ErrNavigated) {
			parts[i] = diff.Diff{Settled: true, Changes: []diff.Change{{Kind: diff.Navigation, Role: "iframe"}}}
			// An iframe that has been taken out has no selector, and its parent reports that.
			parts[i].Changes[0].Name, err = frame.owner.Selector(ctx)
			if err != nil {
				parts[i].Changes = nil
			}
			return nil
		}
		return err
	})
	whole := diff.Diff{Settled: true, Partial: w.partial}
	for _, part := range parts {
		whole.Changes = append(whole.Changes, part.Changes...)
		whole.Settled, whole.Partial = whole.Settled && part.Settled, whole.Partial || part.Partial
	}
	return whole, err
}

// frameChanges is one frame's part of a diff.
type frameChanges struct {
	Changes []struct {
		diff.Change
		ID int
	}
	Settled, Partial bool
}

func (seen frameChanges) withRefs(document Element) diff.Diff {
	part := diff.Diff{Settled: seen.Settled, Partial: seen.Partial}
	for _, change := range seen.Changes {
		if change.ID != 0 {
			change.Ref = document.Frame.tab.refs.name(document.Sibling(change.ID))
		}
		part.Changes = append(part.Changes, change.Change)
	}
	return part
}

func (f *Frame) changes(ctx context.Context, look Look) (diff.Diff, error) {
	var seen frameChanges
	timing := f.tab.timing
	document, err := f.CallForElements(ctx, js.WatchedChanges, Args{
		"quietMs": timing.Quiet.Milliseconds(), "slideMs": timing.Slide.Milliseconds(), "ms": timing.Grace().Milliseconds(), "look": look,
	}, &seen)
	if errors.Is(err, ErrGone) {
		err = ErrNavigated
	}
	return seen.withRefs(document), err
}
