package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A step is something that every server can do.
type step int

const (
	open step = iota
	evaluate
	snapshot
	screenshot
	click
	idleClick
	readClicks
	dismissDialog
	closeBrowser
)

type args = map[string]any

type toolCall struct {
	tool string
	args args
}

// server says how to start one MCP server, and what it calls each step.
type server struct {
	name    string
	program string
	args    []string
	env     []string
	calls   map[step]toolCall
	shape   func(context.Context) error // gives the page a phone's size, where no flag does
	stop    []string                    // the command that ends what outlives the server
}

const clicksExpression = `'clicks=' + (idle.clicks ?? go.textContent)`

func serversIn(dir string) ([]server, error) {
	chromium, err := quietChromium(dir)
	if err != nil {
		return nil, err
	}
	const modules = "tests/bench/node_modules/"
	agentBrowser := server{
		name: "agent-browser", args: []string{"mcp"},
		program: modules + "agent-browser/bin/agent-browser-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
		env:     []string{"AGENT_BROWSER_EXECUTABLE_PATH=" + chromium, "HOME=" + dir},
		calls: map[step]toolCall{
			open:         {"agent_browser_open", nil},
			evaluate:     {"agent_browser_eval", args{"script": "1+1"}},
			snapshot:     {"agent_browser_snapshot", nil},
			screenshot:   {"agent_browser_screenshot", nil},
			click:        {"agent_browser_click", args{"selector": "#go"}},
			idleClick:    {"agent_browser_click", args{"selector": "#idle"}},
			readClicks:   {"agent_browser_eval", args{"script": clicksExpression}},
			closeBrowser: {"agent_browser_close", nil},
		},
	}
	agentBrowser.shape = func(ctx context.Context) error {
		return agentBrowser.command(ctx, "set", "viewport", "375", "635").Run()
	}
	return []server{{
		name: "ios-safari", program: "bin/ios-safari", stop: []string{"stop"},
		env: []string{"IOS_SAFARI_DEVICE=sim", "IOS_SAFARI_STATE=" + dir},
		calls: map[step]toolCall{
			open:       {"open_url", nil},
			evaluate:   {"js", args{"expression": "1+1"}},
			snapshot:   {"snapshot", nil},
			screenshot: {"screenshot", nil},
			click:      {"tap_element", args{"selector": "#go"}},
			idleClick:  {"tap_element", args{"selector": "#idle"}},
			readClicks: {"js", args{"expression": clicksExpression}},
		},
	}, {
		name: "Playwright MCP", program: "node",
		args: []string{
			modules + "@playwright/mcp/cli.js", "--headless", "--isolated", "--executable-path", chromium,
			"--viewport-size", "375x635", "--timeout-settle", "0", "--output-dir", dir,
		},
		calls: map[step]toolCall{
			open:          {"browser_navigate", nil},
			evaluate:      {"browser_evaluate", args{"function": "() => 1+1"}},
			snapshot:      {"browser_snapshot", nil},
			screenshot:    {"browser_take_screenshot", args{"type": "png", "scale": "css"}},
			click:         {"browser_click", args{"target": "#go"}},
			idleClick:     {"browser_click", args{"target": "#idle"}},
			readClicks:    {"browser_evaluate", args{"function": "() => " + clicksExpression}},
			dismissDialog: {"browser_handle_dialog", args{"accept": false}},
			closeBrowser:  {"browser_close", nil},
		},
	}, agentBrowser}, os.Chmod(agentBrowser.program, 0o755)
}

// quietChromium writes a launcher that keeps Chromium off the network.
func quietChromium(dir string) (string, error) {
	flags := `--no-first-run --disable-quic --disable-background-networking --disable-component-update --disable-sync ` +
		`--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"`
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	path := filepath.Join(dir, "chromium-quiet")
	return path, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec chromium %s \"$@\"\n", flags), 0o700)
}

func (s server) command(ctx context.Context, arguments ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.program, arguments...)
	cmd.Env = append(os.Environ(), s.env...)
	return cmd
}
