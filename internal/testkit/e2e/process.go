package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// DaemonPID is the newest daemon of the phone of this name.
func DaemonPID(t testing.TB, name string) int {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(StateDir, "phones", name, "daemon.log"))
	starts := regexp.MustCompile(`daemon (\d+),`).FindAllSubmatch(log, -1)
	if len(starts) == 0 {
		t.Fatalf("no daemon in the log %q: %v", log, err)
	}
	pid, _ := strconv.Atoi(string(starts[len(starts)-1][1]))
	return pid
}

// Family is a process and all its descendants.
func Family(pid int) []int {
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

// AwaitDeaths fails if any of the processes stays alive.
func AwaitDeaths(t testing.TB, pids []int) {
	t.Helper()
	for _, pid := range pids {
		var stat []byte
		isDead := func() bool {
			var err error
			stat, err = os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		}
		if !comesToHold(isDead) {
			t.Fatalf("this process is left: %.60s", stat)
		}
	}
}

// StartAndAwait starts a command, and returns once the page has fetched a beacon.
func (s Shell) StartAndAwait(fetched <-chan struct{}, arguments ...string) (process *os.Process, output func() Answer) {
	s.T.Helper()
	cmd := s.Command(arguments...)
	var out strings.Builder
	cmd.Stdout = &out
	if err := cmd.Start(); err != nil {
		s.T.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = cmd.Wait()
	}()
	select {
	case <-fetched:
	case <-ended:
		s.T.Fatalf("%q ended early: %s", arguments, &out)
	}
	return cmd.Process, func() Answer {
		<-ended
		return Answer{T: s.T, Text: out.String()}
	}
}

// ProcFile is empty for a process that has gone.
func ProcFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// Parts gives the processes under a phone's daemon whose program's name starts so.
func Parts(t *testing.T, phone *Agent, program string) []int {
	t.Helper()
	pids := slices.DeleteFunc(Family(DaemonPID(t, phone.Name)), func(pid int) bool {
		first, _, _ := strings.Cut(ProcFile(pid, "cmdline"), "\x00")
		return !strings.HasPrefix(filepath.Base(first), program)
	})
	if len(pids) == 0 {
		t.Fatalf("the phone has no process named %s", program)
	}
	return pids
}

// Send signals processes.
func Send(t *testing.T, pids []int, signal syscall.Signal) {
	t.Helper()
	for _, pid := range pids {
		if err := syscall.Kill(pid, signal); err != nil {
			t.Fatal(err)
		}
	}
}
