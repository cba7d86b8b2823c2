package setup

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newHome gives the test a home folder that holds files, and no client on PATH.
func newHome(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	home, _ := os.Getwd()
	t.Setenv("HOME", home)
	for _, name := range []string{"PATH", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"} {
		t.Setenv(name, "")
	}
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(text), 0o640))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

func run(opts Options, answers string) (string, error) {
	opts.Command = "/bin/ios-safari"
	var out strings.Builder
	err := Run(opts, strings.NewReader(answers), &out)
	return out.String(), err
}

func TestRegistersWithEveryClientFound(t *testing.T) {
	want := map[string]string{
		".claude.json": `"type": "stdio"`,
		".config/Claude/claude_desktop_config.json": jsonFile,
		".cursor/mcp.json":                          jsonFile,
		".codeium/windsurf/mcp_config.json":         jsonFile,
		".config/devin/mcp_config.json":             jsonFile,
		".config/Code/User/mcp.json":                `"servers": {`,
		".codex/config.toml":                        tomlEntry,
		".hermes/config.yaml":                       yamlEntry,
	}
	traces := map[string]string{".claude/history": ""}
	for file := range want {
		traces[filepath.Join(filepath.Dir(file), "trace")] = ""
	}
	newHome(t, traces)
	_, err := run(Options{Yes: true}, "")
	must(t, err)
	for file, text := range want {
		if !strings.Contains(contents(file), text) {
			t.Errorf("%s holds %q, want %q in it", file, contents(file), text)
		}
	}
	if out, err := run(Options{}, ""); err != nil || strings.Count(out, "Already registered") != len(want) {
		t.Errorf("the second run said %s%v", out, err)
	}
}

func TestNothingChangesWithoutAYes(t *testing.T) {
	const old = `{"mcpServers": {"a": {"env": {"KEY": "secret"}}}}`
	for _, test := range []struct {
		opts    Options
		answers string
		fails   bool
	}{
		{Options{DryRun: true, Yes: true}, "y\n", false},
		{Options{}, "what?\nNo\r\n", false},
		{Options{}, "\n", false},
		{Options{}, "", true},
	} {
		newHome(t, map[string]string{".cursor/mcp.json": old})
		out, err := run(test.opts, test.answers)
		if files, _ := os.ReadDir(".cursor"); (err != nil) != test.fails || len(files) != 1 || contents(".cursor/mcp.json") != old {
			t.Errorf("%+v: got %v and the files %v", test, err, files)
		}
		if !strings.Contains(out, `+       "command": "/bin/ios-safari"`) || strings.Contains(out, "secret") {
			t.Errorf("%+v: showed %s", test, out)
		}
	}
}

func TestKeepsLinkModeAndEveryBackup(t *testing.T) {
	newHome(t, map[string]string{"dotfiles/mcp.json": "{}\n", ".cursor/mcp.json.bak": "older"})
	must(t, os.Symlink("../dotfiles/mcp.json", ".cursor/mcp.json"))
	_, err := run(Options{}, " Y \n")
	must(t, err)
	if _, err := os.Readlink(".cursor/mcp.json"); err != nil || contents("dotfiles/mcp.json") != jsonFile {
		t.Errorf("link: %v; its target holds %q", err, contents("dotfiles/mcp.json"))
	}
	if info, _ := os.Stat("dotfiles/mcp.json"); info.Mode().Perm() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
	if contents(".cursor/mcp.json.bak") != "older" || contents(".cursor/mcp.json.bak.2") != "{}\n" {
		t.Error("a backup is missing")
	}
}

func TestFilesThatCannotChangeDoNotStopTheOthers(t *testing.T) {
	newHome(t, map[string]string{".claude.json": "{oops", ".cursor/mcp.json": "{}", ".codex/trace": "", ".hermes/config.yaml": ""})
	must(t, os.Chmod(".cursor/mcp.json", 0o444))
	must(t, os.Symlink("gone", ".codex/config.toml"))
	out, err := run(Options{Yes: true}, "")
	if err == nil || err.Error() != "not registered with Claude Code, Cursor, Codex" {
		t.Errorf("got %v", err)
	}
	for _, want := range []string{"not valid JSON: line 1", "read-only", "a link to gone", "[mcp_servers.ios-safari]"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is not in %s", want, out)
		}
	}
	if contents(".claude.json") != "{oops" || contents(".cursor/mcp.json") != "{}" || !strings.Contains(contents(".hermes/config.yaml"), yamlEntry) {
		t.Error("the wrong files changed")
	}
}

// meddler answers yes after changing the file, as a running client may.
type meddler struct{}

func (meddler) Read(answer []byte) (int, error) {
	return copy(answer, "y\n"), os.WriteFile(".claude.json", []byte(`{"visits": 2}`), 0o600)
}

func TestKeepsWhatTheClientWroteMeanwhile(t *testing.T) {
	newHome(t, map[string]string{".claude.json": `{"visits": 1}`})
	must(t, Run(Options{Command: "/bin/ios-safari"}, meddler{}, io.Discard))
	if text := contents(".claude.json"); !strings.Contains(text, `"visits": 2`) || !strings.Contains(text, "ios-safari") {
		t.Errorf("got %s", text)
	}
}

func TestClientsGetATimeoutAndTheStateFolderUnlessTheyHaveOne(t *testing.T) {
	const entry = "[mcp_servers.ios-safari]\ncommand = \"ios-safari\"\n"
	for old, want := range map[string]string{
		"": `args = ["serve", "--state", "/state"]` + "\ntool_timeout_sec = 3600\n",
		entry + `args = ["serve", "--name", "a"]`:                                    `args = ["serve", "--name", "a", "--state", "/state"]`,
		entry + `args = ["--state=/own"]`:                                            `args = ["--state=/own"]`,
		entry + "args = []\ntool_timeout_sec = 5\nenv = {IOS_SAFARI_STATE = '/own'}": "args = []\ntool_timeout_sec = 5\n",
	} {
		newHome(t, map[string]string{".codex/config.toml": old})
		_, err := run(Options{State: "/state", Yes: true}, "")
		if text := contents(".codex/config.toml"); err != nil || !strings.Contains(text, want) {
			t.Errorf("%q became %q, %v", old, text, err)
		}
	}
}

func TestTheSkillGoesOnceIntoEachFolderThatIsRead(t *testing.T) {
	const own, shared = ".claude/skills/ios-safari/SKILL.md", ".agents/skills/ios-safari/SKILL.md"
	newHome(t, map[string]string{own: "edited", ".codex/trace": "", ".cursor/trace": "", ".config/Claude/trace": ""})
	if _, err := run(Options{Skill: true, DryRun: true}, ""); err != nil || contents(own)+contents(shared) != "edited" {
		t.Errorf("a dry run wrote, or failed: %v", err)
	}
	opts := Options{Skill: true, Flags: []string{"--hackios", "/my tree"}}
	out, err := run(opts, "y\ny\n")
	if err != nil || !strings.Contains(out, "Cursor, Codex: ") || contents(own+".bak") != "edited" || contents(".codex/config.toml") != "" {
		t.Errorf("got %s%v", out, err)
	}
	if text := contents(own); text != contents(shared) || !strings.HasPrefix(text, skill) || !strings.Contains(text, "`/bin/ios-safari --hackios '/my tree'`") {
		t.Errorf("the skill is %s", text)
	}
	if out, err := run(opts, ""); err != nil || strings.Count(out, "Already installed") != 2 {
		t.Errorf("the second run said %s%v", out, err)
	}
	if _, err := run(Options{Skill: true, Clients: []string{"claude-desktop"}}, ""); err == nil || !strings.Contains(err.Error(), "has no shell") {
		t.Errorf("for Claude Desktop: %v", err)
	}

	newHome(t, nil)
	if _, err := run(Options{Skill: true, Yes: true}, ""); err != nil || !strings.HasPrefix(contents(shared), "---\nname: ios-safari\n") {
		t.Errorf("with no client: %v", err)
	}
}

func TestChoosingClients(t *testing.T) {
	newHome(t, nil)
	if _, err := run(Options{}, ""); err == nil || !strings.Contains(err.Error(), "found no MCP client") {
		t.Errorf("with no client: %v", err)
	}
	if _, err := run(Options{Clients: []string{"emacs"}}, ""); err == nil || !strings.Contains(err.Error(), "claude-code, ") {
		t.Errorf("with an unknown client: %v", err)
	}
	t.Setenv("CODEX_HOME", "elsewhere")
	_, err := run(Options{Clients: []string{"Codex"}, Flags: []string{"--device", "ios"}, Yes: true}, "")
	if text := contents("elsewhere/config.toml"); err != nil || !strings.Contains(text, `args = ["serve", "--device", "ios"]`) {
		t.Errorf("got %q, %v", text, err)
	}
}
