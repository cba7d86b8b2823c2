package check

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check/annotate"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// Shot is one step of a field's check and, if pictures are wanted, the screen at it.
type Shot struct {
	seen     rules.Step
	step     int // its index in the field's timeline
	findings []rules.Finding
	kept     bool // even if it shows none
	// These are for a step outside the field's own check.
	field string
	names map[string]Identity

	screen  *image.RGBA
	width   float64 // of the screen, in points
	mapping keyboard.Mapping
}

// Shots are in the order in which they were taken.
type Shots []Shot

// shoot adds a screenshot that is known to be current, however far the screen lags.
func (c Checker) shoot(ctx context.Context, shot *Shot) (err error) {
	if err := c.veil(ctx, js.LiftVeil); err != nil {
		return err
	}
	shot.width = c.Phone.Screen.Handset().Screen.Width
	shot.mapping, err = c.Phone.Screen.Calibrate(ctx, c.Tab)
	if err == nil {
		shot.screen, err = c.Phone.Screen.Screenshot(ctx)
	}
	return errors.Join(err, c.veil(ctx, js.PutVeilOn))
}

// veil stops or starts the painting of a page that nobody sees.
func (c Checker) veil(ctx context.Context, command js.Command) error {
	if !c.unseen {
		return nil
	}
	return c.Tab.Main().Call(ctx, command, nil, nil)
}

func (s Shot) at(step int) Shot {
	s.step = step
	return s
}

// moment is what the picture is called.
func (s Shot) moment() rules.Moment {
	switch moment := s.seen.Moment; {
	case moment == rules.ModalClosed:
		return rules.AfterClosing
	case !moment.OfTap():
		return moment
	case s.seen.Scene.Viewport.KeyboardUp():
		return rules.KeyboardUp
	}
	return rules.KeyboardLost
}

// judged gives each shot the findings of its step.
func (s Shots) judged(timeline rules.Timeline) Shots {
	for i := range s {
		s[i].findings = timeline.FindingsAt(s[i].step)
	}
	return s
}

// ofTap is the index of the shot that ends the tap and the typing, or -1.
func (s Shots) ofTap() int {
	for i, shot := range slices.Backward(s) {
		if shot.seen.Moment.OfTap() {
			return i
		}
	}
	return -1
}

// showing gives the shot that shows a finding best, and the finding as it is placed there. That is the shot of the tap
// if it has the finding, and otherwise the first that does.
func (s Shots) showing(finding rules.Finding) (int, rules.Finding) {
	best := -1
	finding.Rect = rules.Rect{}
	for i, shot := range s {
		at := slices.IndexFunc(shot.findings, finding.Same)
		if at >= 0 && shot.screen != nil && (best < 0 || shot.seen.Moment.OfTap()) {
			best, finding.Rect = i, shot.findings[at].Rect
		}
	}
	if best < 0 {
		best = s.ofTap()
	}
	return best, finding
}

// outlined is a shot with those of the findings that it shows best, and their rules.
func (s Shots) outlined(index int, findings []rules.Finding, scale int) (screen *image.RGBA, ids []string, err error) {
	var shown []rules.Finding
	for _, finding := range findings {
		if at, placed := s.showing(finding); at == index {
			shown, ids = append(shown, placed), append(ids, finding.Rule)
		}
	}
	shot := s[index]
	screen = picture.Shrink(shot.screen, scale)
	return screen, slices.Compact(ids), annotate.Outline(screen, shot.width, shot.mapping, shot.seen.Scene.Viewport.Band(), shown)
}

// Pictures has the screen before the tap, the one after it, and each other that shows a finding.
func (s Shots) Pictures(findings []rules.Finding, scale int) ([]Picture, error) {
	var pictures []Picture
	for i, shot := range s {
		if shot.screen == nil {
			continue
		}
		screen, ids, err := s.outlined(i, findings, scale)
		if err != nil {
			return nil, err
		}
		if len(ids) == 0 && !shot.kept && shot.moment() != rules.BeforeTap && i != s.ofTap() {
			continue
		}
		encoded, err := picture.PNG(screen)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, Picture{Moment: shot.moment(), Rules: ids, PNG: encoded})
	}
	return pictures, nil
}

// Gravest is the check of the field that has the first of a concluded page's findings, or else that of its first field.
func (p Page) Gravest() Result {
	for _, field := range p.Results() {
		if len(p.Findings) == 0 || slices.ContainsFunc(field.Findings, p.Findings[0].Same) {
			return field
		}
	}
	return Result{}
}

// Illustration is the picture that shows the field's gravest finding, or else the one with the keyboard up. It is nil if
// there is none. With besideBefore, the screen before the tap is to its left.
func (r Result) Illustration(besideBefore bool) ([]byte, error) {
	at := slices.IndexFunc(r.Pictures, func(p Picture) bool { return len(r.Findings) > 0 && slices.Contains(p.Rules, r.Findings[0].Rule) })
	if at < 0 {
		at = r.KeyboardPicture()
	}
	if at < 0 {
		return nil, nil
	}
	before := slices.IndexFunc(r.Pictures, func(p Picture) bool { return p.Moment == rules.BeforeTap })
	if !besideBefore || before < 0 {
		return r.Pictures[at].PNG, nil
	}
	left, err := png.Decode(bytes.NewReader(r.Pictures[before].PNG))
	if err != nil {
		return nil, err
	}
	right, err := png.Decode(bytes.NewReader(r.Pictures[at].PNG))
	if err != nil {
		return nil, err
	}
	return picture.PNG(picture.Beside(left, right))
}
