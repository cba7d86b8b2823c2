package source

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/iossafari/ios-safari/internal/rules"
)

const page = `<!doctype html>
<style>
/* small */
.city, .town { font-size: 14px }
@media (min-width: 1px) {
  #zip { color: red; font: 12px serif }
}
.twice { font-size: 1px } .twice { font-size: 2px }
</style>
<input class="city"
  name="from">
<input class="city" name="to">
<input id="zip"><input class="twice">
<input class="twice">`

func raw(text string) string {
	quoted, _ := json.Marshal(text)
	return "export default " + string(quoted) + "\n//# sourceMappingURL=x"
}

func TestPlacesAreGivenOnlyWhenSure(t *testing.T) {
	const component = "<template>\n<div>\n<input class=\"q\" :id=\"id\">\n</div>\n</template>\n<style scoped>\n.q { font-size: 9px }\n</style>"
	files := map[string]string{"http://x/a.html": page, "http://x/users": page, "http://x/@fs/app/A.vue?import&raw": raw(component)}
	f := Finder{Fetch: func(url string) string { return files[url] }}
	input := func(at, selector string, attributes ...string) Origin {
		o := Origin{Page: "http://x/" + at, Tag: "input", Attributes: map[string]string{}, Style: &Style{Selector: selector, Property: "font-size"}}
		for _, pair := range attributes {
			name, value, _ := strings.Cut(pair, "=")
			o.Attributes[name] = value
		}
		return o
	}
	vue := input("", ".q[data-v-1a2b]", "class=q", "id=v-1")
	vue.Vite, vue.Drawn, vue.Components, vue.Style.File = true, true, []string{"/app/A.vue"}, "/app/A.vue"
	for want, o := range map[string]Origin{
		"a.html:12 a.html:4":        input("a.html", ".city, .town", "class=city focused", "name=to"),
		"a.html:13 a.html:6":        input("a.html", "#zip", "id=zip"),
		"<nil> <nil>":               input("a.html", ".twice", "class=twice"),
		"<nil> <nil> (a template)":  input("users", "#zip", "id=zip"),
		"/app/A.vue:3 /app/A.vue:7": vue,
	} {
		element := f.Element(o)
		if got := fmt.Sprint(element, " ", f.Rule(o, element)); !strings.HasPrefix(want, got) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAScriptsPlaceFollowsItsMap(t *testing.T) {
	built := api.Transform("type A = 1\n\ninterface B {}\nconst a: A = 1\n\nNotification.permission\n", api.TransformOptions{
		Loader: api.LoaderTS, Sourcefile: "main.ts", Sourcemap: api.SourceMapExternal,
	})
	served := string(built.Code) + "//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString(built.Map)
	f := Finder{Fetch: func(string) string { return served }}
	if got := fmt.Sprint(f.Script(rules.Place{URL: "http://x/src/main.ts?t=1", Line: 2, Column: 13})); got != "src/main.ts:6" {
		t.Errorf("got %s", got)
	}
}

func TestALineThatHoldsNoTagIsLeftOut(t *testing.T) {
	f := Finder{Fetch: func(string) string { return raw("export const A = () => (\n  <input />\n);\n") }}
	for line, want := range map[int]string{2: "/A.jsx:2", 1: "<nil>", 21: "<nil>"} {
		o := Origin{Page: "http://x/", Vite: true, Written: &rules.Line{File: "/A.jsx", Line: line}, Column: 3}
		if got := fmt.Sprint(f.Element(o)); got != want {
			t.Errorf("line %d: got %s", line, got)
		}
	}
}

func TestABuiltSheetsRuleFollowsItsMap(t *testing.T) {
	built := api.Transform("/* fields */\n\np { color: red }\n\n.city { font-size: 14px }\n", api.TransformOptions{
		Loader: api.LoaderCSS, Sourcefile: "app/form.css", Sourcemap: api.SourceMapInline, MinifyWhitespace: true,
	})
	f := Finder{Fetch: func(string) string { return string(built.Code) }}
	style := Style{Selector: ".city", Property: "font-size", URL: "http://x/all.css"}
	if got := fmt.Sprint(f.Rule(Origin{Style: &style}, nil)); got != "app/form.css:5" {
		t.Errorf("got %s", got)
	}
}
