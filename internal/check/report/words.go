package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/keyboard"
)

func verdictWords(v check.Verdict) string {
	return map[check.Verdict]string{
		check.OK: "OK", check.Problems: "Problems", check.Incomplete: "Incomplete", check.NothingChecked: "Nothing was checked",
	}[v]
}

func sourceWords(s check.Source) string {
	if s.Keyboard == "ios" {
		return fmt.Sprintf("Device %s (%s): Safari and the keyboard are iOS's own.", s.Device, s.Phone)
	}
	return fmt.Sprintf("Device %s (%s): real WebKit with a modelled keyboard, not iOS.", s.Device, s.Phone)
}

// tally is the run in one sentence.
func tally(run check.Run) string {
	levels, ignored := map[keyboard.Level]int{}, []string{}
	var fields, unchecked, failed, empty int
	for _, page := range run.Pages {
		fields, unchecked = fields+len(page.Fields), unchecked+len(page.Unchecked)
		if page.Error != "" {
			failed++
		}
		if page.Verdict == check.NothingChecked {
			empty++
		}
		for _, f := range page.Findings {
			levels[f.Level]++
		}
		for _, field := range page.Fields {
			ignored = append(ignored, field.Ignored...)
		}
	}
	var found []string
	for _, level := range []keyboard.Level{keyboard.Error, keyboard.Warning, keyboard.Note} {
		if levels[level] > 0 {
			found = append(found, count(levels[level], string(level)))
		}
	}
	text := count(fields, "field") + " on " + count(len(run.Pages), "page")
	if len(found) > 0 {
		text = strings.Join(found, ", ") + " in " + text
	}
	for _, more := range []struct {
		n          int
		noun, what string
	}{{failed, "page", "failed"}, {empty, "page", "had no field"}, {unchecked, "field", "could not be checked"}} {
		if more.n > 0 {
			text += "; " + count(more.n, more.noun) + " " + more.what
		}
	}
	if slices.Sort(ignored); len(ignored) > 0 {
		text += "; ignored: " + strings.Join(slices.Compact(ignored), ", ")
	}
	return text + "."
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// whereSeen names the fields that brought a finding out, unless its heading has said it all.
func whereSeen(f check.Finding) string {
	switch {
	case len(f.Fields) > 1:
		return "Seen on " + count(len(f.Fields), "field") + ": " + some(f.Fields)
	case len(f.Fields) == 1 && f.Fields[0] != f.Element:
		return "Seen on " + f.Fields[0]
	}
	return ""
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
