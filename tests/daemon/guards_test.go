package daemon

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// listeningPorts gives the TCP ports on which the processes listen, and fails for any that is not on loopback.
func listeningPorts(t *testing.T, pids []int) (ports []int) {
	var sockets []string
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			sockets = append(sockets, target)
		}
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			const local, state, inode, listening, loopback = 1, 3, 9, "0A", "0100007F"
			fields := strings.Fields(line)
			if fields[state] != listening || !slices.Contains(sockets, "socket:["+fields[inode]+"]") {
				continue
			}
			host, hex, _ := strings.Cut(fields[local], ":")
			port, _ := strconv.ParseInt(hex, 16, 32)
			if ports = append(ports, int(port)); host != loopback {
				t.Errorf("port %d is open on %s", port, host)
			}
		}
	}
	return ports
}

func TestAPageGetsNothingFromThePhonesPortsAndDisplacesNobody(t *testing.T) {
	OnlyOnSim(t)
	phone := SharedPhone(t).Show("<p>Hello")
	ports := listeningPorts(t, Family(DaemonPID(t, phone.Name)))
	if len(ports) != 1 {
		t.Fatalf("the relay's should be the only port, but these are open: %v", ports)
	}
	phone.JS(fmt.Sprintf(`Promise.all([
		...Array.from({length: 20}, () => fetch('http://127.0.0.1:%d/', {method: 'POST', mode: 'no-cors', body: 'hello '}).then(() => 'answered', () => 'refused')),
		new Promise(done => Object.assign(new WebSocket('ws://127.0.0.1:%[1]d/'), {onopen: () => done('answered'), onerror: () => done('refused')})),
	]).then(outcomes => [...new Set(outcomes)])`, ports[0])).Is(`["refused"]`)
}

func TestAPageCannotReadLocalFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "private.html")
	if err := os.WriteFile(file, []byte("<p>private words"), 0o600); err != nil {
		t.Fatal(err)
	}
	phone := SharedPhone(t).Show(`<iframe src="file://` + file + `"></iframe>`)
	phone.JS(`fetch('file://` + file + `').then(r => r.text(), () => 'refused')`).Is(`"refused"`)
	phone.Fails("open_url", Args{"url": "file://" + file}, "file")
	phone.Try("inspector_raw", Args{"method": "Page.navigate", "params": Args{"url": "file://" + file}})
	phone.Call("snapshot", nil).Has("http://localhost").Lacks("private words")
}

func TestTextStaysText(t *testing.T) {
	const hostile = "a\"b'c`${x}\\\n</script>\x1b[31m,../"
	phone := SharedPhone(t).Show(`<input id="f"><button>b</button>`)
	phone.Call("fill", Args{"selector": "#f", "value": hostile})
	phone.JS(`document.title = f.dataset.x = f.nextSibling.id = f.nextSibling.textContent = f.value; console.log(f.value)`)
	if got := Decode[string](phone.JS("f.dataset.x")); got != strings.ReplaceAll(hostile, "\n", "") {
		t.Errorf("the value became %q", got)
	}
	tapped := Decode[struct{ Tapped string }](phone.Call("tap_element", Args{"selector": "button"})).Tapped
	phone.Call("dom", Args{"selector": tapped}).Has(`"count":1`)
	phone.Fails("dom", Args{"selector": `"); window.ran = true; ("`}, "not a valid CSS selector")
	phone.JS("window.ran").Is(`"undefined"`)

	shell := NewShell(t, phone.Name)
	for _, call := range [][]string{{"snapshot"}, {"dom", "--selector", "button"}, {"console_messages"}, {"js", "document.title"}} {
		printed := shell.Run(0, append([]string{"call"}, call...)...).Has("[31m").Text
		if regexp.MustCompile(`[\x00-\x1f]`).MatchString(printed) {
			t.Errorf("%v printed a control character: %q", call, printed)
		}
	}
	shell.Run(2, "call", "vm_status", "--name", "../outside")
}

func TestStateIsOwnerOnly(t *testing.T) {
	phone := SharedPhone(t).Show("")
	dir := filepath.Join(StateDir, "phones", phone.Name)
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) < 3 {
		t.Fatalf("found %v: %v", entries, err)
	}
	paths := []string{StateDir, filepath.Dir(dir), dir}
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink == 0 && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}
