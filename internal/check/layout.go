package check

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check/annotate"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// Layout is what the rules that need no field found on a page: as it lay, and as it ran.
type Layout struct {
	// Asked is set when the user asked for the layout, which then counts as something that was checked.
	Asked    bool            `json:"asked,omitempty"`
	Findings []rules.Finding `json:"findings"`
	Ignored  []string        `json:"ignored,omitempty"`
	// Unseen says which rules had nothing to judge on this phone as it stands, and how to give them something.
	Unseen []string            `json:"unseen,omitempty"`
	Names  map[string]Identity `json:"names,omitempty"`
	// Timeline is what the rules judged.
	Timeline rules.Timeline `json:"-"`
	// Pictures show the first finding of each rule.
	Pictures []Picture `json:"pictures,omitempty"`

	places places
}

// LayoutOptions say how to apply the layout rules.
type LayoutOptions struct {
	Ignore   []string
	Pictures int // at most
	Scale    int // divides the screen's pixels in them
}

// Layout applies the layout rules to the top frame as it stands. It touches nothing.
func (c Checker) Layout(ctx context.Context, options LayoutOptions) (Layout, error) {
	var seen struct {
		URL      string
		Document rules.Document
		Scene    rules.Scene
	}
	document, err := c.Tab.Main().CallForElements(ctx, js.AuditLayout, nil, &seen)
	if err != nil {
		return Layout{}, err
	}
	ran := inUse(c.Phone, c.Tab, c.documentMark())
	seen.Scene.Set("errors", ran.Scene.Readings["errors"])
	// A document that WebKit no longer has, or that a script wrote, has no served text to judge.
	if markup, err := c.Tab.Reader.ServedText(ctx, strings.SplitN(seen.URL, "#", 2)[0]); err == nil {
		seen.Scene.Set("served", rules.ReadServed(markup))
	}
	lying := rules.Step{Moment: rules.AtRest, Scene: seen.Scene}
	result := Layout{Timeline: rules.Timeline{Document: seen.Document, Steps: []rules.Step{lying, ran}}}
	result.Unseen = result.Timeline.Unseen(0)
	result.places = places{}
	c.locate(ctx, result.places, result.Timeline)
	result.Findings, result.Ignored = sift(result.places.mark(result.Timeline.Findings()), options.Ignore)
	for _, finding := range result.Findings {
		shown := func(p Picture) bool { return slices.Contains(p.Rules, finding.Rule) }
		if finding.Moment != rules.AtRest || len(result.Pictures) == options.Pictures || slices.ContainsFunc(result.Pictures, shown) {
			continue
		}
		png, err := c.pictureOf(ctx, document.Sibling(finding.Shows), finding, options.Scale)
		if errors.Is(err, page.ErrGone) {
			continue
		} else if err != nil {
			return result, err
		}
		result.Pictures = append(result.Pictures, Picture{Moment: rules.AtRest, Rules: []string{finding.Rule}, PNG: png})
	}
	return result, nil
}

// pictureOf outlines the element that shows a finding, scrolling to it and back if it is far off.
func (c Checker) pictureOf(ctx context.Context, element page.Element, finding rules.Finding, scale int) (png []byte, err error) {
	var posed struct {
		Rect     keyboard.Rect
		Viewport keyboard.Viewport
	}
	if err := element.Call(ctx, js.PoseForPicture, nil, &posed); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, element.Frame.Undo(ctx, js.EndPose)) }()
	var shot Shot
	if err := c.shoot(ctx, &shot); err != nil {
		return nil, err
	}
	screen := picture.Shrink(shot.screen, scale)
	if finding.Rule != "" {
		finding.Rect = posed.Rect
	}
	if err := annotate.Outline(screen, shot.width, shot.mapping, posed.Viewport.Band(), []rules.Finding{finding}); err != nil {
		return nil, err
	}
	return picture.PNG(screen)
}

// layout applies the rules that need no field. Call add after the fields and the taps, which may find the same or more.
func (p *pageCheck) layout(ctx context.Context) (add func(), err error) {
	options := LayoutOptions{Ignore: p.job.Ignore, Scale: p.job.scale()}
	if p.job.Pictures && p.patch == nil {
		options.Pictures = len(rules.IDs(nil))
	}
	loaded := p.checker.documentMark()
	found, err := p.checker.Layout(ctx, options)
	found.Asked = p.job.Layout
	if !found.Asked {
		found.Unseen = nil
	}
	return func() {
		found.Timeline.Steps[1] = inUse(p.Phone, p.checker.Tab, loaded)
		p.checker.locate(ctx, found.places, found.Timeline)
		found.Findings, found.Ignored = sift(found.places.mark(found.Timeline.Findings()), p.job.Ignore)
		p.result.addLayout(found)
	}, err
}

func (p *Page) addLayout(l Layout) {
	p.Layout = &l
	found := p.Findings
	for _, f := range l.Findings {
		if !slices.ContainsFunc(found, func(other Finding) bool { return other.Rule == f.Rule }) {
			f.Rect = keyboard.Rect{}
			p.Findings = append(p.Findings, Finding{Finding: f, Identity: l.AsResult().identify(f.Element), Fields: []string{}})
		}
	}
}

// AsResult is the layout in the form of a field's check, for what shows both alike.
func (l Layout) AsResult() Result {
	return Result{Field: Field{Selector: "the layout"}, Findings: l.Findings, Names: l.Names, Pictures: l.Pictures, Timeline: l.Timeline}
}
