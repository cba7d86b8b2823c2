package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/tools"
)

func TestAShellSharesTheAgentsPage(t *testing.T) {
	phone := SharedPhone(t).Show(`<input id="a">`)
	sh := NewShell(t, phone.Name)
	sh.Run(0, "call", "fill", "#a", "--value", `-1 "x"`, "--change", "false")
	phone.JS(`a.value === '-1 "x"'`).Is("true")
	sh.Run(0, "call", "js", "--expression", "({n: 6 * 7})").Is(`{"ok":true,"result":{"n":42}}`)
	sh.Run(0, "call", "js", "null").Is(`{"ok":true,"result":null}`)
	sh.Run(0, "call", "js", `"<\x1b\x9b"`).Is(`{"ok":true,"result":"<\u001b\u009b"}`)
	sh.Run(2, "call", "js", "throw new Error('oops')").Has(`{"ok":false,"error":"`, "oops").Lacks("\n")
	Decode[struct{ Result string }](sh.Run(0, "call", "log_tail"))
}

func TestAPictureGoesToAFile(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Show(`<p>Hello`).Name)
	byDefault := Decode[struct{ Image string }](sh.Run(0, "call", "screenshot")).Image
	sh.Run(0, "call", "screenshot", "--image", "mine.png").Has(`"image":"mine.png"`)
	for _, path := range []string{byDefault, filepath.Join(sh.Dir, "mine.png")} {
		data, err := os.ReadFile(path)
		if size := (Answer{T: t, PNG: data}).Picture().Bounds().Size(); err != nil || size.X != 375 {
			t.Errorf("%s: %v, %v", path, size, err)
		}
	}
}

func TestAWrongCallIsOneLineOfJSON(t *testing.T) {
	sh := NewShell(t, SharedPhone(t).Name)
	for line, want := range map[string]string{
		"screnshot --scale 1":    "did you mean screenshot?",
		"js --expresion 1":       "unknown flag: --expresion",
		"js":                     "expression is required",
		"js 1 + 1":               "quote a value that has spaces",
		"screenshot --scale 7":   "at most 6",
		"screenshot --scale 1.5": "integer",
		"js 1 --device android":  "no device",
		"js 1 --idle-exit soon":  "such as 90s",
	} {
		sh.Run(2, append([]string{"call"}, strings.Fields(line)...)...).Has(`{"ok":false,"error":"`, want).Lacks("\n")
	}
}

func TestNameBeforeCallIsThePhoneAndAfterItTheTools(t *testing.T) {
	sh, name := NewShell(t, NewPhoneName()), NewPhoneName()
	sh.Run(2, "--name", name, "call", "key", "--name", "escape").Has("volup", "escape")
	sh.Run(0, "stop").Has("was not running")
	sh.Run(0, "stop", "--name", name).Has("has stopped")
}

func TestEveryToolHasHelpAndCompletion(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	offered, listed := sh.Run(0, "__complete", "call", ""), sh.Run(0, "call", "--help")
	for _, tool := range tools.All() {
		offered.Has(tool.Name + "\t")
		listed.Has(tool.Name + " ")
		help := sh.Run(0, "call", tool.Name, "--help").Has(tool.Description)
		for _, param := range tool.Params {
			help.Has("--" + strings.ReplaceAll(param.Name, "_", "-") + " ")
		}
	}
	sh.Run(0, "__complete", "call", "keyboard_hide", "--method", "").Has("tap_outside")
	sh.Run(0, "__complete", "--device", "").Has("sim-vm")
	sh.Run(0, "completion", "bash").Has("__complete")
}

func TestSetupRegistersThisProgramWithItsSettings(t *testing.T) {
	sh := NewShell(t, "")
	sh.Env = []string{"HOME=" + sh.Dir, "HACKIOS_DIR=tree"}
	file := filepath.Join(sh.Dir, ".cursor", "mcp.json")
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	sh.Run(0, "setup", "--dry-run").Has(file, Binary)
	sh.Run(2, "setup").Has("[y/N]")
	if _, err := os.Stat(file); err == nil {
		t.Fatal("the file was written without a yes")
	}
	sh.Run(0, "setup", "--yes", "--tools", "core")
	written, _ := os.ReadFile(file)
	Answer{T: t, Text: string(written)}.Has(`"command": "`+Binary+`"`, `["serve", "--hackios", "`+sh.Dir+`/tree", "--tools", "core"]`)
}
