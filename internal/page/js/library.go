// Package js holds the scripts that run inside pages, and declares the commands that they offer.
//
// Every frame gets the core bundle. The folders listed in extensions are bundles of their own, which a document gets with
// the first command that needs one. What they import from other folders is the core's, state and all.
package js

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/iossafari/ios-safari/internal/base/bundle"
)

//go:embed *.js */*.js
var modules embed.FS

const core = "core"

var extensions = []string{"check", "audit", "compat"}

// keptGlobals become parameters of the closure around the scripts, so a page that later replaces or shadows one
// does not disturb them.
const keptGlobals = "Array, CSS, DOMMatrix, Date, Element, Error, Event, Map, Math, MutationObserver, Node, Number, " +
	"Object, Range, Set, String, Text, URL, WeakMap, WeakRef, WeakSet, " +
	"clearTimeout, getComputedStyle, parseFloat, performance, requestAnimationFrame, setTimeout"

// Install is the script that gives a document the core, unless it has it.
func Install() string { return built().bundles[core] }

// Call is an expression that runs the command; arguments is JSON for its argument and its target, with a comma between.
// It gives false in a document that needs Install, and 0 in one that needs Load.
func (c Command) Call(arguments []byte) string {
	return fmt.Sprintf(`typeof %[1]s === "function" && %[1]s(%[2]q, %[3]s)`, built().entry, c.name, arguments)
}

// Load is the script that gives the command to a document that has the core. It is empty for the core's own.
func (c Command) Load() string {
	if bundleOf(c.module) == core {
		return ""
	}
	return built().bundles[bundleOf(c.module)]
}

func bundleOf(module string) string {
	if slices.Contains(extensions, path.Dir(module)) {
		return path.Dir(module)
	}
	return core
}

// library is the scripts, ready to send. They leave a single hidden global, entry, whose name follows the source so
// that a page restored from an older release's snapshot gets today's scripts.
type library struct {
	entry   string
	bundles map[string]string
}

var built = sync.OnceValue(func() library {
	lib, err := build(declared)
	if err != nil {
		panic(err) // the sources are embedded, and a test builds them
	}
	return lib
})

func build(commands []Command) (library, error) {
	sources := readModules()
	sum := sha256.New()
	for _, module := range slices.Sorted(maps.Keys(sources)) {
		sum.Write([]byte(sources[module]))
	}
	lib := library{entry: fmt.Sprintf("__iosSafari%x", sum.Sum(nil)[:4]), bundles: map[string]string{}}

	exports := map[string]string{}
	for _, c := range commands {
		exports[bundleOf(c.module)] += fmt.Sprintf("export { %s } from './%s';\n", c.name, c.module)
	}
	lent, borrowed := "", maps.Clone(sources)
	shared := sharedNames(sources)
	for _, module := range slices.Sorted(maps.Keys(shared)) {
		names := strings.Join(slices.Compact(slices.Sorted(slices.Values(shared[module]))), ", ")
		lent += fmt.Sprintf("export { %s } from './%s';\n", names, module)
		borrowed[module] = fmt.Sprintf("export const { %s } = shared;", names)
	}

	sources["commands.js"], sources["shared.js"] = exports[core], lent
	script, err := bundleEntry(sources, fmt.Sprintf(`import { install } from './dispatch.js';
		import * as commands from './commands.js';
		import * as shared from './shared.js';
		install(%q, commands, shared);`, lib.entry))
	if err != nil {
		return lib, err
	}
	// An async function gives the real Promise even on a page that has replaced it already.
	lib.bundles[core] = fmt.Sprintf(`if (typeof %s !== "function") (function (Promise, %s) {%s})((async () => {})().constructor, %[2]s);`,
		lib.entry, keptGlobals, script)
	for _, name := range extensions {
		if script, err = bundleEntry(borrowed, exports[name]); err != nil {
			return lib, err
		}
		lib.bundles[name] = fmt.Sprintf(`%s.extend(function (shared) {%s return exported });`, lib.entry, script)
	}
	return lib, nil
}

func bundleEntry(sources map[string]string, entry string) (string, error) {
	files := fstest.MapFS{"entry.js": {Data: []byte(entry)}}
	for module, source := range sources {
		files[module] = &fstest.MapFile{Data: []byte(source)}
	}
	return bundle.Script(files, "entry.js", "exported")
}

// readModules gives each module's source by its path.
func readModules() map[string]string {
	sources := map[string]string{}
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(modules, ".", func(module string, _ fs.DirEntry, _ error) error {
		if source, err := modules.ReadFile(module); err == nil {
			sources[module] = string(source)
		}
		return nil
	})
	return sources
}

var importLine = regexp.MustCompile(`(?m)^import (?:\{([^}]*)\} from )?'(.+)';$`)

// importsOf gives the names that a module imports, by the module that they are from.
func importsOf(module, source string) map[string][]string {
	imports := map[string][]string{}
	for _, line := range importLine.FindAllStringSubmatch(source, -1) {
		from := path.Join(path.Dir(module), line[2])
		imports[from] = append(imports[from], strings.Fields(strings.ReplaceAll(line[1], ",", " "))...)
	}
	return imports
}

// sharedNames lists, for each module of the core, the names that the other bundles import from it.
func sharedNames(sources map[string]string) map[string][]string {
	names := map[string][]string{}
	for module, source := range sources {
		for from, imported := range importsOf(module, source) {
			if bundleOf(module) != core && bundleOf(from) == core {
				names[from] = append(names[from], imported...)
			}
		}
	}
	return names
}
