package rules

import (
	"bufio"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

var printedAddress = regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*`)

var frameworks = flag.Bool("frameworks", false, "also run the tests that install and start development servers")

func onlyWithFrameworks(t *testing.T) {
	t.Helper()
	if !*frameworks {
		t.Skip("it installs and starts a development server, which takes too long for CI: run make test-frameworks")
	}
}

// copyOfApp installs the packages of a folder of the tests, and copies an app in it to where the test may edit it. The
// copy lies beside those packages, so that its tools find them.
func copyOfApp(t *testing.T, folder, app string) string {
	t.Helper()
	Prepare(t, folder, "packages")
	copied, err := os.MkdirTemp(folder, "copy-")
	must(t, err)
	copied, err = filepath.Abs(copied)
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(copied)) })
	must(t, os.CopyFS(copied, os.DirFS(filepath.Join(folder, app))))
	return copied
}

// devServer starts an npm package's program in a copy of an app, and gives the address that it prints.
func devServer(t *testing.T, app, program string, arguments ...string) string {
	t.Helper()
	server := exec.Command(filepath.Join(app, "../node_modules/.bin", program), arguments...)
	server.Dir = app
	server.Env = append(os.Environ(), "NO_COLOR=1", "NEXT_TELEMETRY_DISABLED=1")
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	output, err := server.StdoutPipe()
	must(t, err)
	server.Stderr = server.Stdout
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, syscall.Kill(-server.Process.Pid, syscall.SIGKILL))
		_ = server.Wait() // it was killed
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		t.Log(lines.Text())
		if address := printedAddress.FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address
		}
	}
	t.Fatalf("%s ended without an address", program)
	return ""
}
