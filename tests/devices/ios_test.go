// The device ios on a stand-in tree: a real QEMU and the real relay's build, but no iOS, and so no page.

package devices

import (
	"debug/macho"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

// iosShell is a shell whose device is ios on that tree. Its VM has the least memory that the tiny guest can have.
func iosShell(t *testing.T, tree string) Shell {
	code, variables := standintree.Firmware(t)
	sh := NewShell(t, NewPhoneName())
	sh.Env = append(sh.Env, "IOS_SAFARI_DEVICE=ios", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR="+tree,
		"QEMU_EFI="+code, "QEMU_VARS="+variables, "QEMU_RAM_GB=3")
	t.Cleanup(func() { sh.Run(0, "stop") })
	return sh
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
	sh.Run(2, "call", "js", "1").Has("vm_start")
	sh.Run(2, "call", "vm_start").Has("has not been built", "ios-safari build-image")
	sh.Run(0, "build-image").Has("has the relay")
	wantIOSProgram(t, filepath.Join(tree, "userland/root/bin/ios-safari-relay"))

	sh.Run(0, "call", "vm_start", "--cpus", "2", "--seconds", "900", "--spinlock-timeout-us", "77").Has(`"started":true`, `"device":"ios"`)
	sh.Run(0, "call", "wait_for").Has(`"phase":"springboard_owns_screen"`, `"touchscreen":true`)
	sh.Run(0, "call", "log_tail", "--pattern", "boot-args").Has("boot-args cpus=2 slto_us=77 seconds=900")
	sh.Run(0, "call", "guest_process", "MobileSafari").Has(`"running":true`, `"pid":41`, `"threads":7`)
	sh.Run(0, "call", "screenshot").Has(`"width":375`, `"height":812`)
	press := func(button, line string) {
		t.Helper()
		sh.Run(0, "call", "key", button, "--ms", "1", "--settle=false")
		Eventually(t, func() bool { return strings.Contains(sh.Run(0, "call", "log_tail").Text, line) })
	}
	press("home", "home 1")

	if name := NewPhoneName(); standintree.QEMUSavesThePicture(t) {
		sh.Run(0, "call", "vm_save", name, "--resume=false")
		sh.Run(0, "call", "vm_start", "--snapshot", name).Has(`"restored_from":"`+name, `"phase":"springboard_owns_screen"`)
		sh.Run(0, "call", "vm_delete", name)
	} else {
		sh.Run(2, "call", "vm_save", name).Has("snapshots of ios need QEMU 8.2 or later")
	}
	press("home", "home 2")

	press("voldown", "ignoring digitizer")
	sh.Run(0, "call", "vm_status").Has(`"touchscreen":false`)
	sh.Run(2, "call", "tap", "0.5", "0.5").Has("ignores every touch")
	press("lock", "panic(cpu")
	sh.Run(2, "call", "wait_for").Has("panicked", "locked")

	sh.Run(0, "call", "vm_stop")
	sh.Run(0, "call", "vm_start", "--saveable=false")
	sh.Run(2, "call", "vm_save", "never").Has("QEMU cannot save this guest")
	sh.Run(0, "build-image", "--unhook").Has("is out of the build script")
	sh.Run(0, "build-image", "--unhook").Has("has no line of ours")
}

func TestIOSRelayAloneNeedsNoTree(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	sh.Env = append(sh.Env, "IOS_SAFARI_DEVICE=", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR=")
	sh.Run(0, "build-image", "--relay-only", "--out", "the relay")
	wantIOSProgram(t, filepath.Join(sh.Dir, "the relay"))

	sh.Refuses("build-image").Has("needs a HackiOS tree", "HACKIOS_DIR")
	sh.Refuses("build-image", "--hackios", ".").Has("is not a HackiOS tree")
	sh.Refuses("build-image", "--relay-only").Has("go together")
	sh.Refuses("build-image", "--relay-only", "--out", ".").Has("is a folder")
	sh.Refuses("build-image", "--relay-only", "--out", "no/such/folder").Has("writing no/such/folder")
	sh.Refuses("build-image", "--device", "sim-vm", "--unhook").Has("are for --device ios")
	sh.Refuses("build-image", "--fresh").Has("are for --device sim-vm")
	if left, err := os.ReadDir(sh.Dir); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}
