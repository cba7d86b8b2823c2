package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A snippet is one part of a patch, as it is pasted.
type snippet struct{ Language, Where, Text string }

func snippetsOf(patch *rules.Patch) []snippet {
	if patch == nil || !patch.Proven {
		return nil
	}
	var attributes []string
	for _, name := range slices.Sorted(maps.Keys(patch.Attributes)) {
		attributes = append(attributes, strings.TrimSuffix(fmt.Sprintf("%s=%q", name, patch.Attributes[name]), `=""`))
	}
	parts := []snippet{
		{"html", "Set on " + patch.Target, strings.Join(attributes, " ")},
		{"html", "In the head", patch.Head},
		{"css", "In a style sheet", strings.TrimSpace(patch.CSS)},
		{"js", "In a script, once for the whole page", strings.TrimSpace(patch.Script)},
	}
	return slices.DeleteFunc(parts, func(part snippet) bool { return part.Text == "" })
}

// The files in which --out has every patch.
const (
	patchSheet   = "patches.css"
	patchScript  = "patches.js"
	patchHeading = "/* Patches by ios-safari. Those of each page were tried in it together, and held. */\n"
)

var patchFile = outfile.Text("patches by ios-safari", `^/\* Patches by ios-safari\.`).Shared()

// allPatches leaves out those of a page on which they did not hold together.
func allPatches(run check.Run) rules.Patch {
	var patches []rules.Patch
	for _, page := range run.Pages {
		for _, f := range page.Findings {
			if f.Patch != nil && page.PatchesHold {
				patches = append(patches, *f.Patch)
			}
		}
	}
	return rules.Files(patches...)
}

// aboutPatches says what the files hold, and what they lack. It is empty for a run with no patch.
func aboutPatches(run check.Run) string {
	var written, apart, unpatched int
	for _, page := range run.Pages {
		for _, f := range page.Findings {
			switch {
			case f.Patch != nil && page.PatchesHold:
				written++
			case f.Patch != nil:
				apart++
			case f.IsProblem() && !f.Known:
				unpatched++
			}
		}
	}
	if written == 0 {
		return ""
	}
	return fmt.Sprintf("%s and %s, beside the HTML report, mend %s.", patchSheet, patchScript, count(written, "finding")) +
		ifAny(apart, " The patches of %d more held only one by one, and are not in them.") +
		ifAny(unpatched, " No patch mends the other %d.")
}

// placesOf is where a finding is in the source, as file:line.
func placesOf(f rules.Finding) string {
	var places []string
	if f.Source != nil {
		places = append(places, f.Source.String())
	}
	if f.Style != nil {
		places = append(places, "style "+f.Style.String()+" ("+f.Style.Selector+")")
	}
	return strings.Join(places, ", ")
}

var (
	annotationText     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations has a command of GitHub Actions for each new problem that has a place.
func Annotations(run check.Run) string {
	var text strings.Builder
	for _, cause := range run.Causes {
		line := cmp.Or(cause.Style, cause.Source)
		if line != nil && !cause.Known && cause.Level.AtLeast(rules.Warning) {
			fmt.Fprintf(&text, "::%s file=%s,line=%d,title=%s::%s\n", cause.Level, annotationProperty.Replace(printable.Line(line.File)),
				line.Line, cause.Rule, annotationText.Replace(printable.Line(cause.Message+" "+cause.Fix)))
		}
	}
	return text.String()
}
