package check

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
)

const (
	mostTrials    = 6 // for one finding
	mostFollowUps = 2 // of those, for a fault that a patch has brought out
)

// Trials has, for each cause that has been tried in a run, the patch that held, or nothing.
type Trials map[string]rules.Patch

// With gives both sets in a new map.
func (t Trials) With(more Trials) Trials {
	all := Trials{}
	maps.Copy(all, t)
	maps.Copy(all, more)
	return all
}

// A prover tries the rules' patches for the problems of a page that has been checked.
//
// Each trial does the same things again with the patch in the page: on a fresh copy or, in a tab that lives on, in place.
type prover struct {
	*round
	tried map[string]*Page // what each trial found, by its patch and its fields
}

func (r *round) tryPatches(ctx context.Context) {
	if r.job.NoFixes || r.job.livesOn() && !r.canTryInPlace() {
		return
	}
	p := prover{round: r, tried: map[string]*Page{}}
	p.outcome.Trials = Trials{}
	p.until = time.Time{} // that limit was exploring's
	for _, first := range []bool{true, false} {
		for i := range p.result.Findings {
			found := &p.result.Findings[i]
			if found.IsProblem() && rules.Named(found.Rule).MovesAll == first && ctx.Err() == nil {
				p.mend(ctx, found)
			}
		}
	}
	if !p.job.livesOn() && p.job.Pictures && ctx.Err() == nil {
		p.tryTogether(ctx)
	}
}

// canTryInPlace reports whether the check has left a tab as it found it, so that doing the same again does no harm.
func (r *round) canTryInPlace() bool {
	changed := func(field Result) bool { return field.PageChanged || field.TextLeft }
	return !r.job.leavesField() && !slices.ContainsFunc(r.result.Fields, changed)
}

func (p *prover) mend(ctx context.Context, found *Finding) {
	candidates := p.candidatesFor(*found)
	if len(candidates) == 0 {
		return
	}
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, causeID(*found), candidates)))
	patch, known := p.job.Trials[key]
	if !known {
		patch = p.firstThatHolds(ctx, found, candidates)
		p.outcome.Trials[key] = patch
	}
	if !patch.Proven {
		return
	}
	found.Patch = &patch
	for _, result := range p.result.Results() {
		for i, f := range result.Findings {
			if found.isIn(result, f) {
				result.Findings[i].Patch = &patch
			}
		}
	}
}

// isIn reports whether f, a finding of one field or of the layout, is part of this one.
func (m Finding) isIn(result Result, f rules.Finding) bool {
	if len(m.Fields) == 0 {
		return m.Same(f)
	}
	return slices.Contains(m.Fields, result.Field.Selector) && m.Covers(f, result.Field.Selector)
}

// candidatesFor joins the patches of each field that has a fault of its own. A patch that has already held on this page
// comes first, so that two findings of one dialog get one patch.
func (p *prover) candidatesFor(found Finding) []rules.Patch {
	candidates := slices.Clone(found.Candidates)
	if found.AboutField() {
		candidates = p.forEveryField(found)
	}
	for i, candidate := range candidates {
		if ground := p.groundOf(found); len(ground) > 0 {
			candidates[i] = rules.Join(append(ground, candidate)...)
		}
	}
	held := func(c rules.Patch) bool {
		return slices.ContainsFunc(p.result.Findings, func(f Finding) bool { return f.Patch != nil && f.Patch.Key() == c.Key() })
	}
	if at := slices.IndexFunc(candidates, held); at > 0 {
		candidates[0], candidates[at] = candidates[at], candidates[0]
	}
	if p.job.livesOn() {
		candidates = slices.DeleteFunc(candidates, func(c rules.Patch) bool { return c.Head != "" }) // a tag cannot be taken back
	}
	return candidates
}

// groundOf gives the patches that must come before one for where things are: nothing stays in its place under a zoom.
func (p *prover) groundOf(found Finding) (ground []rules.Patch) {
	shared := func(field string) bool { return slices.Contains(found.Fields, field) }
	for _, other := range p.result.Findings {
		comesFirst := rules.Named(other.Rule).MovesAll && rules.Named(found.Rule).Placement
		if comesFirst && other.Patch != nil && slices.ContainsFunc(other.Fields, shared) {
			ground = append(ground, *other.Patch)
		}
	}
	return ground
}

func (p *prover) forEveryField(found Finding) (candidates []rules.Patch) {
	for i := range found.Candidates {
		var parts []rules.Patch
		for _, field := range p.result.Fields {
			for _, f := range field.Findings {
				if found.isIn(field, f) && i < len(f.Candidates) {
					parts = append(parts, f.Candidates[i])
				}
			}
		}
		if len(parts) == len(found.Fields) {
			candidates = append(candidates, rules.Join(parts...))
		}
	}
	return candidates
}

// firstThatHolds tries candidates in turn. One fault may hide another, so a patch that only brings out a new one is tried
// again together with the patches for that.
func (p *prover) firstThatHolds(ctx context.Context, found *Finding, candidates []rules.Patch) rules.Patch {
	followedUp := false
	p.isPictured = func(foundField) bool { return false }
	if len(found.Fields) > 0 {
		p.isPictured = p.result.recognizes(found.Fields[0])
	}
	for i := 0; i < len(candidates) && i < mostTrials; i++ {
		patch := candidates[i]
		p.Progress(fmt.Sprintf("%s: trying patch %d for %s", p.job.Name, i+1, found.Rule))
		after := p.try(ctx, patch, p.fieldsFor(*found), len(found.Fields) == 0)
		objection, newcomer := p.objection(after, *found, patch)
		if objection == "" {
			patch.Proven = true
			found.Mended = after.pictureFor(*found)
			return patch
		}
		p.Progress(fmt.Sprintf("%s: patch %d for %s did not hold: %s", p.job.Name, i+1, found.Rule, objection))
		if newcomer == nil || followedUp || !rules.Named(newcomer.Rule).Placement {
			continue
		}
		followedUp = true
		var both []rules.Patch
		for _, next := range newcomer.Candidates[:min(len(newcomer.Candidates), mostFollowUps)] {
			both = append(both, rules.Join(patch, next))
		}
		candidates = slices.Concat(candidates[:i+1], both, candidates[i+1:])
	}
	return rules.Patch{}
}

// fieldsFor are those whose check showed a finding. One that Next showed needs the fields before it too.
func (p *prover) fieldsFor(found Finding) []Result {
	own := func(field Result) bool { return slices.Contains(found.Fields, field.Field.Selector) }
	at := slices.IndexFunc(p.result.Fields, own)
	return slices.DeleteFunc(slices.Clone(p.result.Fields), func(field Result) bool {
		onScreen := at >= 0 && slices.Equal(field.OpenedBy, p.result.Fields[at].OpenedBy)
		return !own(field) && (found.Moment != rules.AfterNext || !onScreen)
	})
}

// try gives what the check finds with a patch in the page, or nil if it could not do all that it did before.
func (p *prover) try(ctx context.Context, patch rules.Patch, fields []Result, layout bool) *Page {
	var selectors []string
	for _, field := range fields {
		selectors = append(selectors, field.Field.Selector)
	}
	key := fmt.Sprint(patch.Key(), layout, selectors)
	if after, known := p.tried[key]; known {
		return after
	}
	original, progress, after := p.result, p.Progress, &Page{}
	p.result, p.Progress, p.patch = after, func(string) {}, &patch
	err := p.repeat(ctx, *original, fields, layout)
	p.result, p.Progress, p.patch = original, progress, nil
	if p.job.livesOn() {
		err = cmp.Or(err, p.checker.Tab.Main().Undo(ctx, js.RemovePatch))
	}
	if err != nil || len(after.Unchecked) > 0 || len(after.Fields) < len(fields) {
		after = nil
	}
	p.tried[key] = after
	return after
}

// repeat checks fields again, each on its own screen.
func (p *prover) repeat(ctx context.Context, original Page, fields []Result, layout bool) error {
	p.stale = !p.job.livesOn()
	if p.job.livesOn() {
		if err := p.applyPatch(ctx); err != nil {
			return err
		}
	}
	if layout {
		if err := p.repeatLayout(ctx); err != nil {
			return err
		}
	}
	for len(fields) > 0 {
		taps := fields[0].OpenedBy
		elsewhere := func(field Result) bool { return !slices.Equal(field.OpenedBy, taps) }
		here := slices.DeleteFunc(slices.Clone(fields), elsewhere)
		fields = slices.DeleteFunc(slices.Clone(fields), func(field Result) bool { return !elsewhere(field) })
		if err := p.repeatScreen(ctx, original, here); err != nil {
			return err
		}
	}
	return nil
}

func (p *prover) repeatLayout(ctx context.Context) error {
	if !p.job.livesOn() {
		if err := p.goTo(ctx, nil); err != nil {
			return err
		}
	}
	add, err := p.layout(ctx)
	if err != nil {
		return err
	}
	add()
	if p.patch.Target == "" {
		return nil
	}
	var shows bool
	target, err := p.checker.Tab.CallOn(ctx, page.Target{Selector: p.patch.Target, AmongSeveral: true}, js.ShowsTarget, p.patch, &shows)
	if err != nil || !shows {
		return cmp.Or(err, page.ErrNoMatch)
	}
	if !p.job.Pictures {
		return nil
	}
	png, err := p.checker.pictureOf(ctx, target, rules.Finding{}, p.job.scale())
	p.result.Layout.Pictures = []Picture{{Moment: rules.AtRest, PNG: png}}
	return err
}

func (p *prover) repeatScreen(ctx context.Context, original Page, fields []Result) error {
	var w way
	for _, tap := range fields[0].OpenedBy {
		w = w.then(move{tap: tap})
	}
	var err error
	if p.job.livesOn() {
		p.loads, p.stale = max(p.loads, 1), false
		p.list, err = p.checker.list(ctx, "", false)
	} else {
		err = p.goTo(ctx, w)
	}
	if err != nil {
		return err
	}
	p.taken = slices.Clone(p.list.usable)
	return p.checkScreen(ctx, w, slices.DeleteFunc(slices.Clone(p.list.usable), func(listed foundField) bool {
		return !slices.ContainsFunc(fields, func(field Result) bool { return original.recognizes(field.Field.Selector)(listed) })
	}))
}

// recognizes gives the test for one of the page's checked fields, on another load.
func (p Page) recognizes(selector string) func(foundField) bool {
	name := p.Identify(selector).Name
	return func(listed foundField) bool { return listed.Selector == selector || listed.Name == name }
}

// applyPatch puts the patch that is on trial, if there is one, into the page.
func (p *pageCheck) applyPatch(ctx context.Context) error {
	if p.patch == nil {
		return nil
	}
	return p.checker.Tab.Main().Call(ctx, js.ApplyPatch, p.patch, nil)
}

// objection says why a trial does not prove its patch, or nothing if the finding is gone, nothing new has come, and what
// the patch changes can still be used. If the finding is gone and another has come, that is the newcomer.
func (p *prover) objection(after *Page, found Finding, patch rules.Patch) (why string, newcomer *Finding) {
	if after == nil {
		return "the page could not be checked with it", nil
	}
	for i, now := range after.Findings {
		for _, element := range now.Elements() {
			name := after.Identify(element).Name
			was := func(f Finding) bool {
				named := func(other string) bool { return other == element || p.result.Identify(other).Name == name }
				return f.Rule == now.Rule && slices.ContainsFunc(f.Elements(), named)
			}
			wasAsGrave := func(f Finding) bool { return was(f) && f.Level.AtLeast(now.Level) }
			if was(found) {
				return "the finding stays", nil
			}
			if newcomer == nil && !slices.ContainsFunc(p.result.Findings, wasAsGrave) && !p.wasMasked(now) {
				newcomer = &after.Findings[i]
			}
		}
	}
	if newcomer != nil {
		return "it brings " + newcomer.Rule + " on " + newcomer.Name, newcomer
	}
	for _, field := range after.Fields {
		at := slices.IndexFunc(p.result.Fields, func(was Result) bool {
			same := p.result.Identify(was.Field.Selector).Name == after.Identify(field.Field.Selector).Name
			return same && slices.Contains(found.Fields, was.Field.Selector)
		})
		if at >= 0 && !field.Timeline.Keeps(p.result.Fields[at].Timeline, found.Finding, patch) {
			return "it leaves something hidden or cut off", nil
		}
	}
	return "", nil
}

// wasMasked reports whether the page's layout had a finding that the report left to a field's of the same rule.
func (p *prover) wasMasked(now Finding) bool {
	return p.result.Layout != nil && slices.ContainsFunc(p.result.Layout.Findings, now.Same)
}

// tryTogether proves the page's patches as the one style sheet and the one script that they are written as.
func (p *prover) tryTogether(ctx context.Context) {
	var patches []rules.Patch
	for _, found := range p.result.Findings {
		if found.Patch != nil {
			patches = append(patches, *found.Patch)
		}
	}
	if len(patches) == 0 {
		return
	}
	files := rules.Files(patches...)
	key := fmt.Sprintf("%x", sha256.Sum256([]byte(files.Key())))
	// A lone patch that is written as it was tried has had its trial.
	if files.Key() == patches[0].Key() || p.job.Trials[key].Proven {
		p.result.PatchesHold = true
		return
	}
	p.Progress(p.job.Name + ": trying its patches together")
	p.isPictured = func(foundField) bool { return false }
	after := p.try(ctx, files, p.result.Fields, true)
	files.Proven = true
	for _, found := range p.result.Findings {
		if found.Patch == nil {
			continue
		}
		if objection, _ := p.objection(after, found, *found.Patch); objection != "" {
			p.Progress(fmt.Sprintf("%s: among the others, the patch for %s did not hold: %s", p.job.Name, found.Rule, objection))
			files.Proven = false
			break
		}
	}
	p.result.PatchesHold = files.Proven
	p.outcome.Trials[key] = rules.Patch{Proven: files.Proven}
}

// pictureFor is the screen of a trial at the moment when the finding showed without the patch, or else with the keyboard up.
func (p Page) pictureFor(found Finding) *Picture {
	var pictures []Picture
	for _, field := range p.Fields {
		if len(pictures) == 0 {
			pictures = field.Pictures
		}
	}
	if p.Layout != nil {
		pictures = p.Layout.Pictures
	}
	// A select has only the last.
	for _, moment := range []rules.Moment{found.Moment, rules.KeyboardUp, rules.BeforeTap} {
		for _, shown := range slices.Backward(pictures) {
			if shown.Moment == moment {
				return &shown
			}
		}
	}
	return nil
}
