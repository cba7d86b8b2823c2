package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// What a released manual shows, programs rely on. Add to these lists, and take nothing out without an upgrade step.

const settings = `device hackios name state phone orientation standalone safari insecure allow-hosts profile snapshot idle-exit
	relay relay-token qmp udid usbmuxd `

var flagsOf = map[string]string{
	"serve": "tools=core",
	"check": `urls crawl config root shard=1/2 jobs allow-redirect storage header shared selector open explore quick value no-probe
		settle layout ignore out json junit markdown baseline update-baseline fail-on=error`,
	"call screenshot": "image", "run": "shared", "phones": "json", "doctor": "live timeout compare json",
	"build-image": "unhook relay-only out mirror fresh",
	"view":        "", "pause": "", "resume": "", "stop": "", "setup": "", "version": "",
}

const checkFields = `verdict device keyboard phone version started
	coverage.pages coverage.pages_unchecked coverage.fields_checked coverage.fields_skipped coverage.fields_unchecked
	causes.id causes.rule causes.level causes.name causes.message causes.fix causes.pages
	pages.url pages.file pages.verdict pages.skipped.element pages.skipped.reason pages.fields.events pages.fields.pictures.file
	pages.findings.id pages.findings.cause pages.findings.rule pages.findings.level pages.findings.element pages.findings.name
	pages.findings.message pages.findings.fix pages.findings.fields`

// hasFields requires paths in JSON. A path goes through a list by its first item.
func hasFields(got Answer, paths string) {
	got.T.Helper()
	for path := range strings.FieldsSeq(paths) {
		value := Decode[any](got)
		for name := range strings.SplitSeq(path, ".") {
			if list, ok := value.([]any); ok && len(list) > 0 {
				value = list[0]
			}
			object, _ := value.(map[string]any)
			value = object[name]
		}
		if value == nil {
			got.T.Errorf("no %s in: %.2000s", path, got.Text)
		}
	}
}

func TestTheManualsCommandsTakeItsFlags(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	for command, flags := range flagsOf {
		// Help may leave a flag out, so each is given. With --help after them nothing is run.
		arguments := strings.Fields(command)
		for flag := range strings.FieldsSeq(settings + flags) {
			if !strings.Contains(flag, "=") {
				flag += "=1"
			}
			arguments = append(arguments, "--"+flag)
		}
		sh.Run(0, append(arguments, "--help")...).Has("ios-safari " + command)
	}
	sh.Refuses("check", "--no-such-flag=1", "--help").Has("unknown flag")
}

func TestTheManualsExitStatusesAndFields(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	hasFields(sh.Run(0, "call", "open_url", ServePage(t, "<p>Hello")), "ok result")
	hasFields(sh.Run(0, "call", "screenshot"), "ok image")
	hasFields(sh.Run(1, "call", "assert", "--text", "Absent", "--timeout", "0.1"), "ok result")
	hasFields(sh.Run(2, "call", "fill"), "ok error")
	out, _ := sh.Command("doctor", "--json").Output() // its status depends on the machine
	hasFields(Answer{T: t, Text: string(out)}, "ok device version host devices.device devices.ready devices.checks.name devices.checks.status")
	if phones := sh.Run(0, "phones", "--json"); !json.Valid([]byte(phones.Text)) {
		t.Errorf("phones printed %s", phones.Text)
	}

	page, report := filepath.Join(sh.Dir, "small.html"), filepath.Join(sh.Dir, "report")
	if err := os.WriteFile(page, []byte(PageHead+`<input aria-label="City" style="font-size: 12px"><input disabled>`), 0o600); err != nil {
		t.Fatal(err)
	}
	hasFields(sh.Run(1, "check", page, "--quick", "--json", "--out", report), checkFields)
	hasFields(FileText(t, filepath.Join(report, "report.json")), checkFields)
	sh.Run(0, "check", page, "--quick", "--fail-on", "error")
	sh.Run(2, "check", page, "--fail-on", "nothing")
}
