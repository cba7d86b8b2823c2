package rules

import (
	"regexp"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestTheFirstLineGivesTheCoverage(t *testing.T) {
	const field = `<input style="font-size:16px">`
	site := ServePages(t, map[string]string{
		"/folded": field + `<div style="height:0;overflow:hidden">` + field + `</div><div hidden>` + field + `</div>`,
		"/cut":    `<div id="pane" style="width:40px;overflow:hidden"><p style="width:400px;padding-left:80px">` + field + `</div>`,
	})
	text := CheckCLI(t, Fine, site+"/folded").Text
	progress := regexp.MustCompile(`^((\[1/1\] )?\S*localhost.*\n)+`)
	if !strings.HasPrefix(progress.ReplaceAllString(text, ""), "OK for 1 field; 2 more are hidden. Reach") {
		t.Errorf("the report starts otherwise:\n%s", text)
	}
	CheckCLI(t, CouldNotRun, site+"/cut").Has("1 could not be checked", "#pane cuts it off")
}
