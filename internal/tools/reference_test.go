package tools

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/tools.md")

const referencePath = "../../docs/tools.md"

const referenceIntroduction = `# Tools

<!-- "make docs" writes this page from the table in internal/tools. -->

An agent calls these over MCP, and a shell with ~ios-safari call TOOL~; [agents.md](agents.md) shows how. All %d are
offered unless the server has ~--tools core~, which leaves the %d marked ★. Actions on one phone take turns. A tool
marked ⇉ does not wait for them, so it answers while a page is stuck.

An argument is text unless its entry says otherwise, and times are seconds unless the name ends in ~ms~. A result is
JSON, or text for a log or an outline, and is cut at %d characters. A failure is an ~isError~ result.

A tool that *reads* changes nothing. One that *writes* leaves the page alone, but can write a file or empty a log. One
that *adjusts* loses nothing and is safe to repeat. One that *discards* throws something away. To one that *acts*, the
page may do anything in answer.

`

var effectNames = map[Effect]string{Reads: "Reads", Adjusts: "Adjusts", Acts: "Acts", Discards: "Discards"}

func effectName(tool Tool) string {
	if tool.Effect == Reads && tool.writes {
		return "Writes"
	}
	return effectNames[tool.Effect]
}

func TestReferenceIsCurrent(t *testing.T) {
	page := reference()
	if *update {
		if err := os.WriteFile(referencePath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(referencePath); err != nil || string(committed) != page {
		t.Error("docs/tools.md is stale: run `make docs`")
	}
}

func reference() string {
	var page strings.Builder
	fmt.Fprintf(&page, strings.ReplaceAll(referenceIntroduction, "~", "`"), len(All()), len(Core()), maxResultChars)
	var links []string
	for _, tool := range All() {
		links = append(links, fmt.Sprintf("[`%s`](#%[1]s)", tool.Name))
	}
	page.WriteString(strings.Join(links, ", ") + "\n")

	shared := sharedArguments()
	page.WriteString("\n## Shared arguments\n\nA tool's entry only names these.\n\n")
	for i, argument := range shared {
		var where string
		if i > 0 && shared[i-1].name == argument.name {
			where = " in `" + strings.Join(argument.tools, "`, `") + "`"
		}
		fmt.Fprintf(&page, "- `%s`%s%s\n", argument.name, where, argument.meaning)
	}
	for _, tool := range All() {
		page.WriteString(toolEntry(tool, shared))
	}
	return page.String()
}

// argument is one meaning of a name, and the tools in which it has that meaning.
type argument struct {
	name, meaning string
	tools         []string
}

// sharedArguments are those that three tools or more have. Of a name's meanings, the commonest comes first.
func sharedArguments() []argument {
	var all []argument
	for _, tool := range All() {
		for _, p := range tool.Params {
			i := indexOfArgument(all, p)
			if i < 0 {
				i = len(all)
				all = append(all, argument{name: p.Name, meaning: meaningOf(p)})
			}
			all[i].tools = append(all[i].tools, tool.Name)
		}
	}
	shared := slices.DeleteFunc(all, func(a argument) bool { return len(a.tools) < 3 })
	slices.SortStableFunc(shared, func(a, b argument) int { return cmp.Or(cmp.Compare(a.name, b.name), len(b.tools)-len(a.tools)) })
	return shared
}

func indexOfArgument(arguments []argument, p Param) int {
	return slices.IndexFunc(arguments, func(a argument) bool { return a.name == p.Name && a.meaning == meaningOf(p) })
}

// meaningOf is what follows an argument's name: " (integer; 1 to 6; default 3): Divides the screen's pixels."
func meaningOf(p Param) string {
	var kind []string
	switch {
	case p.ItemType != "":
		kind = append(kind, p.ItemType+"s")
	case p.Type != "string":
		kind = append(kind, p.Type)
	}
	if limits := p.Limits(); limits != "" {
		kind = append(kind, strings.NewReplacer("at least ", "≥", " to ", "–").Replace(limits))
	}
	var meaning string
	if kind != nil {
		meaning = " (" + strings.Join(kind, "; ") + ")"
	}
	if explanation := p.Explanation(); explanation != "" {
		meaning += ": " + prose(explanation)
	}
	return meaning
}

func toolEntry(tool Tool, shared []argument) string {
	var marks string
	if tool.Core {
		marks += "★"
	}
	if tool.outOfTurn {
		marks += "⇉"
	}
	var entry strings.Builder
	about := strings.TrimSpace(tool.Description + " " + tool.Details)
	fmt.Fprintf(&entry, "\n## %s\n\n*%s*%s. %s\n", tool.Name, effectName(tool), marks, prose(about))
	if len(tool.Params) > 0 {
		entry.WriteString("\n")
	}
	var named []string
	for _, p := range tool.Params {
		if indexOfArgument(shared, p) >= 0 {
			named = append(named, "`"+p.Name+"`")
		} else {
			fmt.Fprintf(&entry, "- `%s`%s\n", p.Name, meaningOf(p))
		}
	}
	if named != nil {
		fmt.Fprintf(&entry, "- Shared: %s\n", strings.Join(named, ", "))
	}
	return entry.String()
}

// prose keeps a tag's name from being read as HTML, outside code spans.
func prose(text string) string {
	spans := strings.Split(text, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.ReplaceAll(spans[i], "<", `\<`)
	}
	return strings.Join(spans, "`")
}
