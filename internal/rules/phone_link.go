package rules

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// The served HTML has a phone number in plain text, which iOS wraps in a link as it parses. A framework that then adopts
// the markup finds a link where it expects text. Apple's detector is closed, so only clear shapes are looked for.
//
// Level: error if a script then fails; warning if the markup is marked for hydration; otherwise a note.
//
// Fix: `<meta name="format-detection" content="telephone=no">`, and `tel:` links of your own.
//
// Silent for: a page with that tag, text that a script made, dates, prices, numbers in links, controls and code.
var _ = define(Rule{
	ID: "phone-link", Topic: IPhone, Rank: 380,
	Title: "iOS turns a number into a link",
	Why:   "Safari on an iPhone puts a tel: link around phone-like text before any script sees the page.",
	At:    []Moment{AtRest},
	Judge: phoneLink,
})

// Served is what the rules need of the page's HTML as the server sent it.
type Served struct {
	PhoneNumber string `json:"phoneNumber,omitzero"` // the first that iOS would link
	Hydrated    bool   `json:"hydrated,omitzero"`    // a framework's mark stands beside such a number
}

var (
	phoneShape = regexp.MustCompile(`(?:^|[\s:])((?:\+?1[ .-])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}` +
		`|\+\d{1,3}(?: \d{2,4}){3,4})(?:$|[\s,;]|\.(?:\s|$))`)
	// unlinked are the elements in which no link is made: see disallowTelephoneNumberParsing in WebKit's HTMLTreeBuilder.cpp.
	unlinked      = strings.Fields("a button input select textarea script style tt pre code head template noscript svg")
	hydrationMark = regexp.MustCompile(`^(\s*|/?\$.?|[\[\]]!?|slot|\?lit.*|/?lit-.*)$`)
	hydrationFail = regexp.MustCompile(`(?i)hydrat|markup|mismatch|React error #(418|423|425)`)
)

// ReadServed finds out what iOS would make of a page's HTML.
func ReadServed(markup string) (served Served) {
	if !phoneShape.MatchString(strings.NewReplacer("<", " ", ">", " ").Replace(markup)) {
		return Served{}
	}
	document, _ := html.Parse(strings.NewReader(markup)) // only reading can fail
	isMark := func(n *html.Node) bool {
		return n != nil && n.Type == html.CommentNode && hydrationMark.MatchString(n.Data)
	}
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && node.Data == "meta" && turnsDetectionOff(node) {
			return Served{}
		}
		if node.Type != html.TextNode {
			continue
		}
		number := phoneShape.FindStringSubmatch(node.Data)
		around := slices.Collect(node.Ancestors())
		if number == nil || slices.ContainsFunc(around, func(n *html.Node) bool { return slices.Contains(unlinked, n.Data) }) {
			continue
		}
		if marked := isMark(node.PrevSibling) || isMark(node.NextSibling); served.PhoneNumber == "" || marked && !served.Hydrated {
			served = Served{number[1], marked}
		}
	}
	return served
}

func turnsDetectionOff(meta *html.Node) bool {
	return slices.ContainsFunc(meta.Attr, func(a html.Attribute) bool {
		return a.Key == "content" && strings.Contains(strings.ToLower(strings.ReplaceAll(a.Val, " ", "")), "telephone=no")
	})
}

func phoneLink(v View) []Finding {
	served := reading[Served](v, "served")
	if served.PhoneNumber == "" {
		return nil
	}
	level, outcome := Note, "Nothing failed for that."
	errors := reading[[]Thrown](v, "errors")
	switch at := slices.IndexFunc(errors, func(thrown Thrown) bool { return hydrationFail.MatchString(thrown.Text) }); {
	case at >= 0:
		level, outcome = Error, "A script then failed to adopt the markup: "+strings.SplitN(errors[at].Text, "\n", 2)[0]
	case served.Hydrated:
		level, outcome = Warning, "A framework adopts that text, and will find a link in its place."
	}
	// The link is made as the page is parsed, so a tag that came later could not be tried.
	remedy := fix{words: `Put <meta name="format-detection" content="telephone=no"> in the head, and write tel: links yourself.`}
	return v.only(level, Box{Selector: "head"}, remedy, "iOS makes a link of %q in the served HTML. %.220s", served.PhoneNumber, outcome)
}
