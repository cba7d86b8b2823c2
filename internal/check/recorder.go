package check

import (
	"context"
	"slices"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/rules"
)

// recorder keeps the timeline of one field, and its pictures.
type recorder struct {
	watcher
	timeline         rules.Timeline
	shots            Shots
	picturesFindings bool
	picturesAll      bool
	// touchedOutside is set after a touch that a dialog may remember as one outside it, and close for at the next click.
	touchedOutside bool
}

func (r *recorder) add(step rules.Step) { r.timeline.Steps = append(r.timeline.Steps, step) }

func (r *recorder) last() int { return len(r.timeline.Steps) - 1 }

func (r *recorder) now() rules.Scene { return r.timeline.Steps[r.last()].Scene }

// look lets the page settle, and records it. If that shows something newly out of place it looks again after a longer
// quiet, because a page that polls or defers its work may be about to mend it.
func (r *recorder) look(ctx context.Context, moment rules.Moment) (sighting, error) {
	r.add(rules.Step{Moment: moment})
	seen, err := r.read(ctx, page.Args{"awaitKeyboard": moment == rules.KeyboardUp})
	if err == nil && slices.ContainsFunc(r.news(), isMisplaced) && max(r.Quiet, r.Phone.Spec.Quiet) < secondLook {
		return r.read(ctx, page.Args{"quietMs": secondLook.Milliseconds()})
	}
	return seen, err
}

func (r *recorder) read(ctx context.Context, args page.Args) (sighting, error) {
	seen, err := r.observe(ctx, r.args(args))
	r.timeline.Steps[r.last()].Scene = seen.Scene
	if seen.Subject != nil {
		seen.Subject.Masked = r.timeline.Subject.Masked
		r.timeline.Subject = *seen.Subject
	}
	return seen, err
}

// isMisplaced reports whether a finding is a problem with where things are while the keyboard is up.
func isMisplaced(found rules.Finding) bool {
	return found.IsProblem() && rules.Named(found.Rule).Placement
}

// news is what the last step shows, and the one before it did not.
func (r *recorder) news() []rules.Finding {
	found := r.timeline.FindingsAt(r.last())
	if r.last() == 0 {
		return found
	}
	known := r.timeline.FindingsAt(r.last() - 1)
	return slices.DeleteFunc(found, func(f rules.Finding) bool { return slices.ContainsFunc(known, f.Same) })
}

// photograph takes a picture of the last step, if one is wanted.
func (r *recorder) photograph(ctx context.Context, wanted bool) error {
	if !wanted {
		return nil
	}
	shot := Shot{seen: r.timeline.Steps[r.last()], step: r.last(), kept: r.picturesAll}
	err := r.shoot(ctx, &shot)
	r.shots = append(r.shots, shot)
	return err
}

// photographNews takes a picture of the last step, if that has something new to show.
func (r *recorder) photographNews(ctx context.Context) error {
	return r.photograph(ctx, r.picturesAll || r.picturesFindings && len(r.news()) > 0)
}
