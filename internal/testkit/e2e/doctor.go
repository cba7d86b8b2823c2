package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
)

// Doctor runs doctor, which must end with this status, and gives its report.
func (s Shell) Doctor(status int, flags ...string) doctor.Report {
	s.T.Helper()
	return Decode[doctor.Report](s.Run(status, append([]string{"doctor", "--json"}, flags...)...))
}

// WantCheck returns the check of that name, which must have come out so.
func WantCheck(t *testing.T, checks []doctor.Check, name string, status doctor.Status, seen string) doctor.Check {
	t.Helper()
	i := slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Name == name })
	if i < 0 || checks[i].Status != status || !strings.Contains(checks[i].Seen, seen) {
		t.Fatalf("want %s to be %s with %q, in %+v", name, status, seen, checks)
	}
	return checks[i]
}

// Paste runs a check's fix as a user would.
func (s Shell) Paste(check doctor.Check) {
	s.T.Helper()
	cmd := exec.Command("sh", "-c", check.Fix)
	cmd.Dir, cmd.Env = s.Dir, append(slices.Clone(s.Env), "PATH="+filepath.Dir(Binary)+":"+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		s.T.Fatalf("%s: %v\n%s", check.Fix, err, output)
	}
}
