// Package setup registers the MCP server with the clients that are installed for this user.
package setup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// serverName is the server's key in every client's settings.
const serverName = "ios-safari"

// Options say what to register, where, and whether to ask.
type Options struct {
	Command string   // the absolute path of this program
	Flags   []string // what follows "serve"; with none, an entry of ours keeps its arguments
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
	if len(clients) == 0 {
		return fmt.Errorf("found no MCP client: name one with --client (%s), or have yours run %s serve",
			strings.Join(ClientIDs(), ", "), opts.Command)
	}
	s := session{opts, bufio.NewScanner(answers), out}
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

var errNoAnswer = errors.New("got no answer, so that file is unchanged: pass --yes to register without being asked")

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
	if s.DryRun {
		fmt.Fprintln(s.out, "  Not changed: this is a dry run.")
		return nil
	}
	if agreed, err := s.ask(); !agreed {
		return err
	}
	// A running client may have rewritten its file while the question was open.
	if old, text, err = s.plan(c); err != nil {
		return err
	}
	backup, err := writeSettings(c.file, old, text)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.out, "  Registered. Restart %s to use it.\n", c.name)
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
	previous, _ := c.entry(text)["command"].(string)
	keepArgs := len(s.Flags) == 0 && filepath.Base(previous) == filepath.Base(s.Command)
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
	if !keepArgs {
		set("args", append([]string{"serve"}, s.Flags...))
	}
	return text, err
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
	for _, key := range []string{"type", "command", "args"} {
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
