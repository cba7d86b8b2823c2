package bundle

import (
	"strings"
	"testing"
)

func TestShieldReachesGlobalsAndPropertiesThroughKeys(t *testing.T) {
	for source, want := range map[string]string{
		`(a) => a.parentNode?.matches("a.b")`:    `a=>a[$k.parentNode]?.[$k.matches]("a.b")`,
		`(Set) => [new Map(), new Set()]`:        `Set=>[new window[$k.Map],new Set]`,
		`(a) => ({ name: a["name"], ...a.b })`:   `a=>({name:a["name"],...a[$k.b]})`,
		`(a) => a.length + window.a.postMessage`: `a=>a.length+window[$k.a].postMessage`,
	} {
		if got, _, err := Shield("$f(" + source + ")"); err != nil || strings.TrimSpace(got) != "$f("+want+");" {
			t.Errorf("%s became %s (%v), want %s", source, got, err, want)
		}
	}
}
