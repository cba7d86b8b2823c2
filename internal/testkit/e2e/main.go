// Package e2e is the harness of the end-to-end tests in tests/, which drive the built binary as its users do.
// IOS_SAFARI_DEVICE chooses the device; sim is the default.
package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/sim"
)

// What the tests of a package share.
var (
	Binary     string // the built ios-safari
	StateDir   string // shared by the tests of a package, so that the relay is built once
	DeviceName = cmp.Or(os.Getenv("IOS_SAFARI_DEVICE"), "sim")
	// afterSuite holds the clean-ups of what several tests share.
	afterSuite []func()
)

// Main is the TestMain of each package. It runs the tests in the folder tests/, where their pages and inputs are.
func Main(m *testing.M) {
	sim.RunIfChild()
	leaveOutSlowTests()
	if flag.Lookup("test.list").Value.String() != "" {
		os.Exit(m.Run())
	}
	status, err := runSuite(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

// leaveOutSlowTests keeps the tests whose names end in _Slow for a run that chooses its tests, as "make test-slow" does.
func leaveOutSlowTests() {
	flag.Parse()
	if skip := flag.Lookup("test.skip").Value; flag.Lookup("test.run").Value.String() == "" && skip.String() == "" {
		_ = skip.Set("_Slow$") // any text will do for it
	}
}

func runSuite(m *testing.M) (int, error) {
	if err := os.Chdir(".."); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "ios-safari-e2e")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	Binary = filepath.Join(dir, "ios-safari")
	StateDir = cmp.Or(os.Getenv("IOS_SAFARI_STATE"), filepath.Join(dir, "state"))
	if err := buildBinary(); err != nil {
		return 0, err
	}
	defer func() {
		for _, cleanUp := range afterSuite {
			cleanUp()
		}
	}()
	return m.Run(), nil
}

// buildBinary links the binary only if no other package has, since Go leaves an output alone that is up to date.
// Each package runs a copy, because a binary that changes replaces its running daemons.
func buildBinary() error {
	const (
		folder = "../.tools/e2e"
		script = `go build -o "$0/ios-safari" ../cmd/ios-safari && cp "$0/ios-safari" "$1"`
	)
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	build := exec.Command("flock", folder, "sh", "-c", script, folder, Binary)
	build.Env = append([]string{"CGO_ENABLED=0"}, os.Environ()...) // `make race` turns it on
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the binary: %w\n%s", err, out)
	}
	return nil
}

// Eventually waits for what no call can wait for, such as Safari's next listing or a process's end.
func Eventually(t testing.TB, holds func() bool) {
	t.Helper()
	if !comesToHold(holds) {
		t.Fatal("the condition did not come to hold within a minute")
	}
}

func comesToHold(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// OnlyOnSim skips the test on any other device.
func OnlyOnSim(t *testing.T) {
	t.Helper()
	if DeviceName != "sim" {
		t.Skip("this needs the sim device: its processes, its settings, its speed, or an ability that only it has")
	}
}

// Slowness multiplies the timeouts that a test gives, for the device in use.
var Slowness = map[string]float64{"sim": 1, "sim-vm": 10, "ios": 60}[DeviceName]
