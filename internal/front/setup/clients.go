package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A client is an MCP client, and where it keeps the servers that it starts for every project.
type client struct {
	id, name string
	file     string
	format   format
	section  string // the top-level key that holds the servers
	typed    bool   // its entries say "type": "stdio"
	timeout  string // its key for the seconds that a call may take, if its default is too short
	skills   string // the folder of its user's skills, if it has a shell
	folder   string // made by its first run
	program  string // on PATH before its first run
}

func knownClients() ([]client, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	join := filepath.Join
	in := func(folder, file string, c client) client {
		c.folder, c.file = folder, join(folder, file)
		return c
	}
	claude, hermes := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), join(home, ".claude")), cmp.Or(os.Getenv("HERMES_HOME"), join(home, ".hermes"))
	windsurf, shared := join(home, ".codeium", "windsurf"), sharedSkills(home)
	return []client{
		{
			id: "claude-code", name: "Claude Code", program: "claude", format: jsonFormat, section: "mcpServers", typed: true,
			folder: claude, file: join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), skills: join(claude, "skills"),
		},
		in(join(config, "Claude"), "claude_desktop_config.json",
			client{id: "claude-desktop", name: "Claude Desktop", program: "claude-desktop", format: jsonFormat, section: "mcpServers"}),
		in(join(home, ".cursor"), "mcp.json",
			client{id: "cursor", name: "Cursor", program: "cursor", format: jsonFormat, section: "mcpServers", skills: shared}),
		in(windsurf, "mcp_config.json",
			client{
				id: "windsurf", name: "Windsurf", program: "windsurf", format: jsonFormat, section: "mcpServers",
				skills: join(windsurf, "skills"),
			}),
		in(join(config, "devin"), "mcp_config.json",
			client{id: "devin", name: "Devin Desktop", program: "devin", format: jsonFormat, section: "mcpServers", skills: shared}),
		in(join(config, "Code", "User"), "mcp.json",
			client{id: "vscode", name: "VS Code", program: "code", format: jsonFormat, section: "servers", typed: true, skills: shared}),
		in(cmp.Or(os.Getenv("CODEX_HOME"), join(home, ".codex")), "config.toml",
			client{
				id: "codex", name: "Codex", program: "codex", format: tomlFormat, section: "mcp_servers",
				timeout: "tool_timeout_sec", skills: shared,
			}),
		in(hermes, "config.yaml",
			client{
				id: "hermes", name: "Hermes", program: "hermes", format: yamlFormat, section: "mcp_servers",
				timeout: "timeout", skills: join(hermes, "skills"),
			}),
	}, nil
}

// sharedSkills is the folder that most agents read.
func sharedSkills(home string) string { return filepath.Join(home, ".agents", "skills") }

// ClientIDs lists the names that Options.Clients takes.
func ClientIDs() []string {
	known, _ := knownClients() // without a home folder Run says so
	var ids []string
	for _, c := range known {
		ids = append(ids, c.id)
	}
	return ids
}

// chooseClients returns the clients that ids name or, with no ids, those that are installed.
func chooseClients(ids []string) ([]client, error) {
	known, err := knownClients()
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return slices.DeleteFunc(known, func(c client) bool { return !c.installed() }), nil
	}
	var chosen []client
	for _, id := range ids {
		id = strings.TrimSpace(id)
		i := slices.IndexFunc(known, func(c client) bool { return strings.EqualFold(id, c.id) || strings.EqualFold(id, c.name) })
		if i < 0 {
			return nil, fmt.Errorf("unknown client %q: choose from %s", id, strings.Join(ClientIDs(), ", "))
		}
		chosen = append(chosen, known[i])
	}
	return chosen, nil
}

func (c client) installed() bool {
	for _, path := range []string{c.file, c.folder} {
		if _, err := os.Stat(path); err == nil {
			return true
		}
	}
	_, err := exec.LookPath(c.program)
	return err == nil
}
