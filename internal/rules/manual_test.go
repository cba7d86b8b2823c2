package rules

import (
	"cmp"
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/rules.md")

const manualPath = "../../docs/rules.md"

func TestManualIsCurrent(t *testing.T) {
	introduction, err := os.ReadFile("testdata/introduction.md")
	if err != nil {
		t.Fatal(err)
	}
	var index, entries strings.Builder
	var topic Topic
	byTopic := slices.Clone(table)
	topics := []Topic{Keyboard, Layout, IPhone}
	slices.SortStableFunc(byTopic, func(a, b Rule) int { return slices.Index(topics, a.Topic) - slices.Index(topics, b.Topic) })
	for _, rule := range byTopic {
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", rule.ID, rule.Title)
		if rule.Topic != topic {
			topic = rule.Topic
			fmt.Fprintf(&entries, "\n## %s\n", topic)
		}
		entries.WriteString(entry(t, rule))
	}
	page := strings.Replace(string(introduction), "INDEX\n", index.String(), 1) + entries.String()
	if *update {
		if err := os.WriteFile(manualPath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(manualPath); err != nil || string(committed) != page {
		t.Error("docs/rules.md is stale: run `make docs`")
	}
}

var headed = regexp.MustCompile(`^(Level|Fix|Silent for): `)

// entry is made from the comment on the rule's definition, which is the first in its file.
func entry(t *testing.T, rule Rule) string {
	name := strings.ReplaceAll(rule.ID, "-", "_") + ".go"
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	comment := strings.TrimSpace(file.Comments[0].Text())
	if cmp.Or(rule.Title == "", rule.Why == "", !strings.Contains(comment, "\nLevel: "), !strings.Contains(comment, "\nFix: ")) {
		t.Errorf("%s needs a title, a reason, and a comment with its level and its fix", name)
	}
	paragraphs := strings.Split(comment, "\n\n")
	text, end := "\n### "+rule.ID+"\n\n", ""
	if _, err := os.Stat("../../docs/images/rules/" + rule.ID + ".png"); err == nil {
		text += fmt.Sprintf("<img src=\"images/rules/%s.png\" width=\"120\" align=\"right\" alt=\"%[1]s on the simulated phone\">\n\n", rule.ID)
		end = "\n<br clear=\"right\">\n"
	}
	text += paragraphs[0] + "\n\n- **Why:** " + strings.ReplaceAll(rule.Why, "<", "&lt;") + "\n"
	for _, paragraph := range paragraphs[1:] {
		text += "- " + strings.ReplaceAll(headed.ReplaceAllString(paragraph, "**$1:** "), "\n", "\n  ") + "\n"
	}
	return text + end
}
