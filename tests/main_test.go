// Package tests drives the built binary as its users do. IOS_SAFARI_DEVICE chooses the device; sim is the default.
package tests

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

var (
	binary     string // the built ios-safari
	stateDir   string // shared by the whole suite, so that the relay is built once
	deviceName = cmp.Or(os.Getenv("IOS_SAFARI_DEVICE"), "sim")
	// afterSuite holds the clean-ups of what several tests share.
	afterSuite []func()
)

func TestMain(m *testing.M) {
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
	dir, err := os.MkdirTemp("", "ios-safari-e2e")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "ios-safari")
	stateDir = cmp.Or(os.Getenv("IOS_SAFARI_STATE"), filepath.Join(dir, "state"))
	build := exec.Command("go", "build", "-o", binary, "../cmd/ios-safari")
	build.Env = append([]string{"CGO_ENABLED=0"}, os.Environ()...) // `make race` turns it on
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building the binary: %w\n%s", err, out)
	}
	defer func() {
		for _, cleanUp := range afterSuite {
			cleanUp()
		}
	}()
	return m.Run(), nil
}

// eventually waits for what no call can wait for, such as Safari's next listing or a process's end.
func eventually(t testing.TB, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the condition did not come to hold within a minute")
		}
	}
}
