package js

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// imports is names, in order, by the module that exports them.
type imports map[string][]string

func (i imports) with(module string, names ...string) imports {
	return i.and(imports{module: names})
}

func (i imports) and(others imports) imports {
	all := imports{}
	maps.Copy(all, i)
	for module, names := range others {
		all[module] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all[module], names))))
	}
	return all
}

// lines is the statements that import them all.
func (i imports) lines() (source string) {
	for _, module := range slices.Sorted(maps.Keys(i)) {
		source += fmt.Sprintf("import { %s } from './%s';\n", strings.Join(i[module], ", "), module)
	}
	return source
}

// object is a literal that holds them all.
func (i imports) object() string {
	return "{" + strings.Join(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(i))...))), ", ") + "}"
}

var importLine = regexp.MustCompile(`(?m)^import (?:\{([^}]*)\} from )?'(.+)';$`)

func importsOf(module, source string) (all imports) {
	for _, line := range importLine.FindAllStringSubmatch(source, -1) {
		all = all.with(path.Join(path.Dir(module), line[2]), strings.Fields(strings.ReplaceAll(line[1], ",", " "))...)
	}
	return all
}

// sharedNames is what the other bundles import from the core.
func sharedNames(sources map[string]string) (shared imports) {
	for module, source := range sources {
		for from, names := range importsOf(module, source) {
			if bundleOf(module) != core && bundleOf(from) == core {
				shared = shared.with(from, names...)
			}
		}
	}
	return shared
}
