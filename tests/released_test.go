package tests

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

var record = flag.Bool("record", false, "make today's tools, results and commands the record in released/")

// A surface is what programs can rely on, one fact a line. A release may add lines, and may lose none.
type surface map[string]bool

func (s surface) add(format string, args ...any) { s[fmt.Sprintf(format, args...)] = true }

func (s surface) keeps(t *testing.T, file string) {
	t.Helper()
	file = filepath.Join("released", file)
	if *record {
		if err := os.WriteFile(file, []byte(strings.Join(slices.Sorted(maps.Keys(s)), "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	released, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if line = strings.TrimSpace(line); !s[line] {
			t.Errorf("%s no longer holds: %s", file, line)
		}
	}
}

type argumentSchema struct {
	Type       string
	Enum       []string
	Required   []string
	Items      *argumentSchema
	Properties map[string]argumentSchema
}

func (s surface) addArguments(path string, schema argumentSchema) {
	s.add("%s: %s", path, schema.Type)
	if schema.Type == "object" {
		// In order, because a shell may give them without their flags.
		s.add("%s: requires %v", path, schema.Required)
	}
	for _, choice := range schema.Enum {
		s.add("%s: takes %s", path, choice)
	}
	if schema.Items != nil {
		s.addArguments(path+"[]", *schema.Items)
	}
	for name, property := range schema.Properties {
		s.addArguments(path+"."+name, property)
	}
}

func (s surface) addFields(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		s.add("%s: object", path)
		if strings.HasSuffix(path, ".unavailable") {
			return // its keys are what this machine's WebKit cannot measure
		}
		for name, field := range value {
			s.addFields(path+"."+name, field)
		}
	case []any:
		s.add("%s: array", path)
		for _, element := range value {
			s.addFields(path+"[]", element)
		}
	case float64:
		s.add("%s: number", path)
	case nil: // a later release may know the value
	default:
		s.add("%s: %T", path, value)
	}
}

func (s surface) addResult(name, text string) {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		s.add("%s: text", name)
	}
	s.addFields(name, value)
}

func TestReleasedToolsAndArguments(t *testing.T) {
	now := surface{}
	for _, set := range []string{"all", "core"} {
		a := connect(t, newPhoneName(), "--tools", set)
		listed, err := a.client.ListTools(t.Context(), mcp.ListToolsRequest{})
		_ = a.client.Close()
		if err != nil {
			t.Fatal(err)
		}
		for _, tool := range listed.Tools {
			now.add("%s: offered by --tools %s", tool.Name, set)
			schema, _ := json.Marshal(tool.InputSchema)
			now.addArguments(tool.Name, decode[argumentSchema](answer{t: t, text: string(schema)}))
		}
	}
	now.keeps(t, "tools.txt")
}

func TestReleasedResultFields(t *testing.T) {
	onlyOnSim(t)
	site := serve(t, http.FileServer(http.Dir("released")))
	form := site + "/form.html"
	a := ownPhone(t)
	now := surface{}
	// What follows a space in name tells the calls of one tool apart.
	call := func(name string, arguments args) answer {
		t.Helper()
		tool, _, _ := strings.Cut(name, " ")
		got := a.call(tool, arguments)
		now.addResult(name, got.text)
		if got.png != nil {
			now.add("%s: picture", name)
		}
		return got
	}
	call("vm_start", nil)
	call("wait_for", nil)
	call("safari_ready", args{"url": form + "?first"})
	call("vm_status", nil)
	call("log_tail", nil)
	call("navigate", args{"url": form + "?second"})
	call("back", args{"settle": false})
	call("open_url", args{"url": form})
	call("reload", nil)
	call("wait", args{"selector": "#name"})
	call("inspector_pages", nil)
	call("inspector_raw", args{"method": "Runtime.evaluate", "params": args{"expression": "1"}})
	call("js", args{"expression": "fetch('form.html').then(r => r.text()).then(() => ({a: 1}))"})
	call("snapshot", nil)
	call("dom", args{"selector": "#name"})
	call("dom html", args{"selector": "#name", "what": "html"})
	call("dom text", args{"selector": "#add", "what": "text"})
	call("cookies set", args{"action": "set", "name": "a", "value": "b", "expires": 4e9, "http_only": true})
	call("cookies get", nil)
	call("cookies clear", args{"action": "clear"})
	call("console_messages", nil)
	requests := decode[[]struct{ ID int }](call("network_log", args{"type": "Fetch"}))
	call("network_log id", args{"id": requests[0].ID})
	call("network_log har", args{"har": filepath.Join(t.TempDir(), "log.har")})
	call("audit vitals", args{"kind": "vitals"})
	tapped := decode[struct{ Diff struct{ ID string } }](call("tap_element", args{"selector": "#add"}))
	call("assert diff", args{"diff_id": tapped.Diff.ID, "changed": true})
	call("assert", args{"text": "Added"})
	now.addResult("assert failing", a.fails("assert", args{"text": "Absent", "timeout": 0.5}).text)
	call("tap_element dialog", args{"selector": "#ask"})
	call("dialog", args{"action": "accept"})
	call("tap_css", args{"x": 300, "y": 300})
	call("fill", args{"selector": "#name", "value": "a"})
	call("scroll_into_view", args{"selector": "#name"})
	call("keyboard_fields", nil)
	call("keyboard_events start", args{"action": "start"})
	call("keyboard_show", args{"selector": "#name"})
	call("type_text", args{"text": "b"})
	call("keyboard_state", nil)
	call("keyboard_hide", nil)
	call("keyboard_events read", args{"action": "read"})
	call("keyboard_events stop", args{"action": "stop"})
	call("keyboard_check", args{"selector": "#name", "value": "c", "events": true})
	call("screenshot", nil)
	call("screenshot path", args{"selector": "#add", "path": filepath.Join(t.TempDir(), "add.png")})
	call("tap", args{"x": 0.8, "y": 0.5, "wait_change": 0.1})
	call("tap_px", args{"x": 300, "y": 400, "settle": false})
	call("hold", args{"x": 0.8, "y": 0.5, "ms": 50, "settle": false})
	call("swipe", args{"x0": 0.5, "y0": 0.6, "x1": 0.5, "y1": 0.5, "settle": false})
	call("scroll", nil)
	call("settle", nil)
	call("tab new", args{"action": "new", "url": form})
	call("tab close", args{"action": "close"})
	call("inspector_close", nil)
	call("vm_stop", nil)
	now.keeps(t, "results.txt")
}

var (
	// cobra indents a command by two spaces and a flag by two or six, and names a flag's value after one space.
	helpCommand  = regexp.MustCompile(`(?m)^  ([a-z][a-z_-]*) +[A-Za-z]`)
	helpFlag     = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
	helpVariable = regexp.MustCompile(`\(\$(\w+)\)`)
)

func (s surface) addCommand(sh shell, words ...string) {
	name := strings.Join(append([]string{"ios-safari"}, words...), " ")
	s.add("%s", name)
	help, _, _ := strings.Cut(sh.run(0, append(words, "--help")...).text, "\nGlobal Flags:")
	commands, flags, _ := strings.Cut(help, "\nFlags:")
	for _, flag := range helpFlag.FindAllStringSubmatch(flags, -1) {
		value := ""
		if flag[3] != "" {
			value = " VALUE"
		}
		s.add("%s %s%s", name, flag[2], value)
		if flag[1] != "" {
			s.add("%s %s%s", name, flag[1], value)
		}
	}
	for _, variable := range helpVariable.FindAllStringSubmatch(flags, -1) {
		s.add("%s reads $%s", name, variable[1])
	}
	_, commands, _ = strings.Cut(commands, "\nAvailable Commands:")
	for _, command := range helpCommand.FindAllStringSubmatch(commands, -1) {
		s.addCommand(sh, slices.Concat(words, command[1:])...)
	}
}

func TestReleasedCommands_Slow(t *testing.T) {
	sh := newShell(t, newPhoneName())
	sh.env = append(sh.env, "IOS_SAFARI_DEVICE=sim", "IOS_SAFARI_SNAPSHOT=")
	if err := os.CopyFS(sh.dir, os.DirFS("released")); err != nil {
		t.Fatal(err)
	}
	now := surface{}
	now.addCommand(sh)
	for _, flag := range []string{"--device", "--phone"} {
		for choice := range strings.FieldsSeq(sh.run(0, "__completeNoDesc", flag, "").text) {
			if !strings.HasPrefix(choice, ":") {
				now.add("ios-safari %s takes %s", flag, choice)
			}
		}
	}
	for _, line := range []string{
		"version", "no-such-command", "--no-such-flag", "doctor --json",
		"check --json form.html", "check --ignore action-covered,bar-covered form.html", "check no-such-file.html",
		"call js 1", "call screenshot", "call js", "call no_such_tool", "call assert --text Absent --timeout 0.5", "stop",
	} {
		cmd := sh.command(strings.Fields(line)...)
		out, err := cmd.Output()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		now.add("ios-safari %s: exit status %d", line, cmd.ProcessState.ExitCode())
		if json.Valid(out) {
			now.addResult("ios-safari "+line+": prints ", string(out))
		}
	}
	now.keeps(t, "commands.txt")
}
