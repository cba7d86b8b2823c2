package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

const serverComponent = `export function Address({ kind }) {
  return <form>
    <input type="hidden" name="step" />
    <input className="wide" name="city" />
    <input
      name="zip" type={kind} />
    <input className="twin" name="note" />
    <input className="twin" name="note" />
  </form>;
}`

// finderOnServer has a stand-in for each element of serverComponent, as React makes them.
func finderOnServer() Finder {
	built := api.Transform(serverComponent, api.TransformOptions{
		Loader: api.LoaderJSX, Sourcefile: "app/Address.jsx", Sourcemap: api.SourceMapExternal,
	})
	var standIns []string
	for number, line := range strings.Split(string(built.Code), "\n") {
		for column := range line {
			if strings.HasPrefix(line[column:], "React.createElement") {
				padding := strings.Repeat("\n", number) + strings.Repeat(" ", column)
				standIns = append(standIns, padding+"_()\n//# sourceMappingURL=/map")
			}
		}
	}
	// Turbopack's map has a section for each module, even for one without code.
	sections := fmt.Sprintf(`{"version": 3, "sections": [
		{"offset": {"line": 0, "column": 0}, "map": %s},
		{"offset": {"line": 50, "column": 0}, "map": {"version": 3, "sources": [], "mappings": ""}}]}`, built.Map)
	return Finder{Fetch: func(string) string { return sections }, StandIns: func() []string { return standIns }}
}

func TestAServerComponentsElementHasTheLineOfTheOneTagThatFits(t *testing.T) {
	for _, c := range []struct {
		component  string
		attributes map[string]string
		want       string
	}{
		{"Address", map[string]string{"name": "city", "class": "wide"}, "app/Address.jsx:4"},
		{"Address", map[string]string{"name": "zip", "type": "tel"}, "app/Address.jsx:5"},
		{"Address", map[string]string{"name": "note", "class": "twin"}, "<nil>"},
		{"Address", map[string]string{"name": "city", "class": "narrow"}, "<nil>"},
		{"OfALibrary", map[string]string{"name": "city", "class": "wide"}, "<nil>"},
	} {
		origin := Origin{Page: "http://x/", Drawn: true, Tag: "input", Attributes: c.attributes, ServerComponent: c.component}
		if got := fmt.Sprint(finderOnServer().Element(origin)); got != c.want {
			t.Errorf("%v of %s is at %s, want %s", c.attributes, c.component, got, c.want)
		}
	}
}
