// Package report presents a keyboard check: as text for a terminal, as JUnit and Markdown for CI, as an HTML file, and
// as screenshots with the faults outlined.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Terminal is how text may be laid out.
type Terminal struct {
	Width  int // 0: do not wrap
	Colour bool
	Again  bool // the run has an --out, from which --finding can check a finding again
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

// Text writes the report that a person reads: first what several pages share, then each page's own.
func Text(w io.Writer, run check.Run, t Terminal) error {
	out := &printer{Terminal: t, shared: map[string]bool{}, scripts: map[string]bool{}}
	words, verdict := headline(run)
	first := out.paint(verdictColour(verdict), Summary(run)+".") + " " + wayToHidden(run)
	fmt.Fprintf(out, "%s\n\n", strings.TrimSpace(first))
	for _, cause := range run.Causes {
		if len(cause.Pages) > 1 && !cause.Known {
			out.sharedCause(run, cause)
		}
	}
	if len(out.shared) > 0 {
		fmt.Fprintln(out)
	}
	for _, page := range run.Pages {
		out.page(page)
	}
	out.leftOut(run)
	fmt.Fprintf(out, "%s %s\n", out.paint(verdictColour(verdict), words+":"), tally(run))
	for _, sentence := range coverage(run) {
		fmt.Fprintln(out, Plain(sentence))
	}
	if run.Device != "" {
		fmt.Fprintln(out, out.paint(dim, sourceWords(run.Source)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Line is the entry in a log for a page that has just ended, the nth of so many.
func Line(page check.Page, nth, of int) string {
	text := fmt.Sprintf("[%d/%d] %s: %s (%.1f s)", nth, of, page.Name(), outcome(page), page.Took.Seconds())
	if page.Error != "" {
		text += ": " + page.Error
	}
	return Plain(text)
}

func verdictColour(v check.Verdict) string {
	return cmp.Or(map[check.Verdict]string{check.OK: green, check.Problems: red}[v], yellow)
}

// JSON writes the report that a program reads.
func JSON(w io.Writer, run check.Run) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	document := struct {
		Verdict check.Verdict `json:"verdict"`
		Summary string        `json:"summary"`
		check.Run
	}{run.Verdict, strings.TrimSpace(Summary(run) + ". " + wayToHidden(run)), run}
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := w.Write(printable.Document(text.Bytes()))
	return err
}

type printer struct {
	Terminal
	strings.Builder
	shared  map[string]bool // the causes that have been printed for all their pages
	scripts map[string]bool // of patches, that have been printed
}

func (p *printer) sharedCause(run check.Run, cause check.Cause) {
	if len(p.shared) == 0 {
		fmt.Fprintln(p, p.paint(bold, "On several pages"))
	}
	p.shared[cause.ID] = true
	_, f := sighted(run, cause.Seen[0])
	p.finding(f)
	if names := elementNames(run, cause); len(names) > 1 {
		p.paragraph("Seen on " + some(names))
	}
	p.paragraph("On " + count(len(cause.Pages), "page") + ": " + some(cause.Pages))
}

func (p *printer) finding(f check.Finding) {
	colour := map[rules.Level]string{rules.Error: red, rules.Warning: yellow, rules.Note: blue}[f.Level]
	p.heading(colour, string(f.Level), p.paint(bold, f.Rule)+"  "+Plain(label(f.Element, f.Identity)))
	if places := placesOf(f.Finding); places != "" {
		p.paragraph("At " + places)
	}
	p.paragraph(f.Message)
	p.paragraph("Fix: " + f.Fix)
	if p.Again {
		p.paragraph("Check it alone with --finding " + f.ID)
	}
	p.patch(f.Patch)
}

// patch prints a script only once, since many patches share one.
func (p *printer) patch(patch *rules.Patch) {
	for _, part := range snippetsOf(patch) {
		if part.Language == "js" && p.scripts[part.Text] {
			p.paragraph("Proven patch. It also needs the script that is printed above.")
			continue
		}
		p.scripts[part.Text] = true
		p.paragraph("Proven patch. " + part.Where + ":")
		for line := range strings.SplitSeq(part.Text, "\n") {
			fmt.Fprintln(p, indent+"  "+p.paint(dim, printable.Line(line)))
		}
	}
}

func (p *printer) page(page check.Page) {
	fmt.Fprintln(p, p.paint(bold, Plain(page.Name())))
	if to := movedTo(page); to != "" {
		p.heading(dim, "moved", "to "+Plain(to))
	}
	for _, gap := range gapsOf(page) {
		p.heading(yellow, notChecked+":", Plain(gap.What))
		p.paragraph(gap.Why)
	}
	p.findings(page)
	for _, failed := range page.FailedResources {
		if !failed.Own {
			p.heading(dim, "missing", Plain(failureWords(failed)))
		}
	}
	p.omissions(skipped, page.Skipped)
	p.omissions(passedOver+":", page.PassedOver)
	p.touches(page)
	if page.Layout != nil {
		for _, unseen := range page.Layout.Unseen {
			p.paragraph("Not judged, " + unseen)
		}
	}
	switch page.Verdict {
	case check.OK:
		p.heading(green, "ok", looked(page)+" checked")
	case check.NothingChecked:
		p.heading(yellow, "nothing", whyNothing(page))
		p.paragraph(howToReveal)
	default:
	}
	fmt.Fprintln(p)
}

// touches says what the check tapped, and what it kept the page from sending.
func (p *printer) touches(page check.Page) {
	if len(page.Tapped) > 0 {
		p.heading(dim, "tapped", Plain(some(tappedNames(page))))
	}
	for _, held := range page.Held {
		p.heading(dim, "held", Plain(held.String()))
		if held.Note != "" {
			p.paragraph(held.Note)
		}
	}
}

func tappedNames(page check.Page) (names []string) {
	for _, control := range page.Tapped {
		names = append(names, cmp.Or(control.Name, control.Element))
	}
	return names
}

func (p *printer) findings(page check.Page) {
	var shared, known check.Page
	for _, f := range page.Findings {
		switch {
		case f.Known:
			known.Findings = append(known.Findings, f)
		case p.shared[f.Cause]:
			shared.Findings = append(shared.Findings, f)
		default:
			p.finding(f)
			if where := whereSeen(page, f); where != "" {
				p.paragraph(where)
			}
		}
	}
	if len(shared.Findings) > 0 {
		p.heading(verdictColour(page.Verdict), "shared", found(shared)+", shown above")
	}
	for _, f := range known.Findings {
		p.heading(dim, "known", f.Rule+"  "+Plain(some(namesOf(page, f.Elements()))))
	}
}

func (p *printer) leftOut(run check.Run) {
	if len(run.PassedOver) > 0 {
		fmt.Fprintln(p, p.paint(bold, "Links "+passedOver))
		for _, group := range byReason(run.PassedOver) {
			p.heading(dim, strconv.Itoa(len(group.Elements)), Plain(group.Reason))
			p.paragraph(some(group.Elements))
		}
		fmt.Fprintln(p)
	}
	if len(run.NotReached) > 0 {
		fmt.Fprintln(p, p.paint(bold, "Pages "+notChecked))
		p.paragraph(some(run.NotReached))
		fmt.Fprintln(p)
	}
}

func (p *printer) omissions(label string, all []check.Omission) {
	for _, group := range byReason(all) {
		p.heading(dim, label, Plain(some(group.Elements)+": "+group.Reason))
	}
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
func Plain(text string) string { return printable.Line(text) }
