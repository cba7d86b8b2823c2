package bundle

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed natives/*.js
var natives embed.FS

// Keys is the variable that holds, for each name, the key under which natives/keep.js has kept that built-in.
const Keys = "$k"

// marker tells a property's name from all other text in a script.
const marker = "$property_"

var (
	word   = regexp.MustCompile(`\b[A-Za-z]\w*`)
	access = regexp.MustCompile(`(\?\.|\.)` + regexp.QuoteMeta(marker) + `(\w+)`)
	// notGlobals are the keywords, and the names that no page can change.
	notGlobals = strings.Fields(`window document location undefined NaN Infinity eval arguments await break case catch class const
		continue debugger default delete do else enum export extends false finally for function if import in instanceof new null
		return super switch this throw true try typeof var void while with`)
)

// Shield rewrites a script so that it reaches globals and properties through Keys, and so works whatever a page does
// to the built-ins. It lists the names that it uses, for Natives. A free variable that starts with $ is left alone.
func Shield(script string) (shielded string, names []string, err error) {
	// esbuild knows which words are globals and which are properties, so it is offered every word as both.
	globals, properties := map[string]string{}, map[string]any{}
	for _, name := range word.FindAllString(script, -1) {
		properties[name] = marker + name
		if !slices.Contains(notGlobals, name) {
			globals[name] = "window." + name
		}
	}
	for _, options := range []api.TransformOptions{
		{Define: globals},
		// An array's length is its own, and a window of another origin answers to nothing but plain names.
		{MangleProps: `^[A-Za-z]\w*$`, ReserveProps: "^(length|postMessage)$", MangleCache: properties},
	} {
		options.MinifyWhitespace = true
		result := api.Transform(script, options)
		if len(result.Errors) > 0 {
			return "", nil, fmt.Errorf("shielding a script: %s", result.Errors[0].Text)
		}
		script = string(result.Code)
	}
	script = access.ReplaceAllStringFunc(script, func(found string) string {
		dot, name, _ := strings.Cut(found, marker)
		names = append(names, name)
		return fmt.Sprintf("%s[%s.%s]", strings.TrimPrefix(dot, "."), Keys, name)
	})
	// What is left names the members of our own objects.
	return strings.ReplaceAll(script, marker, ""), names, nil
}

// Natives is the statements that go before shielded scripts. They declare Keys, and $natives: see natives/keep.js.
func Natives(owner string, names []string) (string, error) {
	script, err := Script(natives, "natives/main.js", "")
	list := strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), `","`)
	return fmt.Sprintf(`"use strict"; let $nativesFor; %s const $natives = $nativesFor(%q, ["%s"]), %s = $natives.keys;`,
		script, owner, list, Keys), err
}
