// Package layout has the rules for a page at rest on an iPhone's screen. The page scripts measure, and this words.
package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/keyboard"
)

// The ids of the rules.
const (
	BelowToolbar    = "below-toolbar"
	UnderNotch      = "under-notch"
	WiderThanScreen = "wider-than-screen"
)

// Rules lists the ids.
func Rules() []string { return []string{BelowToolbar, UnderNotch, WiderThanScreen} }

// Page is what the page scripts measured.
type Page struct {
	Viewport      keyboard.Viewport
	ViewportMeta  *string
	HasInsets     bool
	BarsCollapsed bool
	Faults        []fault
}

type fault struct {
	Rule     string
	Box      keyboard.Box // the element to mend
	Shows    int          // the id of the element that a picture should outline
	Controls int
	Captions []string // of the first few controls
	By       float64
	Scrolls  bool
	Text     bool
	Sides    []string
}

// Findings has one for each cause, the gravest first.
func (p Page) Findings() []keyboard.Finding {
	var findings []keyboard.Finding
	for _, f := range p.Faults {
		finding := keyboard.Finding{Rule: f.Rule, Level: keyboard.Warning, Element: f.Box.Selector, Rect: f.Box.Rect}
		finding.Silenced = slices.Contains(f.Box.Ignore, f.Rule) || slices.Contains(f.Box.Ignore, "*")
		switch f.Rule {
		case BelowToolbar:
			f.belowToolbar(&finding)
		case UnderNotch:
			f.underNotch(&finding)
		default:
			f.widerThanScreen(&finding, p.Viewport.Layout.Width)
		}
		findings = append(findings, finding)
	}
	if p.ViewportMeta == nil && p.Viewport.Layout.Width == desktopWidth {
		findings = append(findings, keyboard.Finding{
			Rule: "no-viewport-meta", Level: keyboard.Warning, Element: "html",
			Message: "The page has no viewport tag, so it is laid out 980 px wide and shrunk to fit the screen.",
			Fix:     `Add <meta name="viewport" content="width=device-width, initial-scale=1">.`,
		})
	}
	slices.SortStableFunc(findings, func(a, b keyboard.Finding) int { return a.Level.Compare(b.Level) })
	return findings
}

const desktopWidth = 980

// Showing is the id of the element that a finding's picture should outline, or 0 if it has none.
func (p Page) Showing(finding keyboard.Finding) int {
	for _, f := range p.Faults {
		if f.Rule == finding.Rule && f.Box.Selector == finding.Element {
			return f.Shows
		}
	}
	return 0
}

var coversScreen = regexp.MustCompile(`(?i)viewport-fit\s*=\s*cover`)

// Unseen names the rules that the phone, as it stands, gave nothing to judge.
func (p Page) Unseen() []string {
	var unseen []string
	if p.BarsCollapsed {
		unseen = append(unseen, BelowToolbar+": Safari's bars are collapsed. Load the page again to bring them back.")
	}
	if p.ViewportMeta != nil && coversScreen.MatchString(*p.ViewportMeta) && !p.HasInsets {
		unseen = append(unseen, UnderNotch+": the page has viewport-fit=cover, but no inset reaches it here. "+
			"Look again on a phone with a notch, in landscape or as a home-screen app (--orientation landscape, --standalone).")
	}
	return unseen
}

func (f fault) belowToolbar(finding *keyboard.Finding) {
	outcome := "A swipe on the page's own list does not bring that part out."
	if !f.Scrolls {
		finding.Level, outcome = keyboard.Error, "No scrolling brings that part out."
	}
	finding.Message = fmt.Sprintf("100vh is %.0f px more than the room between Safari's bars, so %s behind the bottom bar. %s", f.By, f.subject(), outcome)
	finding.Fix = "Size it with 100dvh in place of 100vh, and keep the old line before it for older browsers."
}

func (f fault) underNotch(finding *keyboard.Finding) {
	var places, paddings []string
	for _, side := range f.Sides {
		place := map[string]string{"top": "the status bar", "bottom": "the home indicator"}[side]
		if place == "" {
			place = "the notch or the corners at the " + side
		}
		places, paddings = append(places, place), append(paddings, fmt.Sprintf("env(safe-area-inset-%s)", side))
	}
	finding.Message = fmt.Sprintf("With viewport-fit=cover the page fills the screen, and %s under %s.", f.subject(), strings.Join(places, " and "))
	finding.Fix = fmt.Sprintf("Add %s to its padding, or take viewport-fit=cover out of the viewport tag.", strings.Join(paddings, " and "))
}

func (f fault) widerThanScreen(finding *keyboard.Finding, width float64) {
	// So little is not felt as a page that slides.
	if f.By <= 4 {
		finding.Level = keyboard.Note
	}
	what := "It reaches"
	finding.Fix = "Give it max-width: 100% and box-sizing: border-box, or put it in a box with overflow-x: auto."
	if f.Text {
		what, finding.Fix = "Its text reaches", "Let its text break with overflow-wrap: anywhere, or give it overflow-x: auto."
	}
	finding.Message = fmt.Sprintf("%s %.0f px past the side of a page that is %.0f px wide, so the whole page slides sideways or is shrunk.", what, f.By, width)
}

// subject is the controls with their verb: `"Send" is`, or `"Home", "Search", "Cart" and 2 more are`.
func (f fault) subject() string {
	var names []string
	for _, caption := range f.Captions {
		names = append(names, fmt.Sprintf("%q", caption))
	}
	if more := f.Controls - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last] + " are"
	}
	return strings.Join(names, "") + " is"
}
