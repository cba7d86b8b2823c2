package daemon

import (
	"errors"
	"io"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestActionsOfSeveralClientsTakeTurns(t *testing.T) {
	phone := SharedPhone(t).Show(`<script>var count = 0</script>`)
	var clients sync.WaitGroup
	for range 4 {
		other := Connect(t, phone.Name)
		defer other.Client.Close()
		clients.Go(func() {
			for range 5 {
				other.Try("js", Args{"expression": `new Promise(done => { const seen = count; setTimeout(() => done(count = seen + 1), 5) })`})
			}
		})
	}
	clients.Wait()
	phone.JS(`count`).Is("20")
}

func TestAKilledClientLetsGoOfTheFingerAndTheTurn(t *testing.T) {
	url, touched := Beacon(t)
	phone := SharedPhone(t).Show(`<body style="height: 100vh"><script>
		addEventListener("touchstart", () => fetch("` + url + `", {mode: "no-cors"}))
		var lifted = new Promise(done => ["touchend", "touchcancel"].forEach(type => addEventListener(type, () => done(true))))
	</script>`)
	client, output := NewShell(t, phone.Name).StartAndAwait(touched, "call", "hold", "0.5", "0.4", "--ms", "60000")
	phone.Call("vm_status", nil).Has(`"running":true`)
	phone.Call("screenshot", nil).Picture()
	phone.Call("log_tail", nil)
	if err := client.Kill(); err != nil {
		t.Fatal(err)
	}
	output().Is("")
	killed := time.Now()
	phone.JS(`lifted`).Is("true")
	if time.Since(killed) > 50*time.Second {
		t.Error("the hold ran to its end")
	}
}

func TestEachNameHasItsOwnStorageAndAProfileKeepsIt_Slow(t *testing.T) {
	OnlyOnSim(t)
	const read = `document.cookie + "," + localStorage.user`
	url, profile := ServePage(t, `<p>Signed in`), t.TempDir()
	phone := OwnPhone(t, "--profile", profile).Open(url)
	phone.JS(`document.cookie = "mine=1; max-age=600"; localStorage.user = "ada"`)
	SharedPhone(t).Open(url).JS(read).Lacks("mine", "ada")

	sh := NewShell(t, phone.Name)
	sh.Run(2, "call", "js", "1", "--profile", t.TempDir()).Has("already running with", profile)
	sh.Run(0, "stop").Has("has stopped")
	phone.Open(url).JS(read).Is(`"mine=1,ada"`)
}

func TestAKilledDaemonTakesItsSimulatorAlongAndIsReplaced_Slow(t *testing.T) {
	OnlyOnSim(t)
	url, begun := Beacon(t)
	phone := OwnPhone(t).Show(`<p>Hello`)
	_, output := NewShell(t, phone.Name).StartAndAwait(begun, "call", "js", `fetch("`+url+`", {mode: "no-cors"}); new Promise(() => {})`)
	processes := Family(DaemonPID(t, phone.Name))
	if err := syscall.Kill(processes[0], syscall.SIGKILL); err != nil || len(processes) < 4 {
		t.Fatalf("killing the first of %v: %v", processes, err)
	}
	output().Has(`"ok":false`, "daemon died")
	phone.JS(`6 * 7`).Is("42")
	AwaitDeaths(t, processes)
}

func TestTheDaemonHoldsNoPipeOfItsFirstClient(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	defer sh.Run(0, "stop")
	end, inherited, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer end.Close()
	cmd := sh.Command("call", "vm_status")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = inherited, inherited, []*os.File{inherited}
	if err := errors.Join(cmd.Run(), inherited.Close(), end.SetReadDeadline(time.Now().Add(30*time.Second))); err != nil {
		t.Fatal(err)
	}
	if out, err := io.ReadAll(end); err != nil {
		t.Errorf("the pipe is still open after %s", out)
	}
}

func TestAnIdleDaemonLeavesNothingRunning(t *testing.T) {
	OnlyOnSim(t)
	phone := OwnPhone(t, "--idle-exit", "0.1")
	phone.JS(`1`)
	processes := Family(DaemonPID(t, phone.Name))
	if err := phone.Client.Close(); err != nil || len(processes) < 4 {
		t.Fatalf("leaving %v: %v", processes, err)
	}
	AwaitDeaths(t, processes)
}
