package record

import (
	"context"
	"encoding/json"
	"image"
	"regexp"
	"time"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

// Seen is how the page stood before a call. What a stuck page would not tell is missing.
type Seen struct {
	URL   string
	Field *page.Description // that the call types in
	// Touched is what it touches by coordinates. After the call it is nil unless the page saw that.
	Touched *page.Description

	refs map[string]string // a selector that lasts, for each argument that is a ref
}

var ref = regexp.MustCompile(`(?i)^\s*@e\d+\s*$`)

// Briefly bounds a look that is only for an onlooker's sake, so that a stuck page does not hold up the call itself.
func Briefly(ctx context.Context, ph *phone.Phone) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, ph.Spec.React/2)
}

func (t *Take) look(ctx context.Context, ph *phone.Phone) (seen Seen) {
	if t.Role != Repeated {
		if _, front := ph.Tabs.Glance(); front != nil {
			_, listed, _ := ph.Tabs.Locate(phone.IDOf(front))
			seen.URL = listed.URL
		}
		return seen
	}
	ctx, cancel := Briefly(ctx, ph)
	defer cancel()
	var args struct {
		Selector string
		Index    *int
		Page     *int
	}
	_ = json.Unmarshal(t.Args, &args) // the call has read them already
	tab, err := ph.Tabs.Front(ctx)
	if err == nil && args.Page != nil {
		tab, err = ph.Tabs.At(ctx, *args.Page)
	}
	if err != nil {
		return seen
	}
	_, listed, _ := ph.Tabs.Locate(phone.IDOf(tab))
	seen = Seen{URL: listed.URL, refs: map[string]string{}}
	if here, err := tab.Whereabouts(ctx); err == nil {
		seen.URL = here.URL // the listing lags
	}
	for name, value := range decodeArgs(t.Args) {
		if text, _ := value.(string); ref.MatchString(text) && name != typedArgument[t.Tool] {
			if found, err := tab.Reader.Describe(ctx, page.Target{Selector: text}); err == nil {
				seen.refs[name] = found.Selector
			}
		}
	}
	if t.typed() != "" {
		seen.Field = describeField(ctx, tab, args.Selector, args.Index)
	}
	if at, touches := t.clientPoint(ctx, ph, tab); touches {
		seen.Touched, _ = tab.Reader.ElementAt(ctx, at) // without it the step keeps its coordinates
	}
	return seen
}

// describeField is for the one that a selector names, or else for the one with the focus.
func describeField(ctx context.Context, tab *page.Tab, selector string, index *int) *page.Description {
	target := page.Target{Selector: selector, AmongSeveral: index != nil}
	if index != nil {
		target.Index = *index
	}
	if selector == "" {
		if focus, _ := tab.Keyboard.Focused(ctx); focus != nil {
			target.Element = focus.Element
		}
	}
	field, _ := tab.Reader.Describe(ctx, target) // an unknown field counts as a secret one
	return field
}

// clientPoint is where in the page a call touches, if it goes by coordinates.
func (t *Take) clientPoint(ctx context.Context, ph *phone.Phone, tab *page.Tab) (at keyboard.Point, touches bool) {
	if t.Tool == "tap_css" {
		return at, json.Unmarshal(t.Args, &at) == nil
	}
	// Only steps are worth the calibration that this may take.
	at, touches = t.screenPoint(ph.Screen.Handset())
	if !touches || t.recording.wantsPictures() {
		return at, false
	}
	viewport, err := tab.Viewport(ctx)
	if err != nil {
		return at, false
	}
	mapping, err := ph.Screen.Mapping(ctx, tab, viewport)
	return keyboard.Point{X: (at.X - mapping.Origin.X) / mapping.Scale, Y: (at.Y - mapping.Origin.Y) / mapping.Scale}, err == nil
}

func (t *Take) screenPoint(handset keyboard.Handset) (keyboard.Point, bool) {
	args := struct{ X, Y, Scale float64 }{Scale: 3}
	switch err := json.Unmarshal(t.Args, &args); {
	case err != nil:
	case t.Tool == "tap", t.Tool == "hold":
		return keyboard.Point{X: args.X * handset.Screen.Width, Y: args.Y * handset.Screen.Height}, true
	case t.Tool == "tap_px":
		points := args.Scale / float64(handset.PixelRatio)
		return keyboard.Point{X: args.X * points, Y: args.Y * points}, true
	}
	return keyboard.Point{}, false
}

type pictures struct{ before, found, after *image.RGBA }

// tracedScale leaves a picture sharp enough to read, at a quarter of the bytes on most phones.
func tracedScale(ph *phone.Phone) int { return (ph.Screen.Handset().PixelRatio + 1) / 2 }

// shoot gives nil for a phone that shows nothing. A call that ran out of time still gets its picture.
func shoot(ctx context.Context, ph *phone.Phone, shrinkBy int) *image.RGBA {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), max(ph.Spec.React/2, time.Second))
	defer cancel()
	screen, err := ph.Screen.Current(ctx)
	if err != nil {
		return nil
	}
	return picture.Shrink(screen, shrinkBy)
}
