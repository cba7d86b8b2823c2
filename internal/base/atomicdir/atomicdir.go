// Package atomicdir replaces a folder in one step, so that a kill or a full disk leaves the old one or the new one.
package atomicdir

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

// scratchName holds work in progress. The tilde keeps it apart from every name that users may choose.
const scratchName = ".~scratch"

const lockRetry = 50 * time.Millisecond

// Replace has fill write a new owner-only folder, flushes it to disk and puts it in dir's place.
// Changes to folders with the same parent take turns.
func Replace(ctx context.Context, dir string, fill func(draft string) error) error {
	return withScratch(ctx, filepath.Dir(dir), func(draft string) error {
		if err := os.Mkdir(draft, 0o700); err != nil {
			return err
		}
		if err := fill(draft); err != nil {
			return err
		}
		if err := flush(draft); err != nil {
			return err
		}
		err := unix.Renameat2(unix.AT_FDCWD, draft, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE)
		if err != nil {
			// There is nothing to exchange with, or this file system cannot: a rename then fails rather than lose dir.
			return os.Rename(draft, dir)
		}
		return nil
	})
}

// Remove deletes dir without ever leaving a part of it under that name.
func Remove(ctx context.Context, dir string) error {
	return withScratch(ctx, filepath.Dir(dir), func(scratch string) error { return os.Rename(dir, scratch) })
}

// withScratch lends out an unused path in parent, clearing whatever a killed process left there.
func withScratch(ctx context.Context, parent string, use func(scratch string) error) error {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	scratch := filepath.Join(parent, scratchName)
	lock := flock.New(scratch + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer lock.Close()
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	return errors.Join(use(scratch), os.RemoveAll(scratch))
}

func flush(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(f.Sync(), f.Close())
	})
}
