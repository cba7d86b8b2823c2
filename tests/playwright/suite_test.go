package playwright

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// A project is a team's folder: the suite in testdata, with our package and Playwright installed.
type project struct{ Shell }

func newProject(t *testing.T) project {
	t.Helper()
	OnlyOnSim(t)
	Prepare(t, "playwright", "packages")
	chromium, _ := exec.LookPath("chromium") // the one test that needs it fails without
	sh := NewShell(t, NewPhoneName())
	sh.Env = append(sh.Env, "IOS_SAFARI_BIN="+Binary, "CHROMIUM="+chromium, "FORCE_COLOR=0")
	installed, err := filepath.Abs("playwright/node_modules/@playwright")
	err = errors.Join(err,
		os.CopyFS(sh.Dir, os.DirFS("playwright/testdata")),
		os.CopyFS(filepath.Join(sh.Dir, "node_modules/ios-safari"), os.DirFS("../npm")),
		os.Symlink(installed, filepath.Join(sh.Dir, "node_modules/@playwright")))
	if err != nil {
		t.Fatal(err)
	}
	return project{sh}
}

func (p project) command(arguments ...string) *exec.Cmd {
	cmd := exec.Command("node", append([]string{"node_modules/@playwright/test/cli.js", "test"}, arguments...)...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	return cmd
}

func (p project) test(status int, arguments ...string) Answer {
	p.T.Helper()
	cmd := p.command(arguments...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != status {
		p.T.Fatalf("%q: got %v, want status %d\n%s", arguments, err, status, out)
	}
	return Answer{T: p.T, Text: string(out)}
}

func TestPlaywrightTouchesAndTypes(t *testing.T) {
	newProject(t).test(0, "--project=iphone", "input.spec.js").Has("2 passed")
}

func TestPlaywrightIsToldWhatCannotWork_Slow(t *testing.T) {
	newProject(t).test(1, "--project=iphone", "refusals.spec.js").Has("2 failed", "dismissed unseen", "bypassCSP does not work")
}

func TestPlaywrightsContextsAndTracesWork_Slow(t *testing.T) {
	p := newProject(t)
	p.test(0, "--project=iphone", "--trace=on", "context.spec.js").Has("3 passed")
	traces, _ := filepath.Glob(filepath.Join(p.Dir, "test-results/*/trace.zip"))
	if len(traces) != 3 {
		t.Fatalf("the traces are %q", traces)
	}
	FileText(t, traces[0]).Has("screencast/")
}

func TestPlaywrightChecksAScreenAndTakesABaseline_Slow(t *testing.T) {
	p := newProject(t)
	p.test(1, "--project=iphone", "check.spec.js", "typing.spec.js").
		Has("1 passed", "2 failed", "input-zoom", "(image/png)", "A screen on which the test types").Lacks("iPhone check 2")
	p.test(0, "--project=chromium", "--reporter=json", "check.spec.js").Has("iPhone check skipped", `"expected": 2`)
	p.Env = append(p.Env, "BASELINE=accepted/keyboard.json")
	p.test(0, "--project=iphone", "--grep=faulty", "--update-snapshots")
	FileText(t, filepath.Join(p.Dir, "accepted/keyboard.json")).Has("input-zoom", "a faulty screen fails")
	p.test(0, "--project=iphone", "--grep=faulty")
}

func TestKillingPlaywrightLeavesNoPhone_Slow(t *testing.T) {
	p := newProject(t)
	beacon, fetched := Beacon(t)
	spec := "require('ios-safari/playwright').test('waits', async ({ page }) => { await page.goto('" + beacon + "'); await page.waitForTimeout(1e5) })"
	if err := os.WriteFile(filepath.Join(p.Dir, "waits.spec.js"), []byte(spec), 0o600); err != nil {
		t.Fatal(err)
	}
	runner := p.command("--project=iphone", "waits.spec.js")
	runner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := runner.Start(); err != nil {
		t.Fatal(err)
	}
	<-fetched
	started := Family(runner.Process.Pid)
	if !strings.Contains(commandsOf(started), "Xvfb") {
		t.Errorf("no phone is among %s", commandsOf(started))
	}
	Send(t, []int{-runner.Process.Pid}, syscall.SIGKILL)
	_ = runner.Wait()
	AwaitDeaths(t, started)
	if left, _ := filepath.Glob(filepath.Join(StateDir, "phones/test-*")); left != nil {
		t.Errorf("these folders are left: %q", left)
	}
}

func commandsOf(pids []int) (names string) {
	for _, pid := range pids {
		names += ProcFile(pid, "comm")
	}
	return names
}
