// Package js holds the scripts that run inside pages, and declares the commands that they offer.
//
// Every frame gets the core bundle. The folders listed in extensions are bundles of their own, which a document gets with
// the first command that needs one. What they import from other folders is the core's, state and all.
package js

import (
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/iossafari/ios-safari/internal/base/bundle"
	"github.com/iossafari/ios-safari/internal/base/words"
)

//go:embed *.js */*.js */*/*.js
var modules embed.FS

const core = "core"

var extensions = []string{"check", "visit", "audit", "compat", "files", "scripted"}

// Install is the script that gives a document the core, unless it has it.
func Install() string { return built().Bundles[core] }

// Call is an expression that runs the command; arguments is JSON for its argument and its target, with a comma between.
// It gives false in a document that needs Install, and 0 in one that needs Load.
func (c Command) Call(arguments []byte) string {
	return fmt.Sprintf(`typeof %[1]s === "function" && %[1]s(%[2]q, %[3]s)`, built().Entry, c.name, arguments)
}

// Load is the script that gives the command to a document that has the core. It is empty for the core's own.
func (c Command) Load() string {
	if bundleOf(c.module) == core {
		return ""
	}
	return built().Bundles[bundleOf(c.module)]
}

func bundleOf(module string) string {
	if folder, _, _ := strings.Cut(module, "/"); slices.Contains(extensions, folder) {
		return folder
	}
	return core
}

// library is the scripts, ready to send. They leave a single hidden global, Entry, whose name follows the source so
// that a page restored from an older release's snapshot gets today's scripts.
type library struct {
	Entry   string
	Bundles map[string]string
}

var prepared struct {
	sync.Once
	library
}

// Prepare bundles the scripts ahead of their first use, or takes them from a cache folder.
func Prepare(cacheDir string) {
	prepared.Do(func() {
		var err error
		prepared.library, err = bundle.Kept(cacheDir, "page", func() (library, error) { return build(declared) })
		if err != nil {
			panic(err) // the sources are embedded, and a test builds them
		}
	})
}

func built() library {
	Prepare("")
	return prepared.library
}

func build(commands []Command) (library, error) {
	sources := readModules()
	sum := sha256.New()
	for _, module := range slices.Sorted(maps.Keys(sources)) {
		sum.Write([]byte(sources[module]))
	}
	lib := library{Entry: fmt.Sprintf("__iosSafari%x", sum.Sum(nil)[:4]), Bundles: map[string]string{}}

	offered := map[string]imports{}
	for _, c := range commands {
		offered[bundleOf(c.module)] = offered[bundleOf(c.module)].with(c.module, c.name)
	}
	shared, borrowed := sharedNames(sources), maps.Clone(sources)
	for module, names := range shared {
		borrowed[module] = fmt.Sprintf("export const { %s } = $shared;", strings.Join(names, ", "))
	}

	var used []string
	for _, name := range append([]string{core}, extensions...) {
		files, entry := borrowed, offered[name].lines()+"$offer("+offered[name].object()+");"
		if name == core {
			files, entry = sources, fmt.Sprintf("%s$install(%q, %s, %s, $natives);",
				"import { install as $install } from './dispatch.js';"+offered[core].and(shared).lines(),
				lib.Entry, offered[core].object(), shared.object())
		}
		script, err := bundleEntry(files, entry)
		if err != nil {
			return lib, err
		}
		script, names, err := bundle.Shield(script)
		if err != nil {
			return lib, err
		}
		used = append(used, names...)
		lib.Bundles[name] = script
	}
	for _, name := range extensions {
		lib.Bundles[name] = fmt.Sprintf(`%s.extend(function ($shared, $offer, %s) {%s});`, lib.Entry, bundle.Keys, lib.Bundles[name])
	}
	natives, err := bundle.Natives(lib.Entry, used)
	lib.Bundles[core] = fmt.Sprintf(`if (typeof %s !== "function") (function () {%s $natives.keepAfterStartUp(); %s})();`,
		lib.Entry, natives, lib.Bundles[core])
	return lib, err
}

func bundleEntry(sources map[string]string, entry string) (string, error) {
	files := fstest.MapFS{"entry.js": {Data: []byte(entry)}}
	for module, source := range sources {
		files[module] = &fstest.MapFile{Data: []byte(source)}
	}
	return bundle.Script(files, "entry.js", "")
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
	sources["check/vocabulary.js"] = vocabulary()
	return sources
}

// vocabulary is the module that gives check/words.js its phrases.
func vocabulary() string {
	phrases := map[words.Meaning]words.Phrases{}
	for _, meaning := range []words.Meaning{words.Send, words.Confirm, words.Close, words.Edit, words.Consent, words.Negative} {
		phrases[meaning] = words.Of(meaning)
	}
	data, _ := json.Marshal(phrases) // only strings
	return fmt.Sprintf("export const vocabulary = %s;", data)
}
