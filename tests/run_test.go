package tests

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in steps/ are as users have stored them. Add to them, and never change one.
func TestStoredStepsStillRun_Slow(t *testing.T) {
	sh := newShell(t, sharedPhone(t).name)
	sh.env = append(sh.env, "SITE="+loginSite(t), "EMAIL="+shopUser, "PASSWORD="+shopPassword)
	stored, err := filepath.Abs("steps/version-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	sh.run(0, "run", "--shared", stored).has("Passed. 12 of 12 steps", "version-1-recorded.yaml: press return").lacks(shopUser, "Tr0ub")
}

func TestRunNamesTheStepThatFailedAndItsLine_Slow(t *testing.T) {
	sh := newShell(t, sharedPhone(t).name)
	page := servePage(t, `<input id=small style="font-size: 12px"><p>Here`)
	// As an editor on Windows saves it.
	file := saveFile(t, "steps.yml", "\ufeff"+strings.ReplaceAll("- open_url: "+page+`

- keyboard_check: "#small"
- assert: {text: "Absent\e[31m", timeout: 0.1}
- reload
`, "\n", "\r\n"))
	sh.run(1, "run", "--shared", file, "--junit", "out/junit.xml").
		has("PROBLEMS  line 3: keyboard_check #small", "input-zoom", "Fix: ", "FAILED    line 4: assert", "Failed at step 3, assert, on line 4 of "+file).
		lacks("\x1b", "reload")
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	text, err := os.ReadFile(filepath.Join(sh.dir, "out/junit.xml"))
	if err != nil || xml.Unmarshal(text, &junit) != nil || junit.Tests != 4 || junit.Failures != 2 || junit.Cases[3].Skipped == nil {
		t.Errorf("%v: %s", err, text)
	}

	down := saveFile(t, "down.yaml", "- open_url: "+closedPort())
	sh.run(2, "run", "--shared", down).has("ERROR     line 1: open_url", "Could not run step 1")
}

func TestRunRefusesABadFileBeforeAnyPhoneStarts(t *testing.T) {
	sh := newShell(t, newPhoneName())
	for text, want := range map[string]string{
		"- reload\n- click: a":              `line 2: there is no tool "click"`,
		"version: 2\nstages: []":            `reads steps of version 1, not "2"`,
		"[]":                                "has no steps",
		"- steps.yaml":                      "lead back to itself",
		"- reload\n- absent.yaml":           "line 2: ",
		"- type_text: ${NO_SUCH_VARIABLE}":  "NO_SUCH_VARIABLE is not set",
		"steps:\n  - open_url: /login":      "there is no base",
		"- tap_element: a\n  selector: b\n": "line 2: a step is one tool",
	} {
		sh.refuses("run", saveFile(t, "steps.yaml", text)).has(want)
	}
	file := saveFile(t, "steps.yaml", "- reload")
	sh.refuses("run", file, "--junit", file).has("is not JUnit XML")
	sh.refuses("run", file, "--trace", "trace.zip").has("ends in .html")
	sh.refuses("run").has("takes one file")
}
