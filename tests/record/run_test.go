package record

import (
	"encoding/xml"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/chromium"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// The files in steps/ are as users have stored them. Add to them, and never change one.
func TestStoredStepsStillRun_Slow(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	sh.Env = append(sh.Env, "SITE="+loginSite(t), "EMAIL="+shopUser, "PASSWORD="+shopPassword)
	stored, err := filepath.Abs("steps/version-1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	sh.Run(0, "run", "--shared", stored).Has("Passed. 12 of 12 steps", "version-1-recorded.yaml: press return").Lacks(shopUser, "Tr0ub")
}

func TestRunNamesTheStepThatFailedAndItsLine_Slow(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	page := ServePage(t, `<input id=small style="font-size: 12px"><p>Here`)
	// As an editor on Windows saves it.
	file := SaveFile(t, "steps.yml", "\ufeff"+strings.ReplaceAll("- open_url: "+page+`

- keyboard_check: "#small"
- assert: {text: "Absent\e[31m", timeout: 0.1}
- reload
`, "\n", "\r\n"))
	sh.Run(1, "run", "--shared", file, "--junit", "out/junit.xml").
		Has("PROBLEMS  line 3: keyboard_check #small", "input-zoom", "Fix: ", "FAILED    line 4: assert", "Failed at step 3, assert, on line 4 of "+file).
		Lacks("\x1b", "reload")
	var junit struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string    `xml:"name,attr"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	text, err := os.ReadFile(filepath.Join(sh.Dir, "out/junit.xml"))
	if err != nil || xml.Unmarshal(text, &junit) != nil || junit.Tests != 4 || junit.Failures != 2 || junit.Cases[3].Skipped == nil {
		t.Errorf("%v: %s", err, text)
	}

	down := SaveFile(t, "down.yaml", "- open_url: "+ClosedPort())
	sh.Run(2, "run", "--shared", down).Has("ERROR     line 1: open_url", "Could not run step 1")
}

func TestRunRefusesABadFileBeforeAnyPhoneStarts(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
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
		sh.Refuses("run", SaveFile(t, "steps.yaml", text)).Has(want)
	}
	file := SaveFile(t, "steps.yaml", "- reload")
	sh.Refuses("run", file, "--junit", file).Has("is not JUnit XML")
	sh.Refuses("run", file, "--trace", "trace.zip").Has("ends in .html")
	sh.Refuses("run").Has("takes one file")
}

func TestATraceShowsWhatLedToAFailure_Slow(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	mux := http.NewServeMux()
	mux.Handle("/", HTMLPage(`<input id=small style="font-size: 12px"><button onclick="fetch('/save', {method: 'POST'})">Save</button>`))
	mux.HandleFunc("/save", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	steps := SaveFile(t, "steps.yaml", "- open_url: "+Serve(t, mux)+`
- tap_element: button
- keyboard_check: "#small"
- assert: {text: "Saved\u202e\u009b", timeout: 0.1}
- reload
- back
`)
	sh.Run(1, "run", "--shared", steps, "--trace", "trace.html", "--junit", "junit.xml").Lacks("\u202e", "\u009b")
	for _, name := range []string{"trace.html", "junit.xml"} {
		FileText(t, filepath.Join(sh.Dir, name)).Has(`Saved\u202e\u009b`).Lacks("\u202e", "\u009b")
	}
	b := chromium.Start(t)
	b.Open("file://"+filepath.Join(sh.Dir, "trace.html"), 1280)
	b.Expect("[$('h1').innerText, $$('#steps .sign').map((sign) => sign.innerText).join(''), $('#steps .tag').innerText]",
		`["1 of 6 steps failed, 2 never ran, 1 had errors in the page","\u2713!!\u2715\u2013\u2013","HTTP 500"]`)
	b.Click("#steps li:nth-child(3) button")
	b.Expect("[$('.finding b').innerText.trim(), $$('figcaption').map((caption) => caption.textContent), $('details').open]",
		`["input-zoom",["Before","Found"],false]`)
	looksRight(t, b, "findings-trace")
}
