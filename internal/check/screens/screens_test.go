package screens

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
)

func tool(params ...steps.Param) steps.Tool {
	return steps.Tool{Params: params, Check: func(raw json.RawMessage) error {
		if len(params) > 0 && params[0].Required && !strings.Contains(string(raw), `"`+params[0].Name+`":`) {
			return errors.New("the argument " + params[0].Name + " is required")
		}
		return nil
	}}
}

// read gives a config, or its error, as one line.
func read(t *testing.T, text string) string {
	t.Helper()
	t.Setenv("USER_NAME", "ann: \"#1\"")
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"c.yaml": text, "page.html": ""} {
		if err := os.WriteFile(filepath.Clean(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	selector := steps.Param{Name: "selector", Type: "string", Required: true}
	config, err := Read("c.yaml", steps.Reader{Env: os.LookupEnv, Secrets: &secret.Masker{}, Tools: map[string]steps.Tool{
		"open_url":      tool(steps.Param{Name: "url", Type: "string", Required: true}),
		"tap_element":   tool(selector, steps.Param{Name: "scroll", Type: "boolean"}),
		"fill":          tool(selector, steps.Param{Name: "value", Type: "string"}),
		"wait":          tool(steps.Param{Name: "seconds", Type: "number"}),
		"cookies":       tool(steps.Param{Name: "set", Type: "array", ItemType: "object"}),
		"keyboard_hide": tool(),
	}})
	if err != nil {
		return err.Error()
	}
	var parts []string
	add := func(all []steps.Step) {
		for _, step := range all {
			parts = append(parts, fmt.Sprintf("%d %s %s", step.Line, step.Tool, step.Args))
		}
	}
	add(config.Setup)
	for _, screen := range config.Screens {
		parts = append(parts, fmt.Sprint(screen.Address, " ", screen.Name, screen.Ignore))
		add(screen.Steps)
	}
	return strings.Join(parts, " | ")
}

func TestAConfigReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = `base: localhost:3000
setup:                      # once
  - open_url: /login
  - fill: {selector: "#user", value: "${USER_NAME}"}
  - tap_element: button[type=submit]
screens:
  - url: /chat
  - url: /settings
    name: The sheet
    steps: [{tap_element: "text=Edit"}]
    ignore: [bar-covered]
`
	const want = `3 open_url {"url":"http://localhost:3000/login"} | 4 fill {"selector":"#user","value":"ann: \"#1\""} | ` +
		`5 tap_element {"selector":"button[type=submit]"} | http://localhost:3000/chat [] | ` +
		`http://localhost:3000/settings The sheet[bar-covered] | 10 tap_element {"selector":"text=Edit"}`
	for _, text := range []string{
		clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), clean + "---\n",
		strings.NewReplacer("base", "Base", "tap_element", "tap-element", "[bar-covered]", "Bar-Covered", "url: /chat", "chat", "3000", "3000/").Replace(clean),
	} {
		if got := read(t, text); got != want {
			t.Errorf("%q gave\n%s", text, got)
		}
	}
}

func TestWhatAStepCanBe(t *testing.T) {
	for text, want := range map[string]string{
		"setup: [keyboard_hide, {wait: 0.5}]":                      `1 keyboard_hide {} | 1 wait {"seconds":0.5}`,
		"setup: [fill: {selector: a, value: 007}]":                 `1 fill {"selector":"a","value":"007"}`,
		"setup: [tap_element: {selector: a, scroll: no}]":          `1 tap_element {"scroll":false,"selector":"a"}`,
		`setup: [fill: {selector: "${NONE:-a}", value: "$${x}"}]`:  `1 fill {"selector":"a","value":"${x}"}`,
		`setup: [cookies: {set: {name: "${USER_NAME}"}}]`:          `1 cookies {"set":[{"name":"ann: \"#1\""}]}`,
		"setup: &s [wait: 1]\nscreens: [{url: x.test, steps: *s}]": `1 wait {"seconds":1} | https://x.test [] | 1 wait {"seconds":1}`,
		"base: x.test/app\nscreens: [/a, /app/b, 'http://y.test']": "https://x.test/app/a [] | https://x.test/app/b [] | http://y.test []",
		`{"screens": [{"url": "page.html#top"}]}`:                  "page.html#top []",
	} {
		if got := read(t, text); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	const start = "base: x.test\nsetup:\n  - wait: 1\n  - wait: 1\n"
	for text, want := range map[string]string{
		"":                                                            "c.yaml is empty",
		"- /chat":                                                     "line 1: the file takes base, setup, screens",
		"screens:\n  - /chat":                                         "line 2: /chat is a path, and there is no base",
		"screens: [lost.html]":                                        "line 1: \"lost.html\" looks like a file",
		start + "screen: []":                                          `line 5: there is no "screen"`,
		start + "setup: []":                                           "line 5: setup is given twice",
		start + "---\nsetup: []":                                      "line 5: a second document",
		start + "  - tap: a":                                          `line 5: there is no tool "tap"`,
		start + "  - tap_element":                                     "line 5: tap_element: the argument selector is required",
		start + "  - tap_element a":                                   "line 5: a step is a tool and its arguments",
		start + "  - tap_element: #save":                              "line 5: YAML takes #save for a comment",
		start + "  - tap_element: p #save":                            "line 5: YAML takes #save for a comment",
		start + "  - tap_element: [name=a]":                           "line 5: selector takes one value: put it in quotes",
		start + "  - wait: 2s":                                        `line 5: seconds takes a number with no unit, not "2s"`,
		start + "  - wait: .nan":                                      "line 5: seconds takes a number",
		start + "  - wait: ${USER_NAME}":                              `line 5: seconds takes a number with no unit, not "${USER_NAME}"`,
		start + "  - wait: ${NONE}":                                   "line 5: the environment variable NONE is not set",
		start + "\t- wait: 1\n  - wait: 1":                            "line 5: it is indented with a tab",
		start + " - wait: 1\n  - wait: 1":                             "line 5: did not find expected key",
		start + "  - fill: {value: ${A}}\n  - wait: 1":                "line 5: inside { }, a variable needs quotes",
		start + "  - fill:\n    selector: a":                          "line 6: a step is one tool",
		start + "  - fill:\n      selector: #a":                       "line 6: YAML takes #a for a comment",
		start + "  - fill:\n      selector: a\n      text: b":         `line 7: there is no "text": fill takes selector, value`,
		start + "screens:\n  - name: a":                               "line 6: a screen needs a url",
		start + "screens:\n  - url: /\n    ignore:\n    - input-zoon": `line 8: there is no rule "input-zoon"`,
	} {
		if got := read(t, text); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}
