package phone

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Place is where the owner of a phone had left the tab that is borrowed from them.
type Place struct {
	Tab    uint32 // Safari's number for it, which outlasts a replug
	URL    string
	Scroll keyboard.Point
}

func (p *Place) holds(listed inspector.Page) bool { return p == nil || p.Tab == listed.ID }

// Place reads that of the tab on screen.
func (b Browser) Place(ctx context.Context) (Place, error) {
	tab, err := b.phone.Tabs.Front(ctx)
	if err != nil {
		return Place{}, err
	}
	here, err := tab.Whereabouts(ctx)
	if err != nil {
		return Place{}, err
	}
	viewport, err := tab.Viewport(ctx)
	return Place{tab.Listed().ID, here.URL, viewport.Scroll}, err
}

// KeepTo lets no other tab count as the one on screen until release, even if the owner brings it to the front.
func (t *Tabs) KeepTo(ctx context.Context, place *Place) (release func(), err error) {
	l, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	listed := webPages(l.inspector.Pages())
	at := slices.IndexFunc(listed, place.holds)
	if at < 0 {
		return nil, errors.New("the tab that was in use has been closed")
	}
	if front := l.knownFront(); front == nil || !place.holds(front.Listed()) {
		if _, err := l.access.attachChosen(ctx, listed[at]); err != nil {
			return nil, err
		}
	}
	before := t.borrowed.Swap(place)
	return func() { t.borrowed.Store(before) }, nil
}

// Return takes the tab on screen back to a place.
func (b Browser) Return(ctx context.Context, place *Place) error {
	tab, err := b.phone.Tabs.Front(ctx)
	if err != nil {
		return err
	}
	if here, unknown := tab.Whereabouts(ctx); unknown != nil || here.URL != place.URL {
		if _, err := b.Navigate(ctx, tab, Visit{URL: place.URL}); err != nil {
			return err
		}
	}
	return tab.Main().Call(ctx, js.ScrollPageTo, place.Scroll, nil)
}
