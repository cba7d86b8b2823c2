package usage

import (
	"fmt"
	"slices"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/iossafari/ios-safari/internal/base/srcmap"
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

func TestASourceMapNamesTheLineAndTellsALibraryFromTheApp(t *testing.T) {
	for file, isLibrary := range map[string]bool{"src/group.ts": false, "node_modules/grouper/index.ts": true} {
		built := api.Transform("type A = 1\n\nconsole.log(1)\nObject.groupBy([], String)\n", api.TransformOptions{
			Loader: api.LoaderTS, Sourcefile: file, Sourcemap: api.SourceMapExternal, MinifyWhitespace: true,
		})
		text := string(built.Code) + "//# sourceMappingURL=app.js.map\n"
		places := srcmap.Of("http://x/app.js", text, func(string) string { return string(built.Map) })
		source := Source{Language: Script, Text: text, Name: "http://x/app.js", Whole: true, Map: func() *srcmap.Map { return places }}
		found := Findings(Read(compat.Oldest, []Source{source}))
		if len(found) != 1 || found[0].Source == nil || found[0].Source.String() != file+":4" || found[0].Library != isLibrary {
			t.Errorf("%s: found %+v", file, found)
		}
	}
}
