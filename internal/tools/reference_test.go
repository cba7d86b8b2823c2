package tools

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/tools.md")

const referencePath = "../../docs/tools.md"

const referenceIntroduction = `# Tools

<!-- "make docs" writes this page from the table in internal/tools. -->

An agent calls these over MCP, and a shell with ~ios-safari call TOOL~ ([cli.md](cli.md)). All %d are offered unless
the server has ~--tools core~, which leaves the %d marked ★.

- A result is compact JSON, or plain text for a log or an outline. A picture follows it as an image block.
- A failure is an ~isError~ result that says what was seen and what to do next.
- A result over %d characters is cut, and says so. Where a tool has ~max_chars~, that raises the limit.
- A tool that writes a file keeps it to its owner, and replaces only an empty file or one of the same kind.
- Times are seconds unless the name ends in ~ms~.
- Actions on one phone take turns. A tool marked ⇉ does not wait for them, so it answers while a page is stuck.

| Tool | | Does |
|---|---|---|
`

var effectNotes = map[Effect]string{
	Reads:    "Read-only.",
	Adjusts:  "Loses nothing, and is safe to repeat.",
	Acts:     "The page may do anything in answer.",
	Discards: "Throws something away.",
}

func effectNote(tool Tool) string {
	if tool.Effect == Reads && tool.writes {
		return "Leaves the page alone, but can write a file or empty a log."
	}
	return effectNotes[tool.Effect]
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
	for _, tool := range All() {
		var marks string
		if tool.Core {
			marks += "★"
		}
		if tool.outOfTurn {
			marks += "⇉"
		}
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s |\n", tool.Name, marks, cell(tool.Summary()))
	}
	for _, tool := range All() {
		fmt.Fprintf(&page, "\n## %s\n\n%s *%s*\n", tool.Name, prose(tool.Description), effectNote(tool))
		if tool.Details != "" {
			fmt.Fprintf(&page, "\n%s\n", prose(tool.Details))
		}
		if len(tool.Params) > 0 {
			page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
		}
		for _, p := range tool.Params {
			kind := p.Type
			if p.ItemType != "" {
				kind += " of " + p.ItemType + "s"
			}
			if limits := p.Limits(); limits != "" {
				kind += " (" + limits + ")"
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", p.Name, cell(kind), cell(p.Explanation()))
		}
	}
	return page.String()
}

// prose keeps a tag's name from being read as HTML, outside code spans.
func prose(text string) string {
	spans := strings.Split(text, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.ReplaceAll(spans[i], "<", `\<`)
	}
	return strings.Join(spans, "`")
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ").Replace(prose(text))
}
