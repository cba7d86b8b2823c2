package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

//go:embed SKILL.md
var skill string

// installSkill offers the skill once for each folder that the clients read, or for the shared one if none does.
func (s session) installSkill(clients []client) error {
	readers := map[string][]string{}
	for _, c := range clients {
		if c.skills != "" {
			readers[c.skills] = append(readers[c.skills], c.name)
		} else if len(s.Clients) > 0 {
			return fmt.Errorf("%s has no shell, and so no use for the skill: register the server with it, by leaving out --skill", c.name)
		}
	}
	if home, err := os.UserHomeDir(); err == nil && len(readers) == 0 {
		readers[sharedSkills(home)] = []string{"Any agent that reads it"}
	}
	var failures error
	for _, folder := range slices.Sorted(maps.Keys(readers)) {
		path := filepath.Join(folder, serverName, "SKILL.md")
		fmt.Fprintf(s.out, "%s: %s\n", strings.Join(readers[folder], ", "), path)
		switch err := s.offerSkill(path); {
		case errors.Is(err, errNoAnswer):
			return err
		case err != nil:
			failures = errors.Join(failures, fmt.Errorf("%s was left alone: %w", path, err))
		}
		fmt.Fprintln(s.out)
	}
	return failures
}

func (s session) offerSkill(path string) error {
	old, err := readSettings(path)
	text := s.skillText()
	switch {
	case err != nil:
		return err
	case old == text:
		fmt.Fprintln(s.out, "  Already installed.")
		return nil
	case old == "":
		fmt.Fprintln(s.out, "  + the skill, which says how to use this program from a shell")
	default:
		fmt.Fprintln(s.out, "  + this version's skill, in place of the one that is there")
	}
	if agreed, err := s.ask(); !agreed {
		return err
	}
	return s.write(path, old, text, "Installed. New sessions have it.")
}

// skillText says how to run the program, where its name alone would not find it or would mean another phone.
func (s session) skillText() string {
	program := s.Command
	if onPath, err := exec.LookPath(serverName); err == nil && onPath == program {
		program = serverName
	}
	arguments, _ := s.arguments(nil)
	line := shellquote.Join(append([]string{program}, arguments[1:]...)...)
	if line == serverName {
		return skill
	}
	return fmt.Sprintf("%s\n## On this machine\n\nWherever a command above has `%s`, write `%s`.\n", skill, serverName, line)
}
