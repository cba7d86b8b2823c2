package js

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryDeclaredCommandBundles(t *testing.T) {
	lib, err := build(declared)
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, c := range declared {
		if names[c.name] {
			t.Errorf("two commands are named %s", c.name)
		}
		names[c.name] = true
	}
	for name, script := range lib.Bundles {
		t.Logf("%s: %d bytes", name, len(script))
		// Two copies would give one element two ids.
		if copied := strings.Contains(script, "function idOf("); copied != (name == core) {
			t.Errorf("the bundle %s defines idOf: %v", name, copied)
		}
	}
}

func TestACommandThatNoModuleExportsDoesNotBundle(t *testing.T) {
	for _, module := range []string{"dom/geometry.js", "check/fields.js"} {
		if _, err := build([]Command{{module, "absent"}}); err == nil || !strings.Contains(err.Error(), "absent") {
			t.Errorf("%s: got %v", module, err)
		}
	}
}

func TestImportsFormNoCycle(t *testing.T) {
	sources := readModules()
	done := map[string]bool{}
	var visit func(trail []string, module string)
	visit = func(trail []string, module string) {
		if start := slices.Index(trail, module); start >= 0 {
			t.Fatalf("a cycle: %s", strings.Join(append(trail[start:], module), " imports "))
		}
		if !done[module] {
			for from := range importsOf(module, sources[module]) {
				visit(append(trail, module), from)
			}
			done[module] = true
		}
	}
	for module := range sources {
		visit(nil, module)
	}
}

func TestBundlesImportOnlyFromThemselvesAndTheCore(t *testing.T) {
	for module, source := range readModules() {
		if all := regexp.MustCompile(`(?m)^(import|export [{*])`).FindAllString(source, -1); len(all) != len(importLine.FindAllString(source, -1)) {
			t.Errorf("%s: write each import as import { a, b } from './module.js';", module)
		}
		for from := range importsOf(module, source) {
			if bundleOf(from) != core && bundleOf(from) != bundleOf(module) {
				t.Errorf("%s imports %s, which is in another bundle", module, from)
			}
		}
	}
}

func TestSharedNamesAreConstants(t *testing.T) {
	sources := readModules()
	for module, names := range sharedNames(sources) {
		for _, name := range names {
			if strings.Contains(sources[module], "export let "+name+" ") {
				t.Errorf("%s: another bundle would see only the first value of %s", module, name)
			}
		}
	}
}

func TestEveryModuleIsUsed(t *testing.T) {
	sources := readModules()
	unused := maps.Clone(sources)
	delete(unused, "dispatch.js")
	delete(unused, emulationEntry)
	for _, c := range declared {
		delete(unused, c.module)
	}
	for module, source := range sources {
		for from := range importsOf(module, source) {
			delete(unused, from)
		}
	}
	for module := range unused {
		t.Errorf("nothing imports %s, and it has no command", module)
	}
}

// bundle.Shield puts a key in the name's place, so the property would stay.
func TestNoScriptDeletesAPropertyByItsDottedName(t *testing.T) {
	for module, source := range readModules() {
		if use := regexp.MustCompile(`\bdelete [\w.]+\.\w+;`).FindString(source); use != "" {
			t.Errorf("%s: %s Use Reflect.deleteProperty", module, use)
		}
	}
}
