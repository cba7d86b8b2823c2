package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Every report has one word for each way of leaving something out.
const (
	notChecked = "not checked" // it should have been, and could not be
	skipped    = "skipped"     // no user can type in it
	passedOver = "passed over" // a link or a button that might have done harm, or was beyond the limit
)

var levels = []rules.Level{rules.Error, rules.Warning, rules.Note}

func verdictWords(v check.Verdict) string {
	return map[check.Verdict]string{
		check.OK: "OK", check.Problems: "Problems", check.Incomplete: "Incomplete", check.NothingChecked: "Nothing was checked",
	}[v]
}

// headline is the run's verdict in words, and the verdict that gives them their colour.
func headline(run check.Run) (string, check.Verdict) {
	if run.Verdict != check.Problems {
		return verdictWords(run.Verdict), run.Verdict
	}
	switch {
	case run.FailOn == rules.Error && run.ExitStatus(rules.Error) == 0 && !run.Causes[0].Known:
		return "Passed with warnings", check.OK
	case !run.Causes[0].Known && run.Causes[0].Level.AtLeast(rules.Warning):
		return verdictWords(check.Problems), check.Problems
	case run.ExitStatus(rules.Warning) == 0:
		return "No new problems", check.OK
	}
	return verdictWords(check.Incomplete), check.Incomplete
}

// Summary is the first line of every report: the verdict, and how much it covers.
func Summary(run check.Run) string {
	text, verdict := headline(run)
	c := run.Coverage
	covered := count(c.FieldsChecked, "field")
	if c.FieldsChecked == 0 && slices.ContainsFunc(run.Pages, check.Page.AskedLayout) {
		covered = "the layout, with no field"
	}
	switch verdict {
	case check.OK:
		text += " for " + covered
	case check.Problems:
		text += " in " + covered
	case check.Incomplete:
		text += " after " + covered
	default:
	}
	more := " more"
	if c.FieldsChecked == 0 {
		more = ""
	}
	text += ifAny(c.FieldsHidden, "; %d"+more+" "+isOrAre(c.FieldsHidden)+" hidden")
	text += ifAny(c.FieldsUnchecked, "; %d could not be checked")
	if pages := c.PagesUnchecked + len(run.NotReached); pages > 0 {
		text += "; " + count(pages, "page") + " could not be checked"
	}
	return text
}

func isOrAre(n int) string {
	if n == 1 {
		return "is"
	}
	return "are"
}

// wayToHidden follows the summary of a run that has hidden fields.
func wayToHidden(run check.Run) string {
	if run.Coverage.FieldsHidden == 0 {
		return ""
	}
	if slices.ContainsFunc(run.Pages, func(p check.Page) bool { return p.Explored }) {
		return "Exploring did not reach what is hidden: it may need a login, or steps in a --config file."
	}
	return "Reach hidden fields with --explore, --open SELECTOR, or steps in a --config file."
}

func sourceWords(s check.Source) string {
	for _, detail := range []string{s.System, s.Pose} {
		if detail != "" {
			s.Phone += ", " + detail
		}
	}
	if u := s.Unjudged; u != nil {
		return fmt.Sprintf("Device %s (%s), which is experimental: the phone's own Safari and keyboard, with scripts in place of real touches. "+
			"Not judged that way: %s on the keys; %s after a drag; %s after Next.",
			s.Device, s.Phone, strings.Join(u.OnKeys, ", "), strings.Join(u.AfterDrag, ", "), strings.Join(u.AfterNext, ", "))
	}
	if s.Keyboard == "ios" {
		return fmt.Sprintf("Device %s (%s): Safari and the keyboard are iOS's own.", s.Device, s.Phone)
	}
	return fmt.Sprintf("Device %s (%s): real WebKit with a modelled keyboard, not iOS.", s.Device, s.Phone)
}

func stamp(run check.Run) string {
	return fmt.Sprintf("Checked on %s by ios-safari %s.", run.Started.Format("2 January 2006 at 15:04 MST"), run.Version)
}

// found counts the findings of pages by level, apart from those in the baseline.
func found(pages ...check.Page) string {
	byLevel, known := map[rules.Level]int{}, 0
	for _, page := range pages {
		for _, f := range page.Findings {
			if f.Known {
				known++
			} else {
				byLevel[f.Level]++
			}
		}
	}
	var parts []string
	for _, level := range levels {
		if byLevel[level] > 0 {
			parts = append(parts, count(byLevel[level], string(level)))
		}
	}
	if known > 0 {
		parts = append(parts, count(known, "known finding"))
	}
	return strings.Join(parts, ", ")
}

// tally is what the run found, in one sentence.
func tally(run check.Run) string {
	text := count(run.Coverage.FieldsChecked, "field") + " on " + count(len(run.Pages), "page")
	if len(run.Causes) > 0 {
		text = found(run.Pages...) + " in " + text
	}
	if slices.ContainsFunc(run.Causes, func(c check.Cause) bool { return len(c.Seen) > 1 }) {
		text += ", from " + count(len(run.Causes), "cause")
	}
	return text + "."
}

// coverage says what the run saw and what it did not, in a sentence or more.
func coverage(run check.Run) []string {
	var fieldless, lacking, mended int
	var ignored, caveats []string
	for _, page := range run.Pages {
		caveats = append(caveats, page.Caveats...)
		if page.Verdict == check.NothingChecked {
			fieldless++
		}
		if page.Error == "" && len(ownFailures(page)) > 0 {
			lacking++
		}
		mended += page.Mended
		for _, field := range page.Fields {
			ignored = append(ignored, field.Ignored...)
		}
	}
	c := run.Coverage
	pages := fmt.Sprintf("Pages: %d checked", c.Pages-c.PagesUnchecked-fieldless-lacking) +
		ifAny(lacking, ", %d checked without all their styles and scripts") + ifAny(fieldless, ", %d with no field to check") +
		ifAny(c.PagesUnchecked+len(run.NotReached), ", %d "+notChecked) + "."
	fields := fmt.Sprintf(" Fields: %d checked, %d %s, %d %s.", c.FieldsChecked, c.FieldsSkipped, skipped, c.FieldsUnchecked, notChecked)
	sentences := []string{pages + fields}
	if slices.Sort(ignored); len(ignored) > 0 {
		sentences = append(sentences, "Rules ignored: "+strings.Join(slices.Compact(ignored), ", ")+".")
	}
	if mended > 0 {
		sentences = append(sentences,
			"The baseline has "+count(mended, "finding")+" that no page shows any more: run again with --update-baseline.")
	}
	sentences = append(sentences, slices.Compact(slices.Sorted(slices.Values(caveats)))...)
	if patches := aboutPatches(run); patches != "" {
		sentences = append(sentences, patches)
	}
	if run.Unfinished != "" {
		sentences = append(sentences, "The run is unfinished: "+run.Unfinished+".")
	}
	return sentences
}

func ifAny(n int, format string) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

// looked is what the check of a page looked at.
func looked(page check.Page) string {
	if page.AskedLayout() {
		return "the layout and " + count(len(page.Fields), "field")
	}
	return count(len(page.Fields), "field")
}

// outcome is how one page fared, in a few words.
func outcome(page check.Page) string {
	if page.Error != "" && len(page.Fields) == 0 {
		return notChecked
	}
	text := looked(page) + " checked"
	if page.Verdict == check.NothingChecked {
		text = "no field to check"
	}
	if len(page.Findings) > 0 {
		text = found(page) + " in " + looked(page)
	}
	text += ifAny(len(page.Skipped), ", %d "+skipped) + ifAny(len(page.Unchecked), ", %d "+notChecked)
	if page.Error != "" {
		text += ", the rest " + notChecked
	}
	if n := len(page.FailedResources); n > 0 {
		text += ", " + count(n, "file") + " did not load"
	}
	return text
}

// whyNothing explains a page whose verdict is that nothing was checked.
func whyNothing(page check.Page) string {
	if len(page.Skipped) > 0 {
		return "every text field on this page was skipped, so nothing was checked"
	}
	return "no text field to check on this page, so nothing was checked"
}

const howToReveal = "If a tap reveals the fields, name its target with --open SELECTOR, or try --explore."

// A gap is something that keeps a page from being seen whole.
type gap struct {
	What, Why string
	Picture   *figure
}

func gapsOf(page check.Page) []gap {
	var gaps []gap
	if page.Error != "" {
		gaps = append(gaps, gap{What: "the page", Why: page.Error})
	}
	for _, failed := range ownFailures(page) {
		why := failureWords(failed) + ". The page is not as its users see it."
		if page.File != "" {
			why += " If the file is outside the page's folder, name the site's top folder with --root."
		}
		gaps = append(gaps, gap{What: "the page's true look", Why: why})
	}
	for _, omitted := range page.Unchecked {
		missed := page.Missed[omitted.Element]
		left := gap{What: omitted.Element, Why: omitted.Reason}
		if missed.Name != "" {
			left.What = label(omitted.Element, check.Identity{Name: missed.Name})
		}
		if missed.Picture != nil && missed.Picture.File != "" {
			left.Picture = figureOf(*missed.Picture)
		}
		gaps = append(gaps, left)
	}
	return gaps
}

func ownFailures(page check.Page) []check.FailedResource {
	return slices.DeleteFunc(slices.Clone(page.FailedResources), func(r check.FailedResource) bool { return !r.Own })
}

func failureWords(failed check.FailedResource) string {
	return fmt.Sprintf("The %s %s did not load (%s)", strings.Replace(failed.Kind, "stylesheet", "style sheet", 1), failed.URL, failed.Reason)
}

// movedTo is where a page ended up, if that is more than another spelling of its address.
func movedTo(page check.Page) string {
	if page.Error != "" || strings.Contains(page.LoadedURL, strings.TrimSuffix(page.URL, "/")) {
		return ""
	}
	return page.LoadedURL
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A selector that someone wrote has no digit, no escape and no step into a frame. Others are new in the next build.
var handWritten = regexp.MustCompile(`^(?:[#.]?[A-Za-z][A-Za-z_-]*|\[[a-z-]+="[A-Za-z _.-]+"\]| > )+$`)

// label is an element as its author knows it.
func label(selector string, identity check.Identity) string {
	text := identity.Name
	if handWritten.MatchString(selector) && !strings.Contains(text, selector) {
		text = selector + "  " + text
	}
	if identity.Component != "" {
		text += " in " + identity.Component
	}
	return text
}

func namesOf(page check.Page, selectors []string) []string {
	var names []string
	for _, selector := range selectors {
		names = append(names, page.Identify(selector).Name)
	}
	return names
}

// whereSeen names the fields that brought a finding out, unless its heading has said it all.
func whereSeen(page check.Page, f check.Finding) string {
	var text string
	switch {
	case len(f.Fields) > 1:
		text = "Seen on " + count(len(f.Fields), "field") + ": " + some(namesOf(page, f.Fields))
	case len(f.Fields) == 1 && !f.AboutField():
		text = "Seen on " + some(namesOf(page, f.Fields))
	}
	if len(f.New) > 0 {
		text += ". New on " + some(namesOf(page, f.New))
	}
	return text
}

func some(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

type omissions struct {
	Reason   string
	Elements []string
}

func byReason(all []check.Omission) []omissions {
	var groups []omissions
	for _, omitted := range all {
		i := slices.IndexFunc(groups, func(g omissions) bool { return g.Reason == omitted.Reason })
		if i < 0 {
			i, groups = len(groups), append(groups, omissions{Reason: omitted.Reason})
		}
		groups[i].Elements = append(groups[i].Elements, omitted.Element)
	}
	return groups
}

// sighted is the page and the finding that a sighting stands for.
func sighted(run check.Run, s check.Sighting) (check.Page, check.Finding) {
	return run.Pages[s.Page], run.Pages[s.Page].Findings[s.Finding]
}

// elementNames are those of everything that has a cause's fault, each once.
func elementNames(run check.Run, cause check.Cause) []string {
	var names []string
	listed := map[string]bool{}
	for _, seen := range cause.Seen {
		page, f := sighted(run, seen)
		for _, name := range namesOf(page, f.Elements()) {
			if !listed[name] {
				names, listed[name] = append(names, name), true
			}
		}
	}
	return names
}
