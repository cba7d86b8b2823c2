// Package hackios builds and describes the ios guest: iOS 16.5 on HackiOS, with the relay in its image. It works
// through the scripts of the user's own HackiOS tree, which change often, so it matches them loosely and stops with
// the reason when they are not as expected.
//
// It has been run on stand-in trees under a real QEMU, and never on iOS.
package hackios

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// What trees of every layout have, relative to their top.
const (
	buildScript = "userland/build.sh"
	runScript   = "qemu/run-ios.sh"
	renamedRun  = "qemu/run-darwin.sh" // runScript, in the later revisions
	stagedRoot  = "userland/root"      // what the build packs into rootImage
	rootImage   = "userland/root.apfs"
	systemImage = "userland/system.apfs"
	memoryImage = "qemu/ram.img"
	builtLoader = "xnuloader/loader.efi"
)

// The folder with the script that fetches iOS, and with what it fetched, tells the layouts apart.
const (
	olderFiles = "ios165"
	newerFiles = "sysimage"
	// olderBuild builds the kernel and the loader where it can, and then runs buildScript.
	olderBuild = "common/build.sh"

	fetchScript = "fetch.sh"
	// unpackScript is in the later revisions, which download nothing: the user brings this file of Apple's.
	unpackScript = "unpack.sh"
	ipsw         = "iPhone10,3,iPhone10,6_16.5_20F66_Restore.ipsw"
)

const lockRetry = 100 * time.Millisecond

// Tree is a checkout of HackiOS's kernel and userland in one folder.
type Tree struct {
	dir     string
	files   string // olderFiles or newerFiles
	fetcher string // the script there that fills it
	starter string // runScript or renamedRun
}

// Open recognises the tree in dir. It changes nothing, and does not need iOS to have been fetched.
func Open(dir string) (Tree, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir) // as the scripts do
	}
	if err != nil {
		return Tree{}, fmt.Errorf("open the HackiOS tree: %w", err)
	}
	t := Tree{dir: dir, starter: runScript}
	if !t.has(runScript) {
		t.starter = renamedRun
	}
	switch {
	case !t.has(t.starter):
		return Tree{}, fmt.Errorf("%s is not a HackiOS tree that this release knows: it has no %s or %s", dir, runScript, renamedRun)
	case !t.has(buildScript):
		return Tree{}, fmt.Errorf("%s has no %s: check out hackios-xnu-userland into the same folder", dir, buildScript)
	}
	for _, files := range []string{newerFiles, olderFiles} {
		for _, script := range []string{fetchScript, unpackScript} {
			t.files, t.fetcher = files, files+"/"+script
			if t.has(t.fetcher) {
				return t, nil
			}
		}
	}
	return Tree{}, fmt.Errorf("%s has no %s or %s in %s or %s, so its layout is not known",
		dir, fetchScript, unpackScript, newerFiles, olderFiles)
}

func (t Tree) path(name string) string { return filepath.Join(t.dir, name) }

func (t Tree) has(name string) bool {
	_, err := os.Stat(t.path(name))
	return err == nil
}

// newer is whether both files exist and the first was written after the second.
func (t Tree) newer(name, than string) bool {
	a, errA := os.Stat(t.path(name))
	b, errB := os.Stat(t.path(than))
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime())
}

// buildCommand is the script that builds this layout, with its arguments.
func (t Tree) buildCommand() []string {
	if t.files == olderFiles && t.has(olderBuild) {
		return []string{olderBuild, "qemu-virt"}
	}
	return []string{buildScript}
}

// lock makes builds and starts take turns, since both rewrite files in the tree.
func (t Tree) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(t.dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("wait for another build or start that is using %s: %w", t.dir, err)
	}
	return lock, nil
}
