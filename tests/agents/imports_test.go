package agents

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/iossafari/ios-safari/"

// backends are what runs a phone of one kind. A name stands for the packages below it too.
var backends = []string{"vm", "internal/sim", "internal/device/simulated", "internal/device/virtual", "internal/device/attached", "internal/device/iphone"}

// importRules has, for each package and those below it, what it may not depend on even indirectly.
var importRules = map[string][]string{
	"internal/base":             append([]string{"inspector", "relay", "internal/device", "internal/page", "internal/phone", "internal/check", "internal/tools", "internal/front"}, backends...),
	"internal/page":             append([]string{"internal/phone", "internal/check", "internal/tools", "internal/front"}, backends...),
	"internal/phone":            append([]string{"internal/check", "internal/tools", "internal/front"}, backends...),
	"internal/check":            append([]string{"internal/tools", "internal/front"}, backends...),
	"internal/record":           append([]string{"internal/check", "internal/tools", "internal/front"}, backends...),
	"internal/tools":            append([]string{"internal/front"}, backends...),
	"internal/front/daemon":     backends,
	"internal/front/mcpserver":  backends,
	"internal/sim":              {"vm", "internal/device", "internal/page", "internal/phone", "internal/check", "internal/tools", "internal/front"},
	"internal/device/simulated": {"vm"},
	"internal/device/virtual":   {"internal/sim"},
	"internal/device/iphone":    {"vm", "internal/sim"},
	"cmd":                       {"internal/testkit"},
	"keyboard":                  {"inspector", "relay", "vm", "internal"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func TestPackagesDependOnlyOnWhatTheArchitectureAllows(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	ruled := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		var ours []string
		for path := range strings.FieldsSeq(line) {
			if name, ok := strings.CutPrefix(path, module); ok {
				ours = append(ours, name)
			}
		}
		importer, deps := ours[0], ours[1:]
		for folder, banned := range importRules {
			if !within(importer, folder) {
				continue
			}
			ruled[folder] = true
			for _, dep := range deps {
				if slices.ContainsFunc(banned, func(folder string) bool { return within(dep, folder) }) {
					t.Errorf("%s depends on %s", importer, dep)
				}
			}
		}
		if importer == "internal/device" {
			for _, dep := range deps {
				if !slices.ContainsFunc([]string{"inspector", "relay", "keyboard", "internal/base", "internal/compat"}, func(folder string) bool { return within(dep, folder) }) {
					t.Errorf("the leaf package device depends on %s", dep)
				}
			}
		}
	}
	for folder := range importRules {
		if !ruled[folder] {
			t.Errorf("the rule for %s holds no package", folder)
		}
	}
}
