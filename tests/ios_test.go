// The device ios on a stand-in tree: a real QEMU and the real relay's build, but no iOS, and so no page.

package tests

import (
	"debug/macho"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

// iosShell is a shell whose device is ios on that tree. Its VM has the least memory that the tiny guest can have.
func iosShell(t *testing.T, tree string) shell {
	code, variables := standintree.Firmware(t)
	sh := newShell(t, newPhoneName())
	sh.env = append(sh.env, "IOS_SAFARI_DEVICE=ios", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR="+tree,
		"QEMU_EFI="+code, "QEMU_VARS="+variables, "QEMU_RAM_GB=3")
	t.Cleanup(func() { sh.run(0, "stop") })
	return sh
}

// refuses gives what a command that cannot run says on standard error.
func (s shell) refuses(arguments ...string) answer {
	s.t.Helper()
	cmd := s.command(arguments...)
	var log strings.Builder
	cmd.Stderr = &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 {
		s.t.Fatalf("%q: got %v, want status 2\n%s", arguments, err, &log)
	}
	return answer{t: s.t, text: log.String()}
}

func wantIOSProgram(t *testing.T, path string) {
	t.Helper()
	program, err := macho.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()
	if program.Cpu != macho.CpuArm64 {
		t.Errorf("%s is for %s", path, program.Cpu)
	}
}

func TestIOSFromATreeToASnapshot(t *testing.T) {
	tree := standintree.Fetched(t, standintree.Older)
	sh := iosShell(t, tree)
	sh.run(2, "call", "js", "1").has("vm_start")
	sh.run(2, "call", "vm_start").has("has not been built", "ios-safari build-image")
	sh.run(0, "build-image").has("has the relay")
	wantIOSProgram(t, filepath.Join(tree, "userland/root/bin/ios-safari-relay"))

	sh.run(0, "call", "vm_start", "--cpus", "2", "--seconds", "900", "--spinlock-timeout-us", "77").has(`"started":true`, `"device":"ios"`)
	sh.run(0, "call", "wait_for").has(`"phase":"springboard_owns_screen"`, `"touchscreen":true`)
	sh.run(0, "call", "log_tail", "--pattern", "boot-args").has("boot-args cpus=2 slto_us=77 seconds=900")
	sh.run(0, "call", "guest_process", "MobileSafari").has(`"running":true`, `"pid":41`, `"threads":7`)
	sh.run(0, "call", "screenshot").has(`"width":375`, `"height":812`)
	press := func(button, line string) {
		t.Helper()
		sh.run(0, "call", "key", button, "--ms", "1", "--settle=false")
		eventually(t, func() bool { return strings.Contains(sh.run(0, "call", "log_tail").text, line) })
	}
	press("home", "home 1")

	if name := newPhoneName(); standintree.QEMUSavesThePicture(t) {
		sh.run(0, "call", "vm_save", name, "--resume=false")
		sh.run(0, "call", "vm_start", "--snapshot", name).has(`"restored_from":"`+name, `"phase":"springboard_owns_screen"`)
		sh.run(0, "call", "vm_delete", name)
	} else {
		sh.run(2, "call", "vm_save", name).has("snapshots of ios need QEMU 8.2 or later")
	}
	press("home", "home 2")

	press("voldown", "ignoring digitizer")
	sh.run(0, "call", "vm_status").has(`"touchscreen":false`)
	sh.run(2, "call", "tap", "0.5", "0.5").has("ignores every touch")
	press("lock", "panic(cpu")
	sh.run(2, "call", "wait_for").has("panicked", "locked")

	sh.run(0, "call", "vm_stop")
	sh.run(0, "call", "vm_start", "--saveable=false")
	sh.run(2, "call", "vm_save", "never").has("QEMU cannot save this guest")
	sh.run(0, "build-image", "--unhook").has("is out of the build script")
	sh.run(0, "build-image", "--unhook").has("has no line of ours")
}

func TestIOSRelayAloneNeedsNoTree(t *testing.T) {
	sh := newShell(t, newPhoneName())
	sh.env = append(sh.env, "IOS_SAFARI_DEVICE=", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR=")
	sh.run(0, "build-image", "--relay-only", "--out", "the relay")
	wantIOSProgram(t, filepath.Join(sh.dir, "the relay"))

	sh.refuses("build-image").has("needs a HackiOS tree", "HACKIOS_DIR")
	sh.refuses("build-image", "--hackios", ".").has("is not a HackiOS tree")
	sh.refuses("build-image", "--relay-only").has("go together")
	sh.refuses("build-image", "--relay-only", "--out", ".").has("not a plain file")
	sh.refuses("build-image", "--relay-only", "--out", "no/such/folder").has("writing no/such/folder")
	sh.refuses("build-image", "--device", "sim-vm", "--unhook").has("are for --device ios")
	sh.refuses("build-image", "--fresh").has("are for --device sim-vm")
	if left, err := os.ReadDir(sh.dir); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}
