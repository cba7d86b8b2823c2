package page

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page/js"
)

const maxNodesPerRule = 10

// Accessibility is axe-core's verdict.
type Accessibility struct {
	Version      string   `json:"axe"`
	Violations   []Breach `json:"violations"` // the gravest first
	Incomplete   []Breach `json:"incomplete"` // what a person has to judge
	Passes       int      `json:"passes"`     // rules
	UnreadFrames int      `json:"unread_frames,omitempty"`
}

// Breach is one rule, with the first few of the elements that break it.
type Breach struct {
	ID     string `json:"id"`
	Impact string `json:"impact"`
	Help   string `json:"help"`
	URL    string `json:"url"`
	Count  int    `json:"count"`
	Nodes  []struct {
		Selector string `json:"selector"`
		HTML     string `json:"html"`
		Fix      string `json:"fix,omitempty"`
	} `json:"nodes"`
}

// axeRun is one audit on its way through the frames.
type axeRun struct {
	source, name string
	tags         []string
	limit        time.Duration     // for each command
	parts        []json.RawMessage // of the iframes, depth first; null for one that cannot be read
	unread       int
}

type axePart struct {
	Unloaded bool
	Part     json.RawMessage
	Frames   []struct {
		Frame   childFrame
		Context json.RawMessage
	}
}

// Accessibility runs axe-core, whose source is given, on the page or on a selector's matches, iframes included.
func (rd Reader) Accessibility(ctx context.Context, source, selector string, tags []string, limit time.Duration) (Accessibility, error) {
	var verdict Accessibility
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	run := &axeRun{source: source, name: name, tags: tags, limit: limit, parts: []json.RawMessage{}}
	root := Element{Frame: rd.tab.main}
	if selector != "" {
		var err error
		if root, err = rd.tab.CallOn(ctx, Target{Selector: selector, AmongSeveral: true}, js.Identify, nil, nil); err != nil {
			return verdict, err
		}
	}
	if err := run.visit(ctx, root, Args{"selector": selector}); err != nil {
		return verdict, err
	}
	args := Args{"tags": tags, "parts": run.parts, "maxNodes": maxNodesPerRule}
	if err := root.Frame.Patient(limit).Call(ctx, js.FinishAxe, args, &verdict); err != nil {
		return verdict, err
	}
	place, err := root.Frame.Placement(ctx)
	for _, breach := range slices.Concat(verdict.Violations, verdict.Incomplete) {
		for i := range breach.Nodes {
			breach.Nodes[i].Selector = place.Prefix + breach.Nodes[i].Selector
		}
	}
	gravity := func(b Breach) int {
		return slices.Index([]string{"minor", "moderate", "serious", "critical"}, b.Impact)
	}
	slices.SortStableFunc(verdict.Violations, func(a, b Breach) int { return cmp.Compare(gravity(b), gravity(a)) })
	verdict.UnreadFrames = run.unread
	return verdict, err
}

// visit audits an element's frame, or the element's fellows if it has an id, and then the iframes there.
func (r *axeRun) visit(ctx context.Context, root Element, args Args) error {
	args["name"], args["tags"] = r.name, r.tags
	root.Frame = root.Frame.Patient(r.limit)
	part, document, err := runAxePart(ctx, root, args)
	if err == nil && part.Unloaded {
		if err = root.Frame.Call(ctx, js.LoadAxe, Args{"name": r.name, "source": r.source}, nil); err == nil {
			part, document, err = runAxePart(ctx, root, args)
		}
	}
	if err != nil {
		return err
	}
	if part.Part != nil {
		r.parts = append(r.parts, part.Part)
	}
	for _, inner := range part.Frames {
		frame, err := root.Frame.enter(ctx, document, inner.Frame)
		if err == nil {
			err = r.visit(ctx, Element{Frame: frame}, Args{"context": inner.Context})
		}
		if errors.Is(err, ErrUnreadableFrame) || errors.Is(err, ErrNavigated) {
			r.parts, r.unread = append(r.parts, nil), r.unread+1
		} else if err != nil {
			return err
		}
	}
	return nil
}

func runAxePart(ctx context.Context, root Element, args Args) (part axePart, document string, err error) {
	if root.id != 0 {
		err = root.Call(ctx, js.RunAxePart, args, &part)
	} else {
		root, err = root.Frame.CallForElements(ctx, js.RunAxePart, args, &part)
	}
	return part, root.document, err
}
