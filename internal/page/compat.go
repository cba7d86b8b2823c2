package page

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/srcmap"
	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/compat/usage"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// Compatibility is what a page uses and a version of Safari lacks.
type Compatibility struct {
	Safari   string          `json:"safari"`
	Scripts  int             `json:"scripts"` // how many were read
	Styles   int             `json:"styles"`
	Findings []usage.Finding `json:"findings"`
}

// resourceTree is WebKit's list of what a frame has loaded. It alone has the files that other files import.
type resourceTree struct {
	Frame       struct{ ID, URL string }
	Resources   []resource
	ChildFrames []resourceTree
}

type resource struct {
	URL, Type        string
	Failed, Canceled bool
}

// codePiece is code that a document holds, or names by its address.
type codePiece struct {
	Language        usage.Language
	What, Text, URL string
	Element         int // its id, or 0
}

// Compatibility reads the scripts and styles of every frame.
func (rd Reader) Compatibility(ctx context.Context, safari compat.Version) (Compatibility, error) {
	verdict := Compatibility{Safari: safari.String()}
	var loaded struct{ FrameTree resourceTree }
	if err := rd.tab.Command(ctx, "Page.getResourceTree", nil, &loaded, 0); err != nil {
		return verdict, err
	}
	frames, unreadable, err := rd.tab.Frames(ctx)
	if err != nil {
		return verdict, err
	}
	var surveys []*usage.Survey
	for _, frame := range frames {
		survey, err := frame.survey(ctx, safari, loaded.FrameTree, &verdict)
		if owner, nested := frame.Owner(); nested && errors.Is(err, ErrNavigated) {
			unreadable = append(unreadable, owner)
			continue
		} else if err != nil {
			return verdict, err
		}
		surveys = append(surveys, survey)
	}
	for _, owner := range unreadable {
		selector := owner.lazySelector(ctx)
		unread := usage.Source{
			Name: "The frame " + selector(), Element: selector, Unread: "it has not loaded, or its sandbox forbids scripts",
		}
		surveys = append(surveys, usage.Read(safari, []usage.Source{unread}))
	}
	verdict.Findings = usage.Findings(surveys...)
	return verdict, nil
}

// survey also counts into verdict what it has read.
func (f *Frame) survey(ctx context.Context, safari compat.Version, top resourceTree, verdict *Compatibility) (*usage.Survey, error) {
	place, err := f.Placement(ctx)
	if err != nil {
		return nil, err
	}
	sources, err := f.sources(ctx, f.branchOf(top))
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		switch {
		case source.Unread != "":
		case source.Language.IsCSS():
			verdict.Styles++
		default:
			verdict.Scripts++
		}
	}
	survey := usage.Read(safari, sources)
	var found []struct{ Selector, Element string }
	if selectors := survey.Targets(); selectors != nil {
		err = f.Call(ctx, js.FirstMatches, Args{"selectors": selectors}, &found)
	}
	matches := map[string]string{}
	for _, match := range found {
		matches[match.Selector] = ""
		if match.Element != "" {
			matches[match.Selector] = place.Prefix + match.Element
		}
	}
	survey.Applied(matches)
	return survey, err
}

func (f *Frame) branchOf(top resourceTree) resourceTree {
	if f.window == nil {
		return top
	}
	f.tab.mu.Lock()
	defer f.tab.mu.Unlock()
	for trees := top.ChildFrames; len(trees) > 0; trees = append(slices.Clip(trees[1:]), trees[0].ChildFrames...) {
		for key, window := range f.tab.contexts {
			if window == f.window && key.frame == trees[0].Frame.ID {
				return trees[0]
			}
		}
	}
	return resourceTree{}
}

func (f *Frame) sources(ctx context.Context, loaded resourceTree) (sources []usage.Source, err error) {
	var pieces []codePiece
	root, err := f.Patient(f.tab.timing.Load).CallForElements(ctx, js.ListCode, nil, &pieces)
	if err != nil {
		return nil, err
	}
	named, failed := map[string]bool{}, map[string]bool{}
	for i := range pieces {
		pieces[i].URL, _, _ = strings.Cut(pieces[i].URL, "#")
		named[pieces[i].URL] = true
	}
	for _, r := range loaded.Resources {
		failed[r.URL] = r.Failed || r.Canceled
		language := map[string]usage.Language{"Script": usage.Script, "StyleSheet": usage.StyleSheet}[r.Type]
		if language != "" && !named[r.URL] {
			pieces = append(pieces, codePiece{Language: language, URL: r.URL})
		}
	}
	// The page's own text only gives line numbers to what is inline.
	served, _ := f.tab.Reader.resourceText(ctx, loaded.Frame.ID, loaded.Frame.URL)
	document := &usage.Document{URL: loaded.Frame.URL, Text: strings.ReplaceAll(served, "\r\n", "\n")}
	for _, piece := range pieces {
		source := usage.Source{Language: piece.Language, Text: piece.Text, Name: fmt.Sprintf("%.200s", piece.URL), Whole: piece.URL != ""}
		if piece.Element != 0 {
			source.Element = root.Sibling(piece.Element).lazySelector(ctx)
		}
		switch {
		case piece.URL == "":
			source.Name, source.In = piece.What, document
		case failed[piece.URL]:
			source.Unread = "it failed to load"
		default:
			source.Text, err = f.tab.Reader.resourceText(ctx, loaded.Frame.ID, piece.URL)
			if _, refused := errors.AsType[*inspector.CommandError](err); refused {
				source.Unread = "it is still loading, or Safari no longer has its text"
			} else if err != nil {
				return nil, err
			}
			source.Map = sync.OnceValue(func() *srcmap.Map { return srcmap.Of(piece.URL, source.Text, f.Fetcher(ctx)) })
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// Fetcher has the frame fetch files, each once. One that cannot be had is empty.
func (f *Frame) Fetcher(ctx context.Context) func(url string) string {
	fetched := map[string]string{}
	return func(url string) string {
		text, known := fetched[url]
		if !known {
			_ = f.Call(ctx, js.FetchText, Args{"url": url}, &text) // it is then empty
			fetched[url] = text
		}
		return text
	}
}

// lazySelector asks the page only when it is called, since most code has no finding. An element that has gone has none.
func (e Element) lazySelector(ctx context.Context) func() string {
	return sync.OnceValue(func() string {
		selector, _ := e.Selector(ctx)
		return selector
	})
}

// ServedText is a file that the top frame has loaded, as the server sent it.
func (rd Reader) ServedText(ctx context.Context, url string) (string, error) {
	var tree struct {
		FrameTree struct{ Frame struct{ ID string } }
	}
	if err := rd.tab.Command(ctx, "Page.getResourceTree", nil, &tree, rd.tab.timing.Load); err != nil {
		return "", err
	}
	return rd.resourceText(ctx, tree.FrameTree.Frame.ID, url)
}

func (rd Reader) resourceText(ctx context.Context, frame, url string) (string, error) {
	var answer struct {
		Content       string
		Base64Encoded bool
	}
	err := rd.tab.Command(ctx, "Page.getResourceContent", inspector.Params{"frameId": frame, "url": url}, &answer, rd.tab.timing.Load)
	if err != nil || !answer.Base64Encoded {
		return answer.Content, err
	}
	text, err := base64.StdEncoding.DecodeString(answer.Content)
	return string(text), err
}
