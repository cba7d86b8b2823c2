// Package setup registers the MCP server, or installs the skill, with the clients that are installed for this user.
package setup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// serverName is the server's key in every client's settings.
const serverName = "ios-safari"

// callSeconds is how long a client is told to wait for a call. Each has a deadline of its own, and on iOS some are long.
const callSeconds = 3600

// Options say what to register, where, and whether to ask.
type Options struct {
	Command string   // the absolute path of this program
	Flags   []string // what follows "serve"; with none, an entry of ours keeps its arguments
	// State is the state folder, if the environment chose it. Some clients start a server without that environment.
	State   string
	Skill   bool     // install the skill instead
	Clients []string // from ClientIDs; with none, every client that is installed
	DryRun  bool
	Yes     bool
}

// Run shows the change to each client's settings, and makes those that answers agree to.
// A file that cannot be changed is left alone and does not keep the others from changing.
func Run(opts Options, answers io.Reader, out io.Writer) error {
	clients, err := chooseClients(opts.Clients)
	if err != nil {
		return err
	}
	s := session{opts, bufio.NewScanner(answers), out}
	if opts.Skill {
		return s.installSkill(clients)
	}
	if len(clients) == 0 {
		return fmt.Errorf("found no MCP client: name one with --client (%s), or have yours run %s serve",
			strings.Join(ClientIDs(), ", "), opts.Command)
	}
	var failed []string
	for _, c := range clients {
		fmt.Fprintf(out, "%s: %s\n", c.name, c.file)
		err := s.offer(c)
		if errors.Is(err, errNoAnswer) {
			return err
		}
		if err != nil {
			failed = append(failed, c.name)
			fmt.Fprintf(out, "  Left alone: %v.\n  Mend that and run setup again, or add this yourself:\n%s", err, s.sample(c, "    "))
		}
		fmt.Fprintln(out)
	}
	if len(failed) > 0 {
		return fmt.Errorf("not registered with %s", strings.Join(failed, ", "))
	}
	return nil
}

var errNoAnswer = errors.New("got no answer, so that file is unchanged: pass --yes to go ahead without being asked")

type session struct {
	Options
	answers *bufio.Scanner
	out     io.Writer
}

func (s session) offer(c client) error {
	old, text, err := s.plan(c)
	if err != nil {
		return err
	}
	if text == old {
		fmt.Fprintln(s.out, "  Already registered.")
		return nil
	}
	s.show(c, old, text)
	if agreed, err := s.ask(); !agreed {
		return err
	}
	// A running client may have rewritten its file while the question was open.
	if old, text, err = s.plan(c); err != nil {
		return err
	}
	return s.write(c.file, old, text, "Registered. Restart "+c.name+" to use it.")
}

func (s session) write(path, old, text, done string) error {
	backup, err := writeSettings(path, old, text)
	if err != nil {
		return err
	}
	fmt.Fprintln(s.out, " ", done)
	if backup != "" {
		fmt.Fprintf(s.out, "  The old file is kept as %s\n", backup)
	}
	return nil
}

// plan returns the client's file as it is and as it would be.
func (s session) plan(c client) (old, text string, err error) {
	if old, err = readSettings(c.file); err != nil {
		return "", "", err
	}
	text, err = s.register(c, old)
	return old, text, err
}

// register sets the keys that start the server, and keeps the entry's others, such as env.
func (s session) register(c client, text string) (string, error) {
	previous := c.entry(text)
	var err error
	set := func(key string, value any) {
		if err == nil {
			text, err = c.format.set(text, []string{c.section, serverName, key}, value)
		}
	}
	if c.typed {
		set("type", "stdio")
	}
	set("command", s.Command)
	if arguments, changed := s.arguments(previous); changed {
		set("args", arguments)
	}
	if c.timeout != "" && previous[c.timeout] == nil {
		set(c.timeout, callSeconds)
	}
	return text, err
}

// arguments are those of an entry of ours if no flags were given, and have the state folder unless the entry names one.
func (s session) arguments(previous map[string]any) (arguments []string, changed bool) {
	arguments, changed = append([]string{"serve"}, s.Flags...), true
	if command, _ := previous["command"].(string); len(s.Flags) == 0 && filepath.Base(command) == filepath.Base(s.Command) {
		arguments, changed = nil, false
		kept, _ := previous["args"].([]any)
		for _, argument := range kept {
			arguments = append(arguments, fmt.Sprint(argument))
		}
	}
	env, _ := previous["env"].(map[string]any)
	named := env["IOS_SAFARI_STATE"] != nil || env["XDG_STATE_HOME"] != nil ||
		slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument+"=", "--state=") })
	if s.State == "" || named {
		return arguments, changed
	}
	return append(arguments, "--state", s.State), true
}

// entry is the server's part of the client's settings, or nil.
func (c client) entry(text string) map[string]any {
	settings, _ := c.format.read(text) // set reports a file that cannot be read
	servers, _ := settings[c.section].(map[string]any)
	entry, _ := servers[serverName].(map[string]any)
	return entry
}

// show prints the change. It is no diff, whose context would print other servers' secrets.
func (s session) show(c client, old, text string) {
	before, after := c.entry(old), c.entry(text)
	if before == nil {
		fmt.Fprint(s.out, s.sample(c, "  + "))
		return
	}
	for _, key := range []string{"type", "command", "args", c.timeout} {
		was, is := literal(before[key]), literal(after[key])
		if was != is && before[key] != nil {
			fmt.Fprintf(s.out, "  - %s: %s\n", key, was)
		}
		if was != is {
			fmt.Fprintf(s.out, "  + %s: %s\n", key, is)
		}
	}
}

// sample is a file of the client's that holds only this server, with prefix on each line.
func (s session) sample(c client, prefix string) string {
	text, _ := s.register(c, "") // an empty file takes any entry
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(prefix + line)
	}
	return out.String()
}

func (s session) ask() (bool, error) {
	if s.DryRun {
		fmt.Fprintln(s.out, "  Not changed: this is a dry run.")
		return false, nil
	}
	for !s.Yes {
		fmt.Fprint(s.out, "  Make this change? [y/N] ")
		if !s.answers.Scan() {
			fmt.Fprintln(s.out)
			return false, errNoAnswer
		}
		switch strings.ToLower(strings.TrimSpace(s.answers.Text())) {
		case "y", "yes":
			return true, nil
		case "", "n", "no":
			fmt.Fprintln(s.out, "  Not changed.")
			return false, nil
		}
	}
	return true, nil
}
