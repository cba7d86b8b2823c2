package tests

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// daemonPid is the newest daemon of the phone of this name.
func daemonPid(t testing.TB, name string) int {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(stateDir, "phones", name, "daemon.log"))
	starts := regexp.MustCompile(`daemon (\d+),`).FindAllSubmatch(log, -1)
	if len(starts) == 0 {
		t.Fatalf("no daemon in the log %q: %v", log, err)
	}
	pid, _ := strconv.Atoi(string(starts[len(starts)-1][1]))
	return pid
}

// family is a process and all its descendants.
func family(pid int) []int {
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // the process may have just ended
		if ids := pidAndParent.FindSubmatch(stat); ids != nil {
			child, _ := strconv.Atoi(string(ids[1]))
			parent, _ := strconv.Atoi(string(ids[2]))
			children[parent] = append(children[parent], child)
		}
	}
	pids := []int{pid}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

var pidAndParent = regexp.MustCompile(`^(\d+) \(.*\) . (\d+) `)

// awaitDeaths fails if any of the processes is still alive after half a minute.
func awaitDeaths(t testing.TB, pids []int) {
	t.Helper()
	deadline := time.Now().Add(30 * time.Second)
	for _, pid := range pids {
		for ; ; time.Sleep(10 * time.Millisecond) {
			stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			if err != nil || strings.Contains(string(stat), ") Z ") {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("this process is left: %.60s", stat)
			}
		}
	}
}

// beacon is an address for a page to fetch, and a channel that closes when it has.
func beacon(t testing.TB) (url string, fetched <-chan struct{}) {
	signal := make(chan struct{})
	once := sync.OnceFunc(func() { close(signal) })
	return serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { once() })), signal
}

// startAndAwait starts a command, and returns once the page has fetched a beacon.
func (s shell) startAndAwait(fetched <-chan struct{}, arguments ...string) (process *os.Process, output func() answer) {
	s.t.Helper()
	cmd := s.command(arguments...)
	var out strings.Builder
	cmd.Stdout = &out
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait()
	}()
	select {
	case <-fetched:
	case <-ended:
		s.t.Fatalf("%q ended early: %s", arguments, &out)
	}
	return cmd.Process, func() answer {
		<-ended
		return answer{t: s.t, text: out.String()}
	}
}

func onlyOnSim(t *testing.T) {
	t.Helper()
	if deviceName != "sim" {
		t.Skip("this needs the sim device: its processes, its settings, its speed, or an ability that only it has")
	}
}

func TestActionsOfSeveralClientsTakeTurns(t *testing.T) {
	phone := sharedPhone(t).show(`<script>var count = 0</script>`)
	var clients sync.WaitGroup
	for range 4 {
		other := connect(t, phone.name)
		defer other.client.Close()
		clients.Go(func() {
			for range 5 {
				other.try("js", args{"expression": `new Promise(done => { const seen = count; setTimeout(() => done(count = seen + 1), 5) })`})
			}
		})
	}
	clients.Wait()
	phone.js(`count`).is("20")
}

func TestAKilledClientLetsGoOfTheFingerAndTheTurn(t *testing.T) {
	url, touched := beacon(t)
	phone := sharedPhone(t).show(`<body style="height: 100vh"><script>
		addEventListener("touchstart", () => fetch("` + url + `", {mode: "no-cors"}))
		var lifted = new Promise(done => ["touchend", "touchcancel"].forEach(type => addEventListener(type, () => done(true))))
	</script>`)
	client, output := newShell(t, phone.name).startAndAwait(touched, "call", "hold", "0.5", "0.4", "--ms", "60000")
	phone.call("vm_status", nil).has(`"running":true`)
	phone.call("screenshot", nil).picture()
	phone.call("log_tail", nil)
	if err := client.Kill(); err != nil {
		t.Fatal(err)
	}
	output().is("")
	killed := time.Now()
	phone.js(`lifted`).is("true")
	if time.Since(killed) > 50*time.Second {
		t.Error("the hold ran to its end")
	}
}

func TestEachNameHasItsOwnStorageAndAProfileKeepsIt_Slow(t *testing.T) {
	onlyOnSim(t)
	const read = `document.cookie + "," + localStorage.user`
	url, profile := servePage(t, `<p>Signed in`), t.TempDir()
	phone := ownPhone(t, "--profile", profile).open(url)
	phone.js(`document.cookie = "mine=1; max-age=600"; localStorage.user = "ada"`)
	sharedPhone(t).open(url).js(read).lacks("mine", "ada")

	sh := newShell(t, phone.name)
	sh.run(2, "call", "js", "1", "--profile", t.TempDir()).has("already running with", profile)
	sh.run(0, "stop").has("has stopped")
	phone.open(url).js(read).is(`"mine=1,ada"`)
}

func TestAKilledDaemonTakesItsSimulatorAlongAndIsReplaced_Slow(t *testing.T) {
	onlyOnSim(t)
	url, begun := beacon(t)
	phone := ownPhone(t).show(`<p>Hello`)
	_, output := newShell(t, phone.name).startAndAwait(begun, "call", "js", `fetch("`+url+`", {mode: "no-cors"}); new Promise(() => {})`)
	processes := family(daemonPid(t, phone.name))
	if err := syscall.Kill(processes[0], syscall.SIGKILL); err != nil || len(processes) < 4 {
		t.Fatalf("killing the first of %v: %v", processes, err)
	}
	output().has(`"ok":false`, "daemon died")
	phone.js(`6 * 7`).is("42")
	awaitDeaths(t, processes)
}

func TestTheDaemonHoldsNoPipeOfItsFirstClient(t *testing.T) {
	sh := newShell(t, newPhoneName())
	defer sh.run(0, "stop")
	end, inherited, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer end.Close()
	cmd := sh.command("call", "vm_status")
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = inherited, inherited, []*os.File{inherited}
	if err := errors.Join(cmd.Run(), inherited.Close(), end.SetReadDeadline(time.Now().Add(30*time.Second))); err != nil {
		t.Fatal(err)
	}
	if out, err := io.ReadAll(end); err != nil {
		t.Errorf("the pipe is still open after %s", out)
	}
}

func TestAnIdleDaemonLeavesNothingRunning(t *testing.T) {
	onlyOnSim(t)
	phone := ownPhone(t, "--idle-exit", "0.1")
	phone.js(`1`)
	processes := family(daemonPid(t, phone.name))
	if err := phone.client.Close(); err != nil || len(processes) < 4 {
		t.Fatalf("leaving %v: %v", processes, err)
	}
	awaitDeaths(t, processes)
}
