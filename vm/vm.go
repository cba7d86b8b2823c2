package vm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// ErrRunning is wrapped by the error for starting a VM in a folder that has a running one.
var ErrRunning = errors.New("a VM is already running")

// VM is a guest in a QEMU of ours. It holds nothing open, so it needs no closing, and is safe for concurrent use.
type VM struct {
	*Monitor
	qemu    *qemu
	record  record
	console *console
}

// record is how another process finds a VM again.
type record struct {
	Process      identity  `json:"process"`
	Guest        Guest     `json:"guest"`
	Started      time.Time `json:"started"`
	RestoredFrom string    `json:"restored_from,omitempty"`
	Boot         bootState `json:"boot"` // as it was before the console's first line
	Addr         string    `json:"addr"`
	Complete     bool      `json:"complete"` // false until the guest runs
}

// Start boots a guest in the folder dir, which it creates. It returns once QEMU runs; [VM.Wait] follows the boot.
func Start(ctx context.Context, dir string, guest Guest) (*VM, error) {
	if guest.MemoryImage != "" {
		path, err := filepath.Abs(guest.MemoryImage)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(path); err != nil { // QEMU would create it, empty
			return nil, fmt.Errorf("the guest's memory image: %w", err)
		}
		guest.MemoryImage = path
	}
	return start(ctx, dir, record{Guest: guest}, nil, func(*qemu) error { return nil })
}

// start launches QEMU with extra arguments, and has bringUp make the guest run.
func start(ctx context.Context, dir string, rec record, extra []string, bringUp func(*qemu) error) (*VM, error) {
	if err := rec.Guest.validate(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	lock, err := lockFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := vacate(dir); err != nil {
		return nil, err
	}

	args := append(rec.Guest.commandLine(false), extra...)
	q, err := launch(dir, rec.Guest, args, &syscall.SysProcAttr{Setsid: true})
	if err != nil {
		return nil, err
	}
	rec.Process, rec.Started = q.id, time.Now()
	if err := rec.complete(ctx, q, bringUp); err != nil {
		return nil, errors.Join(err, q.kill(), removeAll(dir, recordFile, socketFile, filesDir))
	}
	return newVM(q, rec)
}

func lockFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return nil, fmt.Errorf("wait for another start or save of the VM in %s: %w", dir, err)
	}
	return lock, nil
}

// vacate refuses a folder whose VM runs, and ends a QEMU whose start was cut short.
func vacate(dir string) error {
	var old record
	if readJSON(filepath.Join(dir, recordFile), &old) == nil && old.Process.alive() {
		if old.Complete {
			return fmt.Errorf("%w in %s (QEMU is process %d)", ErrRunning, dir, old.Process.PID)
		}
		return newQEMU(dir, old.Process, old.Guest).kill()
	}
	return os.RemoveAll(filepath.Join(dir, savingFile))
}

// complete writes the record before and after bringUp, so that a QEMU is never running unrecorded for long.
func (r *record) complete(ctx context.Context, q *qemu, bringUp func(*qemu) error) error {
	path := filepath.Join(q.dir, recordFile)
	if err := writeJSON(path, r); err != nil {
		return err
	}
	var class string
	if err := q.run(ctx, "qom-get", arguments{"path": "/machine", "property": "type"}, &class); err != nil {
		return err
	}
	alias, _, _ := strings.Cut(r.Guest.Machine, ",")
	r.Guest.Machine = strings.TrimSuffix(class, "-machine") + r.Guest.Machine[len(alias):]
	if r.Guest.Port != 0 {
		var err error
		r.Addr, err = q.forwardedAddr(ctx)
		if err != nil {
			return err
		}
	}
	if err := bringUp(q); err != nil {
		return err
	}
	r.Complete = true
	return writeJSON(path, r)
}

var forwardingRow = regexp.MustCompile(`TCP\[HOST_FORWARD\]\s+\d+\s+127\.0\.0\.1\s+(\d+)`)

// forwardedAddr asks which port the kernel picked. Only the human monitor tells.
func (q *qemu) forwardedAddr(ctx context.Context) (string, error) {
	var table string
	if err := q.run(ctx, "human-monitor-command", arguments{"command-line": "info usernet"}, &table); err != nil {
		return "", err
	}
	row := forwardingRow.FindStringSubmatch(table)
	if row == nil {
		return "", fmt.Errorf("QEMU lists no forwarded port: %q", table)
	}
	return "127.0.0.1:" + row[1], nil
}

func newVM(q *qemu, rec record) (*VM, error) {
	patterns, err := rec.Guest.Console.compile()
	if err != nil {
		return nil, err
	}
	output := &console{path: LogPath(q.dir), patterns: patterns, state: rec.Boot}
	return &VM{Monitor: q.Monitor, qemu: q, record: rec, console: output}, nil
}

// Find returns the VM that runs in dir, whichever process started it. Without one, the error wraps [ErrNotRunning],
// and says what became of the last one there unless it was stopped in good order.
func Find(ctx context.Context, dir string) (*VM, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var rec record
	if err := readJSON(filepath.Join(dir, recordFile), &rec); errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotRunning
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRunning, err)
	}
	v, err := newVM(newQEMU(dir, rec.Process, rec.Guest), rec)
	switch {
	case err != nil:
		return nil, err
	case !rec.Process.alive():
		return nil, v.Status().Fault
	case !rec.Complete:
		return nil, fmt.Errorf("%w: its start has not finished", ErrNotRunning)
	}
	v.qemu.resumeAfterKilledSave(ctx)
	return v, nil
}

// Guest returns what the VM was started as. The sources of its files are not kept.
func (v *VM) Guest() Guest { return v.record.Guest }

// Addr is the loopback address that leads to the guest's Port. QEMU accepts there even while the guest does not.
func (v *VM) Addr() string { return v.record.Addr }

// LogPath is the file with the console output of the VM that runs, or last ran, in dir.
func LogPath(dir string) string { return filepath.Join(dir, consoleFile) }

// Stop ends QEMU, by force if it must, and discards whatever was not saved. The logs stay.
func (v *VM) Stop(ctx context.Context) error { return v.qemu.stopAndClear(ctx) }

// Stop is [VM.Stop] for whatever is in dir, even a VM that [Find] refuses because it has died or is still starting.
func Stop(ctx context.Context, dir string) error {
	var rec record
	if readJSON(filepath.Join(dir, recordFile), &rec) != nil {
		return nil // no record, so no process that is known to be ours
	}
	return newQEMU(dir, rec.Process, rec.Guest).stopAndClear(ctx)
}

func (q *qemu) stopAndClear(ctx context.Context) error {
	if err := q.stop(ctx); err != nil {
		return err
	}
	// A start or save that holds the lock fails soon, now that its QEMU is gone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), commandLimit)
	defer cancel()
	lock, err := lockFolder(ctx, q.dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	var now record
	if readJSON(filepath.Join(q.dir, recordFile), &now) == nil && now.Process == q.id {
		return removeAll(q.dir, recordFile, socketFile, savingFile, filesDir)
	}
	return nil // the folder has been cleared, or has a newer VM
}

func removeAll(dir string, names ...string) error {
	var err error
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}
