package rules

import (
	"slices"
	"strings"
	"testing"
)

// The page has no script, so nothing can have made room for the keyboard a second time.
func TestADialogThatGrowsIsNotBlamedOnAScript(t *testing.T) {
	pages := savedPages(t)
	at := slices.IndexFunc(pages, func(page saved) bool { return strings.Contains(page.Page, "field-hidden.centred.broken") })
	var said []string
	for _, timeline := range pages[at].Timelines {
		for _, found := range timeline.Findings() {
			said = append(said, found.Message)
		}
	}
	messages := strings.Join(said, "\n")
	if !strings.Contains(messages, "Its dialog is centred and has grown") || strings.Contains(messages, "twice") {
		t.Error(messages)
	}
}

func TestAFieldThatGrowsUnderTheKeyboardIsOfferedACap(t *testing.T) {
	pages := savedPages(t)
	at := slices.IndexFunc(pages, func(page saved) bool { return strings.Contains(page.Page, "field-hidden.editor.broken") })
	var found []Finding
	for _, timeline := range pages[at].Timelines {
		found = append(found, timeline.Findings()...)
	}
	caps := func(p Patch) bool { return strings.Contains(p.CSS, "max-height: calc(var(--vv-height) *") }
	if len(found) == 0 || !slices.ContainsFunc(found[0].Candidates, caps) {
		t.Errorf("found %+v", found)
	}
}
