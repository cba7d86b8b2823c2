// Package standintree makes, for tests, small trees with the layouts and habits that HackiOS's are documented to have.
// Their scripts pass the documented arguments to a real QEMU, where a tiny firmware plays the part of iOS's console.
package standintree

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The layouts of a tree.
const (
	Older = "older" // ios165/fetch.sh and common/build.sh
	Newer = "newer" // sysimage/fetch.sh
	Later = "later" // sysimage/unpack.sh, qemu/run-darwin.sh, and a loader to make
)

const flashSize = 64 << 20

//go:embed testdata
var files embed.FS

// New returns a tree as it is when just checked out. Its path means something to a shell and to QEMU.
func New(t testing.TB, layout string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), `a tree, "b" $c [d]`)
	for _, part := range []string{"both", layout} {
		source, err := fs.Sub(files, "testdata/"+part)
		must(t, err)
		must(t, os.CopyFS(dir, source))
	}
	if layout == Later {
		must(t, os.Rename(filepath.Join(dir, "qemu/run-ios.sh"), filepath.Join(dir, "qemu/run-darwin.sh")))
	}
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) }))
	return dir
}

// Fetched is New after the steps that the tree asks of its user before a build.
func Fetched(t testing.TB, layout string) string {
	t.Helper()
	dir := New(t, layout)
	switch layout {
	case Older:
		run(t, dir, "ios165/fetch.sh")
	case Newer:
		run(t, dir, "sysimage/fetch.sh")
	case Later:
		run(t, dir, "sysimage/unpack.sh", "Makefile") // any file will do for the IPSW
		run(t, dir, "make", "loader")
	}
	return dir
}

// Firmware compiles the tiny guest, and returns QEMU_EFI and QEMU_VARS for it. Both are read-only, as Nix's are.
func Firmware(t testing.TB) (code, variables string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "firm,ware")
	must(t, os.Mkdir(dir, 0o755))
	source, err := files.ReadFile("testdata/tiny.c")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "tiny.c"), source, 0o600))
	layout := "SECTIONS { .text 0 : { *(.start) *(.text*) *(.rodata*) } }"
	must(t, os.WriteFile(filepath.Join(dir, "layout"), []byte(layout), 0o600))
	run(t, dir, "clang", "--target=aarch64-linux-gnu", "-Wall", "-Wextra", "-Werror", "-O1", "-ffreestanding", "-nostdlib", "-static",
		"-mgeneral-regs-only", "-mstrict-align", "-fno-pic", "-fuse-ld=lld", "-Wl,-T,layout,--oformat=binary,--build-id=none",
		"-o", "code.fd", "tiny.c")
	code, variables = filepath.Join(dir, "code.fd"), filepath.Join(dir, "variables.fd")
	must(t, os.WriteFile(variables, nil, 0o600))
	for _, path := range []string{code, variables} {
		must(t, os.Truncate(path, flashSize))
		must(t, os.Chmod(path, 0o444))
	}
	return code, variables
}

// QEMUSavesThePicture is whether the QEMU on PATH is 8.2 or later.
func QEMUSavesThePicture(t testing.TB) bool {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "qemu-system-aarch64", "--version").Output()
	must(t, err)
	var major, minor int
	_, err = fmt.Sscanf(string(output), "QEMU emulator version %d.%d", &major, &minor)
	must(t, err)
	return major > 8 || major == 8 && minor >= 2
}

func run(t testing.TB, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
