package steps

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/secret"
)

var (
	fillParams = []Param{{Name: "selector", Type: "string", Required: true}, {Name: "value", Type: "string"}}
	anyArgs    = func(json.RawMessage) error { return nil }
	tools      = map[string]Tool{
		"fill":     {fillParams, anyArgs},
		"open_url": {[]Param{{Name: "url", Type: "string", Required: true}}, anyArgs},
		"js":       {[]Param{{Name: "expression", Type: "string", Required: true, Source: true}}, anyArgs},
		"wait":     {[]Param{{Name: "timeout", Type: "number"}, {Name: "idle", Type: "boolean"}}, anyArgs},
		"reload":   {nil, anyArgs},
	}
)

// read takes the first text as the file to read, and the others as more.yaml beside it.
func read(t *testing.T, text string, more ...string) ([]Step, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"steps.yaml": text, "more.yaml": strings.Join(more, "")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := func(name string) (string, bool) {
		value, set := map[string]string{"PASSWORD": "s3cret &word", "EMPTY": ""}[name]
		return value, set
	}
	return Reader{Tools: tools, Env: env, Secrets: new(secret.Masker)}.File(filepath.Join(dir, "steps.yaml"))
}

func TestStepsAreReadAsTheirWriterMeantThem(t *testing.T) {
	for text, want := range map[string]string{
		"- reload": `reload {}`,
		"\ufeff\r\n- Open-URL: localhost:3000\r\n": `open_url {"url":"http://localhost:3000"}`,
		"- fill: {selector: a, value: 007}":        `fill {"selector":"a","value":"007"}`,
		"- fill: {selector: a, value: no}":         `fill {"selector":"a","value":"no"}`,
		`- wait: {timeout: "2", idle: yes}`:        `wait {"idle":true,"timeout":2}`,

		`- fill: "${EMPTY:-b} ${UNSET-c} $${PASSWORD}"`: `fill {"selector":"b c ${PASSWORD}"}`,
		`- fill: "${PASSWORD|url}"`:                     `fill {"selector":"s3cret+%26word"}`,
		"- js: '`${own}`'":                              "js {\"expression\":\"`${own}`\"}",

		"base: http://localhost/app\nsteps: [open_url: /login]":     `open_url {"url":"http://localhost/app/login"}`,
		"base: http://localhost/app\nsteps: [open_url: /app/login]": `open_url {"url":"http://localhost/app/login"}`,
		"base: http://localhost/app\nsteps: [open_url: /apple]":     `open_url {"url":"http://localhost/app/apple"}`,
	} {
		list, err := read(t, text)
		if err != nil || len(list) != 1 {
			t.Errorf("%q: %v, %v", text, list, err)
		} else if got := list[0].Tool + " " + string(list[0].Args); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAMistakeIsNamedWithItsLineAndNoSecret(t *testing.T) {
	for text, want := range map[string]string{
		"- reload\n- fill: #save":                       "line 2: YAML takes #save for a comment",
		"- reload\n- click: a":                          `line 2: there is no tool "click"`,
		"- fill: a\n  value: b":                         "line 2: a step is one tool",
		"- fill:\n\tselector: a":                        "line 2: it is indented with a tab",
		"- fill: {selector: a, Selector: b}":            "selector is given twice",
		"- fill: {selector: a, value: ${PASSWORD}}":     "a variable needs quotes",
		"- fill: ${UNSET}":                              "UNSET is not set",
		`- wait: {timeout: "${PASSWORD}"}`:              "timeout takes a number",
		"- wait: {timeout: .nan}":                       "timeout takes a number",
		"- open_url: /login":                            "there is no base",
		"version: 2\nsteps: [reload]\nnew_in_two: true": "reads steps of version 1",
		"- reload\n---\n- reload":                       "a second document",
		"- steps.yaml":                                  "lead back to itself",
	} {
		_, err := read(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAStepOfAnotherFileKnowsItsPlace(t *testing.T) {
	list, err := read(t, "- reload\n- more.yaml\n- reload", "\n\n\n- fill: a")
	var places []string
	for _, step := range list {
		line, file, _ := strings.Cut(step.Place(), " of ")
		places = append(places, line+" "+filepath.Base(file))
	}
	if want := []string{"line 1 steps.yaml", "line 4 more.yaml", "line 3 steps.yaml"}; err != nil || !slices.Equal(places, want) {
		t.Errorf("got %q, %v", places, err)
	}
}

func TestAnyRecordedTextReadsBackAsItself(t *testing.T) {
	pieces := []string{
		"a", "007", "null", "~", "yes", " ", "\n", "\t", "\r", "#", ": ", "- ", ",", "'", `"`, `\`, "{", "}", "[", "*", "&", "!", "%", "|",
		"$", "${PASSWORD}", "${UNSET:-x}", "é", "😀", "\u2028", "x.yaml",
	}
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	var texts []string
	for i := range 2000 {
		var chosen []string
		for range 1 + random.IntN(5) {
			chosen = append(chosen, pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(chosen, "")
		args := map[string]any{"selector": Escape(text)}
		if i%2 == 0 {
			args["value"] = "v" // a second argument makes it a mapping
		}
		line, err := Format("fill", fillParams, args)
		if err != nil || Needed(Escape(text)) != nil {
			t.Fatalf("%q: %v, needs %q", text, err, Needed(Escape(text)))
		}
		file.WriteString(line)
		texts = append(texts, text)
	}
	list, err := read(t, file.String())
	if err != nil || len(list) != len(texts) {
		t.Fatalf("%d steps: %v", len(list), err)
	}
	for i, step := range list {
		var got struct{ Selector string }
		if err := json.Unmarshal(step.Args, &got); err != nil || got.Selector != texts[i] {
			t.Errorf("%q came back as %q, %v", texts[i], got.Selector, err)
		}
	}
}
