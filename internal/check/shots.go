package check

import (
	"context"
	"image"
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
	if c.flat {
		if err := c.Tab.Main().Call(ctx, js.RestoreShadows, nil, nil); err != nil {
			return err
		}
	}
	shot.width = c.Phone.Screen.Handset().Screen.Width
	if shot.mapping, err = c.Phone.Screen.Calibrate(ctx, c.Tab); err == nil {
		shot.screen, err = c.Phone.Screen.Screenshot(ctx)
	}
	return err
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
		if len(ids) == 0 && shot.moment() != rules.BeforeTap && i != s.ofTap() {
			continue
		}
		png, err := picture.PNG(screen)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, Picture{Moment: shot.moment(), Rules: ids, PNG: png})
	}
	return pictures, nil
}

// Picture is the screen that shows the gravest finding, or else the one after the tap, to the right of the screen before
// the tap if there is one. It is nil if no shot was taken.
func (s Shots) Picture(findings []rules.Finding, scale int) (png []byte, err error) {
	at := s.ofTap()
	if len(findings) > 0 {
		at, _ = s.showing(findings[0])
	}
	if at < 0 || s[at].screen == nil {
		return nil, nil
	}
	screen, _, err := s.outlined(at, findings, scale)
	if err != nil {
		return nil, err
	}
	if before := slices.IndexFunc(s, func(shot Shot) bool { return shot.moment() == rules.BeforeTap }); before >= 0 {
		screen = picture.Beside(picture.Shrink(s[before].screen, scale), screen)
	}
	return picture.PNG(screen)
}

// GravestPicture is the picture that shows the first of a concluded page's findings, or nil.
func (p Page) GravestPicture() []byte {
	for _, field := range p.Fields {
		for _, shown := range field.Pictures {
			if len(p.Findings) > 0 && field.Field.Selector == p.Findings[0].Fields[0] && slices.Contains(shown.Rules, p.Findings[0].Rule) {
				return shown.PNG
			}
		}
	}
	return nil
}
