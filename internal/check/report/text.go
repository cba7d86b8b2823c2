// Package report presents a keyboard check: as text for a terminal, as JUnit for CI, as one HTML file, and as
// screenshots with the faults outlined.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

// Terminal is how text may be laid out.
type Terminal struct {
	Width  int // 0: do not wrap
	Colour bool
}

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	blue   = "1;34"

	indent = "           "
)

// Text writes the report that a person reads.
func Text(w io.Writer, run check.Run, t Terminal) error {
	out := &printer{Terminal: t}
	for _, page := range run.Pages {
		out.page(page)
	}
	colour := map[check.Verdict]string{check.OK: green, check.Problems: red}[run.Verdict]
	fmt.Fprintf(out, "%s %s\n", out.paint(cmp.Or(colour, yellow), verdictWords(run.Verdict)+":"), tally(run))
	if run.Device != "" {
		fmt.Fprintln(out, out.paint(dim, sourceWords(run.Source)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// JSON writes the report that a program reads.
func JSON(w io.Writer, run check.Run) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(run)
}

type printer struct {
	Terminal
	strings.Builder
}

func (p *printer) page(page check.Page) {
	fmt.Fprintln(p, p.paint(bold, Plain(page.Name())))
	if page.LoadedURL != "" && !strings.Contains(page.LoadedURL, strings.TrimSuffix(page.URL, "/")) {
		p.heading(dim, "moved", "to "+Plain(page.LoadedURL))
	}
	if page.Error != "" {
		p.heading(red, "failed", "the page was not checked")
		p.paragraph(page.Error)
	}
	for _, f := range page.Findings {
		colour := map[keyboard.Level]string{keyboard.Error: red, keyboard.Warning: yellow, keyboard.Note: blue}[f.Level]
		p.heading(colour, string(f.Level), p.paint(bold, f.Rule)+"  "+Plain(f.Element))
		p.paragraph(f.Message)
		p.paragraph("Fix: " + f.Fix)
		if where := whereSeen(f); where != "" {
			p.paragraph(where)
		}
	}
	for _, omitted := range page.Unchecked {
		p.heading(yellow, "missed", Plain(omitted.Element)+" could not be checked")
		p.paragraph(omitted.Reason)
	}
	for _, group := range byReason(page.Skipped) {
		p.heading(dim, "skipped", Plain(some(group.Elements)+": "+group.Reason))
	}
	switch page.Verdict {
	case check.OK:
		p.heading(green, "ok", count(len(page.Fields), "field")+" checked")
	case check.NothingChecked:
		p.heading(yellow, "nothing", "no text field to check on this page, so nothing was checked")
		p.paragraph("If a tap reveals the fields, name its target with --open SELECTOR.")
	default:
	}
	fmt.Fprintln(p)
}

func (p *printer) heading(colour, label, text string) {
	fmt.Fprintf(p, "  %s %s\n", p.paint(colour, fmt.Sprintf("%-8s", label)), text)
}

func (p *printer) paragraph(text string) {
	line := indent
	for word := range strings.FieldsSeq(Plain(text)) {
		if line != indent && p.Width > 0 && utf8.RuneCountInString(line+word) > p.Width {
			fmt.Fprintln(p, strings.TrimRight(line, " "))
			line = indent
		}
		line += word + " "
	}
	fmt.Fprintln(p, strings.TrimRight(line, " "))
}

func (p *printer) paint(colour, text string) string {
	if !p.Colour {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

// Plain spells out the characters that a terminal would obey instead of showing.
func Plain(text string) string {
	var out strings.Builder
	for _, c := range text {
		if unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}
