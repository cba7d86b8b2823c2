package check

import (
	"context"
	"maps"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

// watcher reads the page around one field. One in an iframe is watched from two sides: its own frame sees the field, its
// popups and its form, and the top frame, in which the iframe stands for the field, sees the viewport and the bars.
type watcher struct {
	Checker
	field  page.Element
	local  string // the field's selector within its frame
	prefix string // which makes a selector of that frame one of the top frame
	framed bool
}

// The answers of the page scripts.
type (
	beginning struct {
		Selector string
		Skip     string // why the field cannot be checked
		Reopen   string // the opener to tap again, when the field went away with the focus
		Document rules.Document
		Scene    rules.Scene
		Subject  *rules.Subject // of a select
		Opening  *struct {
			Opener string
			Scene  rules.Scene
		}
	}
	sighting struct {
		Scene     rules.Scene
		Subject   *rules.Subject
		TookFocus bool
		WasEmpty  bool
		Added     int // characters
	}
	ending struct {
		Scene    *rules.Scene
		Events   []stampedEvent
		Closer   string
		Names    map[string]Identity
		TextLeft bool
		Changed  bool
	}
	stampedEvent struct {
		Event
		At float64
	}
)

func (w *watcher) begin(ctx context.Context, target page.Target, keepFocus bool) (beginning, error) {
	var inner, outer beginning
	args := w.args(page.Args{"keepFocus": keepFocus})
	field, err := w.Tab.CallOn(ctx, target, js.BeginCheck, args, &inner)
	if err != nil || inner.Skip != "" {
		return inner, err
	}
	w.field, w.local = field, inner.Selector
	var iframe page.Element
	for owner, nested := field.Frame.Owner(); nested; owner, nested = owner.Frame.Owner() {
		iframe, w.framed = owner, true
	}
	if !w.framed {
		return inner, nil
	}
	if !keepFocus {
		// Aiming scrolls every frame on the way, which the field's own may not be allowed to do.
		aim, err := w.Tab.Aimer.Aim(ctx, page.Target{Element: field}, true)
		if err != nil {
			return inner, untouched{err}
		}
		aim.Release()
	}
	if err := iframe.Call(ctx, js.BeginCheck, args, &outer); err != nil {
		return inner, err
	}
	if err := field.Frame.Call(ctx, js.RereadBefore, nil, &inner.Scene); err != nil {
		return inner, err
	}
	placement, err := field.Frame.Placement(ctx)
	w.prefix = placement.Prefix
	outer.Subject = inner.Subject
	outer.Selector, outer.Scene = placement.Prefix+inner.Selector, nest(outer.Scene, inner.Scene, placement)
	return outer, err
}

// observe waits for the page to settle, and reads it.
func (w *watcher) observe(ctx context.Context, args page.Args) (seen sighting, err error) {
	if err := w.Tab.Main().Call(ctx, js.ObserveCheck, args, &seen); err != nil {
		return seen, err
	}
	var placement page.Placement
	if outer := seen.Scene; w.framed {
		seen = sighting{}
		if err := w.field.Frame.Call(ctx, js.ObserveCheck, args, &seen); err != nil {
			return seen, err
		}
		if placement, err = w.field.Frame.Placement(ctx); err != nil {
			return seen, err
		}
		seen.Scene = nest(outer, seen.Scene, placement)
	}
	if seen.Subject != nil {
		w.local = seen.Subject.Selector
		seen.Subject.Selector = placement.Prefix + w.local
	}
	return seen, nil
}

func (w *watcher) end(ctx context.Context, options page.Args) (ending, error) {
	args := w.args(options)
	args["selector"] = w.local
	inner, outer := ending{}, ending{Names: map[string]Identity{}}
	if w.framed {
		own := maps.Clone(args)
		own["mayClose"] = false
		if err := w.field.Frame.Call(ctx, js.EndCheck, own, &inner); err != nil {
			abandon(ctx, w.Tab.Main())
			return inner, err
		}
	}
	err := w.Tab.Main().Call(ctx, js.EndCheck, args, &outer)
	for selector, name := range inner.Names {
		outer.Names[w.prefix+selector] = name
	}
	outer.Events = append(outer.Events, inner.Events...)
	outer.TextLeft, outer.Changed = outer.TextLeft || inner.TextLeft, outer.Changed || inner.Changed
	return outer, err
}

// nest joins what an iframe sees to what the top frame sees, in the top frame's terms. What is fixed in the iframe
// moves with the iframe, so it is pinned only if that is.
func nest(top, inner rules.Scene, at page.Placement) rules.Scene {
	iframe := top.Field
	place := func(b *rules.Box) {
		if b == nil {
			return
		}
		b.ID, b.Selector, b.Rect = -b.ID, at.Prefix+b.Selector, at.Rect(b.Rect)
		b.Lasting, b.Holders = "", iframe.Holders // the top page's style sheets do not reach into a frame
		b.Pinned, b.Ignore = iframe.Pinned, append(b.Ignore, iframe.Ignore...)
		b.Travel = rules.Travel{Up: b.Travel.Up + iframe.Travel.Up, Down: b.Travel.Down + iframe.Travel.Down}
	}
	if top.Focus == rules.FocusHeld {
		top.Focus = inner.Focus
	}
	top.Field = inner.Field
	top.Field.Wrapper = ""
	top.Field.Caret, top.Field.Frame = at.Rect(inner.Field.Caret), at.Rect(inner.Field.Frame)
	place(&top.Field.Box)
	place(top.Field.ClippedBy)
	place(top.Field.CoveredBy)
	// A frame that stands for the screen has bars as a page does.
	if iframe.Pinned && iframe.Rect.Height >= top.Viewport.Layout.Height/2 {
		for _, surface := range inner.Surfaces {
			place(&surface.Box)
			top.Surfaces = append(top.Surfaces, surface)
		}
	}
	if len(inner.Actions) > 0 {
		top.Actions = nil // the iframe has a form of its own
	}
	for _, action := range inner.Actions {
		place(&action.Box)
		top.Actions = append(top.Actions, action)
	}
	for _, popup := range inner.Popups {
		place(&popup.Box)
		for i, option := range popup.Options {
			popup.Options[i] = at.Rect(option)
		}
		top.Popups = append(top.Popups, popup)
	}
	return top
}
