package vm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/iossafari/ios-safari/internal/base/atomicdir"
)

// Save stores the VM under a name, in place of any snapshot of that name. The guest is paused meanwhile, and runs
// again afterwards whether or not the save worked. A save that fails or is killed leaves the older snapshot whole.
func (v *VM) Save(ctx context.Context, to Snapshots, name string) (Snapshot, error) {
	dir, err := to.path(name)
	if err != nil {
		return Snapshot{}, err
	}
	if err := v.save(ctx, dir); err != nil {
		return Snapshot{}, fmt.Errorf("save snapshot %q: %w", name, err)
	}
	return describe(dir), nil
}

func (v *VM) save(ctx context.Context, dir string) error {
	lock, err := lockFolder(ctx, v.qemu.dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	version, err := v.checkSaveable(ctx)
	if err != nil {
		return err
	}
	return atomicdir.Replace(ctx, dir, func(draft string) error {
		m := manifest{Format: snapshotFormat, Saved: time.Now().UTC().Truncate(time.Second), QEMU: version, Guest: v.record.Guest}
		err := v.qemu.whilePaused(ctx, func() error {
			m.Boot, _ = v.console.catchUp()
			return v.copyInto(ctx, draft)
		})
		if err != nil {
			return err
		}
		m.Contents, err = fingerprints(draft)
		if err != nil {
			return err
		}
		return writeJSON(filepath.Join(draft, manifestFile), m)
	})
}

// checkSaveable returns QEMU's version.
func (v *VM) checkSaveable(ctx context.Context) (string, error) {
	if fault := v.Status().Fault; fault != nil {
		return "", fault
	}
	state, err := v.migration(ctx)
	if err != nil {
		return "", err
	}
	if len(state.Blocked) > 0 {
		return "", fmt.Errorf("QEMU cannot save this guest: %s", strings.Join(state.Blocked, "; "))
	}
	version, err := v.version(ctx)
	needed := v.record.Guest.SaveNeedsQEMU
	if err != nil || needed == "" {
		return version, err
	}
	tooOld, err := olderRelease(version, needed)
	if tooOld {
		return "", fmt.Errorf("snapshots of %s need QEMU %s or later, and this is %s", v.record.Guest.Kind, needed, version)
	}
	return version, err
}

func (q *qemu) whilePaused(ctx context.Context, work func() error) error {
	if err := os.WriteFile(filepath.Join(q.dir, savingFile), nil, 0o600); err != nil {
		return err
	}
	err := q.run(ctx, "stop", nil, nil)
	if err == nil {
		err = work()
	}
	if fault := q.fault(); fault != nil {
		return fault
	}
	return errors.Join(err, q.endPause(context.WithoutCancel(ctx)))
}

func (q *qemu) endPause(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	if err := q.resume(ctx); err != nil {
		return fmt.Errorf("resume the guest: %w", err)
	}
	return os.Remove(filepath.Join(q.dir, savingFile))
}

// resumeAfterKilledSave ends a pause whose saver is no more. If it cannot, the next Find tries again.
func (q *qemu) resumeAfterKilledSave(ctx context.Context) {
	if _, err := os.Stat(filepath.Join(q.dir, savingFile)); err != nil || q.fault() != nil {
		return
	}
	lock := flock.New(filepath.Join(q.dir, lockFile))
	defer lock.Close()
	if free, _ := lock.TryLock(); free {
		_ = q.endPause(ctx)
	}
}

// copyInto migrates the paused guest into a second QEMU whose RAM is a file in dir, and has that one write out the
// rest. So the VM's own RAM need not be a file, and the snapshot's is never written again.
func (v *VM) copyInto(ctx context.Context, dir string) error {
	guest := v.record.Guest
	guest.Files, guest.MemoryImage = guest.filesFrom(v.qemu.dir), filepath.Join(dir, ramFile)
	if err := errors.Join(os.WriteFile(guest.MemoryImage, nil, 0o600), os.Truncate(guest.MemoryImage, guest.Memory)); err != nil {
		return err
	}
	runtime.LockOSThread() // Pdeathsig follows the thread that started the child
	defer runtime.UnlockOSThread()
	args := append(guest.commandLine(true), "-S", "-incoming", "defer")
	twin, err := launch(dir, guest, args, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL})
	if err != nil {
		return err
	}
	err = transfer(ctx, v.Monitor, twin.Monitor)
	if err == nil {
		err = twin.writeDevices(ctx, filepath.Join(dir, devicesFile))
	}
	if err != nil && ctx.Err() == nil && twin.id.exitsWithin(exitGrace) {
		// Not wrapped: it is not the caller's VM that has stopped running.
		words := strings.TrimPrefix(twin.fault().Error(), ErrNotRunning.Error()+": ")
		err = fmt.Errorf("the second QEMU, which writes the snapshot, failed (a bus error means a full disk): %s", words)
	}
	return errors.Join(err, twin.kill(), removeAll(dir, socketFile, consoleFile, qemuLogFile))
}

func transfer(ctx context.Context, from, to *Monitor) error {
	sending, receiving, err := newStream()
	if err != nil {
		return err
	}
	defer sending.Close()
	if err := to.migrate(ctx, "migrate-incoming", receiving, false); err != nil {
		return err
	}
	if err := from.migrate(ctx, "migrate", sending, false); err != nil {
		return err
	}
	if err := from.awaitMigration(ctx); err != nil {
		return err
	}
	return to.awaitMigration(ctx)
}

func (m *Monitor) writeDevices(ctx context.Context, path string) error {
	sending, receiving, err := newStream()
	if err != nil {
		return err
	}
	defer receiving.Close()
	if err := m.migrate(ctx, "migrate", sending, true); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = receiving.Close() })()
	if err := writeFrom(path, receiving); err != nil {
		return errors.Join(ctx.Err(), err)
	}
	return m.awaitMigration(ctx)
}
