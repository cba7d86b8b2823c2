package check

import (
	"context"
	"maps"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// frames says where the field is. One in an iframe is watched from two sides: its own frame sees the field, its
// popups and its form, and the top frame, in which the iframe stands for the field, sees the viewport and the bars.
type frames struct {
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
		Document keyboard.Document
		Scene    keyboard.Scene
		Opening  *struct {
			Opener string
			Scene  keyboard.Scene
		}
	}
	sighting struct {
		Scene     keyboard.Scene
		Subject   *keyboard.Subject
		TookFocus bool
		WasEmpty  bool
		Added     int // characters
	}
	ending struct {
		Scene    *keyboard.Scene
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

func (f *fieldCheck) beginInFrames(ctx context.Context, keepFocus bool) (beginning, error) {
	var inner, outer beginning
	args := f.args(page.Args{"keepFocus": keepFocus})
	field, err := f.Tab.CallOn(ctx, f.Target, js.BeginCheck, args, &inner)
	if err != nil || inner.Skip != "" {
		return inner, err
	}
	f.field, f.local = field, inner.Selector
	var iframe page.Element
	for owner, nested := field.Frame.Owner(); nested; owner, nested = owner.Frame.Owner() {
		iframe, f.framed = owner, true
	}
	if !f.framed {
		return inner, nil
	}
	if !keepFocus {
		// Aiming scrolls every frame on the way, which the field's own may not be allowed to do.
		aim, err := f.Tab.Aimer.Aim(ctx, page.Target{Element: field}, true)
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
	f.prefix = placement.Prefix
	outer.Selector, outer.Scene = placement.Prefix+inner.Selector, nest(outer.Scene, inner.Scene, placement)
	return outer, err
}

// observe waits for the page to settle, and reads it.
func (f *fieldCheck) observe(ctx context.Context, args page.Args) (seen sighting, err error) {
	if err := f.Tab.Main().Call(ctx, js.ObserveCheck, args, &seen); err != nil {
		return seen, err
	}
	var placement page.Placement
	if outer := seen.Scene; f.framed {
		seen = sighting{}
		if err := f.field.Frame.Call(ctx, js.ObserveCheck, args, &seen); err != nil {
			return seen, err
		}
		if placement, err = f.field.Frame.Placement(ctx); err != nil {
			return seen, err
		}
		seen.Scene = nest(outer, seen.Scene, placement)
	}
	if seen.Subject != nil {
		f.local, f.seen.Field = seen.Subject.Selector, *seen.Subject
		f.seen.Field.Selector = placement.Prefix + f.local
	}
	return seen, nil
}

func (f *fieldCheck) endInFrames(ctx context.Context, options page.Args) (ending, error) {
	args := f.args(options)
	args["selector"] = f.local
	inner, outer := ending{}, ending{Names: map[string]Identity{}}
	if f.framed {
		own := maps.Clone(args)
		own["mayClose"] = false
		if err := f.field.Frame.Call(ctx, js.EndCheck, own, &inner); err != nil {
			abandon(ctx, f.Tab.Main())
			return inner, err
		}
	}
	err := f.Tab.Main().Call(ctx, js.EndCheck, args, &outer)
	for selector, name := range inner.Names {
		outer.Names[f.prefix+selector] = name
	}
	outer.Events = append(outer.Events, inner.Events...)
	outer.TextLeft, outer.Changed = outer.TextLeft || inner.TextLeft, outer.Changed || inner.Changed
	return outer, err
}

// nest joins what an iframe sees to what the top frame sees, in the top frame's terms. What is fixed in the iframe
// moves with the iframe, so it is pinned only if that is.
func nest(top, inner keyboard.Scene, at page.Placement) keyboard.Scene {
	iframe := top.Field
	place := func(b *keyboard.Box) {
		if b == nil {
			return
		}
		b.ID, b.Selector, b.Rect = -b.ID, at.Prefix+b.Selector, at.Rect(b.Rect)
		b.Pinned, b.Ignore = iframe.Pinned, append(b.Ignore, iframe.Ignore...)
		b.Travel = keyboard.Travel{Up: b.Travel.Up + iframe.Travel.Up, Down: b.Travel.Down + iframe.Travel.Down}
	}
	if top.Focus == keyboard.FocusHeld {
		top.Focus = inner.Focus
	}
	top.Field = inner.Field
	top.Field.Caret, top.Field.Frame = at.Rect(inner.Field.Caret), at.Rect(inner.Field.Frame)
	place(&top.Field.Box)
	place(top.Field.ClippedBy)
	place(top.Field.CoveredBy)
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
