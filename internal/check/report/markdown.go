package report

import (
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A comment on GitHub holds 65,536 characters. Each part of the summary stops at its share of them.
const (
	maxTableBytes = 14_000
	maxFixBytes   = 26_000
	maxGapBytes   = 12_000
	maxCellRunes  = 400
)

// Markdown is a summary for a pull request.
func Markdown(run check.Run) []byte {
	var out strings.Builder
	_, verdict := headline(run)
	mark, ok := map[check.Verdict]string{check.OK: "✅", check.Problems: "❌"}[verdict]
	if !ok {
		mark = "⚠️"
	}
	fmt.Fprintf(&out, "## %s iOS keyboard check: %s\n\n%s\n\n", mark, Summary(run), strings.TrimSpace(tally(run)+" "+wayToHidden(run)))
	for _, sentence := range coverage(run) {
		fmt.Fprintf(&out, "%s\n\n", markdownText(sentence))
	}
	var rows, fixes, gaps []string
	for _, cause := range run.Causes {
		if !cause.Known {
			rows, fixes = append(rows, causeRow(run, cause)), append(fixes, causeFix(cause))
		}
	}
	for _, page := range run.Pages {
		for _, gap := range gapsOf(page) {
			gaps = append(gaps, fmt.Sprintf("- %s, %s: %s\n", markdownCode(page.Name()), markdownText(gap.What), markdownText(gap.Why)))
		}
	}
	for _, name := range run.NotReached {
		gaps = append(gaps, "- "+markdownCode(name)+": the run did not get to it\n")
	}
	section(&out, "| Level | Rule | Element | Pages |\n|---|---|---|---|\n", rows, maxTableBytes)
	section(&out, "### How to mend them\n\n", fixes, maxFixBytes)
	section(&out, "### Not checked\n\n", gaps, maxGapBytes)
	if run.Device != "" {
		out.WriteString(sourceWords(run.Source) + " ")
	}
	return []byte(out.String() + stamp(run) + "\n")
}

func section(out *strings.Builder, heading string, entries []string, room int) {
	if len(entries) == 0 {
		return
	}
	out.WriteString(heading)
	for i, entry := range entries {
		if room -= len(entry); room < 0 {
			fmt.Fprintf(out, "\nAnd %d more, which the HTML report has.\n", len(entries)-i)
			break
		}
		out.WriteString(entry)
	}
	out.WriteString("\n")
}

func causeRow(run check.Run, cause check.Cause) string {
	element := markdownList(elementNames(run, cause), 3)
	if cause.Component != "" {
		element += " in " + markdownCode(cause.Component)
	}
	return fmt.Sprintf("| %s | [%s](%s) | %s | %s |\n",
		cause.Level, cause.Rule, rules.Named(cause.Rule).Manual(), element, markdownList(cause.Pages, 3))
}

func causeFix(cause check.Cause) string {
	rule := rules.Named(cause.Rule)
	var text strings.Builder
	fmt.Fprintf(&text, "<details><summary>%s</summary>\n\n%s: %s\n\n", rule.Title, markdownCode(cause.Name), markdownText(cause.Message))
	for _, part := range markCode(cause.Fix) {
		if part.Code {
			text.WriteString(markdownCode(part.Text))
		} else {
			text.WriteString(markdownText(part.Text))
		}
	}
	if places := placesOf(rules.Finding{Source: cause.Source, Style: cause.Style}); places != "" {
		text.WriteString("\n\nAt " + markdownCode(places))
	}
	for _, part := range snippetsOf(cause.Patch) {
		// No selector of a patch holds a backquote.
		fmt.Fprintf(&text, "\n\nProven patch. %s:\n\n```%s\n%s\n```", markdownText(part.Where), part.Language, part.Text)
	}
	return text.String() + "\n\n</details>\n"
}

func markdownList(names []string, most int) string {
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, markdownCode(name))
	}
	return strings.Join(shown, ", ") + ifAny(len(names)-len(shown), " and %d more")
}

// A page's text must not become markup, a link, a reference to an issue or a mention that notifies someone.
var markdownEscaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"~", `\~`, "$", `\$`, "@", "@&#8203;", "#", "#&#8203;", "://", `\://`, "www.", `www\.`,
)

func markdownText(text string) string { return markdownEscaper.Replace(clip(Plain(text))) }

func markdownCode(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<") {
		return "<code>" + markdownText(text) + "</code>"
	}
	return "`" + clip(Plain(text)) + "`"
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxCellRunes {
		return string(runes[:maxCellRunes]) + "…"
	}
	return text
}
