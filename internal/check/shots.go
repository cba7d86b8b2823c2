package check

import (
	"context"
	"image"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check/annotate"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Shot is one moment of a field's check: what was found at it and, if pictures are wanted, the screen.
type Shot struct {
	moment   Moment
	findings []keyboard.Finding
	field    string // its selector, for a moment outside the field's own check
	names    map[string]Identity

	screen  *image.RGBA
	width   float64 // of the screen, in points
	mapping keyboard.Mapping
	band    keyboard.Rect
}

// Shots are in the order in which they were taken.
type Shots []Shot

// shoot adds a screenshot that is known to be current, however far the screen lags.
func (c Checker) shoot(ctx context.Context, shot *Shot, v keyboard.Viewport) (err error) {
	if c.flat {
		if err := c.Tab.Main().Call(ctx, js.RestoreShadows, nil, nil); err != nil {
			return err
		}
	}
	shot.band, shot.width = v.Band(), c.Phone.Screen.Handset().Screen.Width
	if shot.mapping, err = c.Phone.Screen.Calibrate(ctx, c.Tab); err == nil {
		shot.screen, err = c.Phone.Screen.Screenshot(ctx)
	}
	return err
}

func isSame(a keyboard.Finding) func(keyboard.Finding) bool {
	return func(b keyboard.Finding) bool { return a.Rule == b.Rule && a.Element == b.Element }
}

// ofTap is the index of the shot that ends the tap and the typing, or -1.
func (s Shots) ofTap() int {
	for i, shot := range slices.Backward(s) {
		if shot.moment == KeyboardUp || shot.moment == KeyboardLost {
			return i
		}
	}
	return -1
}

// showing gives the last shot that has the finding, and the finding as it is placed there.
func (s Shots) showing(finding keyboard.Finding) (int, keyboard.Finding) {
	for i, shot := range slices.Backward(s) {
		if at := slices.IndexFunc(shot.findings, isSame(finding)); at >= 0 && shot.screen != nil {
			return i, shot.findings[at]
		}
	}
	return s.ofTap(), finding
}

// outlined is a shot with those of the findings that it shows best, and their rules.
func (s Shots) outlined(index int, findings []keyboard.Finding, scale int) (screen *image.RGBA, rules []string, err error) {
	var shown []keyboard.Finding
	for _, finding := range findings {
		if at, placed := s.showing(finding); at == index {
			shown, rules = append(shown, placed), append(rules, finding.Rule)
		}
	}
	shot := s[index]
	screen = picture.Shrink(shot.screen, scale)
	return screen, slices.Compact(rules), annotate.Outline(screen, shot.width, shot.mapping, shot.band, shown)
}

// Pictures has the screen before the tap, the one after it, and each other that shows a finding.
func (s Shots) Pictures(findings []keyboard.Finding, scale int) ([]Picture, error) {
	var pictures []Picture
	for i, shot := range s {
		if shot.screen == nil {
			continue
		}
		screen, rules, err := s.outlined(i, findings, scale)
		if err != nil {
			return nil, err
		}
		if len(rules) == 0 && shot.moment != BeforeTap && i != s.ofTap() {
			continue
		}
		png, err := picture.PNG(screen)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, Picture{Moment: shot.moment, Rules: rules, PNG: png})
	}
	return pictures, nil
}

// Picture is the screen that shows the gravest finding, or else the one after the tap, to the right of the screen before
// the tap if there is one. It is nil if no shot was taken.
func (s Shots) Picture(findings []keyboard.Finding, scale int) (png []byte, err error) {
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
	if before := slices.IndexFunc(s, func(shot Shot) bool { return shot.moment == BeforeTap }); before >= 0 {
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
