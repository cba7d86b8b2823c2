package e2e

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A Shell runs commands on the phone of one name, from a folder of its own.
type Shell struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewShell gives a shell for the phone of this name.
func NewShell(t testing.TB, phone string) Shell {
	return Shell{t, t.TempDir(), append(os.Environ(), PhoneEnv(phone)...)}
}

// Command prepares a run of the binary.
func (s Shell) Command(arguments ...string) *exec.Cmd {
	cmd := exec.Command(Binary, arguments...)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	return cmd
}

// Run gives the standard output of a command that must end with this status.
func (s Shell) Run(status int, arguments ...string) Answer {
	s.T.Helper()
	cmd := s.Command(arguments...)
	var out, log strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &log
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != status {
		s.T.Fatalf("%q: got %v, want status %d\n%s%s", arguments, err, status, &out, &log)
	}
	return Answer{T: s.T, Text: strings.TrimSuffix(out.String(), "\n")}
}

// Refuses gives what a command that cannot run says on standard error.
func (s Shell) Refuses(arguments ...string) Answer {
	s.T.Helper()
	cmd := s.Command(arguments...)
	var log strings.Builder
	cmd.Stderr = &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		s.T.Fatalf("%q: got %v, want status 2\n%s", arguments, err, &log)
	}
	return Answer{T: s.T, Text: log.String()}
}
