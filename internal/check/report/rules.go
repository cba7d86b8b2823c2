package report

import (
	"cmp"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
)

const manual = "https://github.com/iossafari/ios-safari/blob/main/docs/"

// A rule is what the reports say about one of the check's rules, beyond the words of a finding.
type rule struct {
	ID, Title string
	Why       string // what it is in iOS that causes it
	// fixes are tried in turn. A rule that has several fixes in prose has code for each.
	fixes []fix
	doc   string // the page of the manual, if it is not keyboard.md
}

// A fix is the file in fixes/ that goes with a finding whose prose holds these words.
type fix struct{ words, file string }

var rules = []rule{
	{
		ID: "field-hidden", Title: "The field is hidden while you type",
		Why:   "Safari scrolls a tapped field into view by itself, so something in the page has blocked or undone that.",
		fixes: []fix{{"scroll-padding", "clear-of-bar.js"}, {"After resizing", "reveal.js"}, {"", "follow-and-reveal.js"}},
	},
	{
		ID: "pushed-off-top", Title: "The field or its dialog is pushed off the top",
		Why:   "Safari pans the page to make room for the keyboard. A page that also lifts its dialog makes room twice.",
		fixes: []fix{{"", "follow.js"}},
	},
	{
		ID: "keyboard-dismissed", Title: "The page closes the keyboard",
		Why:   "The keyboard goes when its field is replaced, disabled or blurred, and only another tap brings it back.",
		fixes: []fix{{"aria-busy", "busy.js"}, {"blur()", "keep-focus.js"}, {"", "keep-node.js"}},
	},
	{
		ID: "popup-misplaced", Title: "The list of options is away from its field",
		Why:   "A field's client rectangle includes Safari's pan, and a fixed position does not.",
		fixes: []fix{{"", "place-popup.js"}},
	},
	{
		ID: "popup-covered", Title: "The list of options is behind the keyboard",
		Why:   "The keyboard does not resize the page, so innerHeight and vh promise room that it covers.",
		fixes: []fix{{"above the field", "popup-above.css"}, {"", "limit-popup.js"}},
	},
	{
		ID: "action-covered", Title: "The form's button is behind the keyboard",
		Why:   "What is fixed to the bottom stays at the bottom of the layout viewport, which the keyboard covers.",
		fixes: []fix{{"", "lift.js"}},
	},
	{
		ID: "wrong-keyboard", Title: "The keyboard lacks a key that the field needs",
		Why: "A number pad has ten digits and nothing else: no minus, no letters and no return key.",
		fixes: []fix{
			{`type="text"`, "letters.html"}, {`type="number"`, "negative.html"}, {`inputmode="decimal"`, "decimal.html"}, {"", "submit.html"},
		},
	},
	{
		ID: "input-zoom", Title: "Safari zooms in on the field",
		Why:   "Safari zooms until a focused field's text is 16px high, and does not zoom back.",
		fixes: []fix{{"", "font-size.css"}},
	},
	{
		ID: "no-viewport-meta", Title: "The page is laid out for a desktop",
		Why:   "Without a viewport tag iOS lays a page out 980 px wide and shrinks it to fit.",
		fixes: []fix{{"", "viewport.html"}},
	},
	{
		ID: "top-bar-lost", Title: "The top bar leaves the screen",
		Why:   "Safari pans the whole page up to show a low field, and pinned elements go with it.",
		fixes: []fix{{"", "hold-top.js"}},
	},
	{
		ID: "gap-above-keyboard", Title: "There is a gap above the keyboard",
		Why:   "Safari's pan already covers part of the keyboard's height, and the safe area is behind the keys.",
		fixes: []fix{{"safe-area", "safe-area.css"}, {"", "inset.js"}},
	},
	{
		ID: "layout-not-restored", Title: "The layout does not come back",
		Why:   "What a page changes when the keyboard opens stays changed unless the page also listens for its closing.",
		fixes: []fix{{"focusout", "end-pan.js"}, {"", "restore.js"}},
	},
	{
		ID: "focus-no-keyboard", Title: "The field has the focus but no keyboard",
		Why:   "iOS opens the keyboard only for a touch, or for a focus() made while one is being handled.",
		fixes: []fix{{"focus()", "focus-in-tap.js"}},
	},
	{
		ID: "text-altered", Title: "iOS changes what is typed",
		Why:   "iOS treats every text field as prose: it adds capitals, corrects words and curls quotes.",
		fixes: []fix{{"", "exact-text.html"}},
	},
	{
		ID: "background-scrolls", Title: "The page scrolls behind its modal",
		Why:   "overflow: hidden on the body does not stop Safari from scrolling to a field.",
		fixes: []fix{{"", "keep-scroll.js"}},
	},
	{
		ID: "bar-covered", Title: "A pinned bar is behind the keyboard",
		Why:   "The keyboard covers the bottom of the layout viewport. For a tab bar or a consent bar that is usually fine.",
		fixes: []fix{{"", "lift.js"}},
	},
	{
		ID: "below-toolbar", Title: "Controls are behind Safari's bar", doc: "layout.md",
		Why:   "100vh is the height of the screen with Safari's bars collapsed, and they collapse only when the document scrolls.",
		fixes: []fix{{"", "dynamic-height.css"}},
	},
	{
		ID: "under-notch", Title: "Controls are under the notch or the home indicator", doc: "layout.md",
		Why:   "With viewport-fit=cover Safari no longer keeps the page inside the safe area, and leaves that to the page.",
		fixes: []fix{{"", "insets.css"}},
	},
	{
		ID: "wider-than-screen", Title: "The page is wider than the screen", doc: "layout.md",
		Why:   "One element that reaches past the side widens the whole document, which then slides under the finger.",
		fixes: []fix{{"overflow-wrap", "break-text.css"}, {"", "fit-width.css"}},
	},
}

func ruleOf(id string) rule {
	if at := slices.IndexFunc(rules, func(r rule) bool { return r.ID == id }); at >= 0 {
		return rules[at]
	}
	return rule{ID: id, Title: id}
}

// Manual is the address of the rule's entry in the manual.
func (r rule) Manual() string { return manual + cmp.Or(r.doc, "keyboard.md") + "#" + r.ID }

//go:embed fixes
var fixFiles embed.FS

type snippet struct{ Language, Text string }

// In a fix, ELEMENT is the element at fault, FIELD is the field that was tapped, and ELEMENTS is all that have the fault.
var slots = regexp.MustCompile(`\b(ELEMENTS?|FIELD)\b`)

// snippetFor is the code that mends a cause, with the page's own selectors where they will outlast a build.
func snippetFor(run check.Run, cause check.Cause) snippet {
	fixes := ruleOf(cause.Rule).fixes
	at := slices.IndexFunc(fixes, func(f fix) bool { return strings.Contains(cause.Fix, f.words) })
	if at < 0 {
		return snippet{}
	}
	text, _ := fixFiles.ReadFile("fixes/" + fixes[at].file + ".txt") // a test reads every one
	_, lead := sighted(run, cause.Seen[0])
	var all []string
	for _, seen := range cause.Seen {
		_, f := sighted(run, seen)
		all = append(all, f.Elements()...)
	}
	slices.Sort(all)
	values := map[string]string{
		"ELEMENT": selectorOr(".your-element", lead.Element), "FIELD": selectorOr(".your-field", lead.Fields[:min(1, len(lead.Fields))]...),
		"ELEMENTS": selectorOr("input, textarea, select, [contenteditable]", slices.Compact(all)...),
	}
	filled := slots.ReplaceAllStringFunc(strings.TrimSpace(string(text)), func(slot string) string { return values[slot] })
	return snippet{path.Ext(fixes[at].file)[1:], filled}
}

func selectorOr(otherwise string, selectors ...string) string {
	const most = 4
	if len(selectors) > most || slices.ContainsFunc(selectors, func(s string) bool { return !handWritten.MatchString(s) }) {
		return otherwise
	}
	return strings.Join(selectors, ", ")
}

// codeInProse finds what a fix's sentences quote from HTML, CSS and JavaScript.
var codeInProse = regexp.MustCompile(strings.Join([]string{
	`<meta [^>]+>`, `@media \([^)]+\)`, `[a-z-]+="[^"]*"( [a-z-]+="[^"]*")*`, `\b\w+\([^()]*\)(\.\w+)?`,
	`\b(document|visualViewport)(\.\w+)*( - visualViewport\.\w+)*`, `\b(font-size|overflow|overflow-y): \w+`,
	`\b(maximum-scale=1|100[ds]?vh|max-height|scroll-padding|padding-bottom|aria-busy|interactive-widget|inputmode|innerHeight|scrollY|scrollTo|focusout)\b`,
	`:focus-within`,
}, "|"))

type prosePart struct {
	Text string
	Code bool
}

func markCode(prose string) []prosePart {
	var parts []prosePart
	end := 0
	for _, at := range codeInProse.FindAllStringIndex(prose, -1) {
		parts, end = append(parts, prosePart{prose[end:at[0]], false}, prosePart{prose[at[0]:at[1]], true}), at[1]
	}
	return append(parts, prosePart{prose[end:], false})
}
