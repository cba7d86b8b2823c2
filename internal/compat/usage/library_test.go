package usage

import (
	"fmt"
	"slices"
	"testing"

	"github.com/iossafari/ios-safari/internal/compat"
)

func TestTheAppsOwnCodeComesBeforeALibrarys(t *testing.T) {
	const bundle = "// node_modules/dates/index.js\nfunction a() { Promise.withResolvers(); Object.groupBy() }\n" +
		"// src/main.js\naddEventListener('scrollend', () => Object.groupBy())\n"
	var got []string
	for _, f := range Findings(Read(compat.Oldest, []Source{
		{Language: Script, Whole: true, Name: "http://localhost/a/chart.min.js", Text: "Array.fromAsync([]); URL.canParse('')"},
		{Language: Script, Whole: true, Name: "http://localhost/bundle.js", Text: bundle},
	})) {
		got = append(got, fmt.Sprint(f.Feature, " ", f.Library, " ", f.Where))
	}
	want := []string{
		"Object.groupBy false [http://localhost/bundle.js:4:44]",
		"the scrollend event false [http://localhost/bundle.js:4:19]",
		"URL.canParse true [http://localhost/a/chart.min.js:1:26]",
		"Promise.withResolvers true [http://localhost/bundle.js:2:24]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
