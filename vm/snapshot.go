package vm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/atomicdir"
)

// snapshotFormat is the version of what Save writes. Every earlier one must go on opening.
const snapshotFormat = 1

// sampleSize is how much of each end of a file its fingerprint covers. Hashing gigabytes would take many times
// longer than the restore; this much tells one disk image from another, and a whole file from a cut one.
const sampleSize = 256 << 10

var snapshotName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)

// Snapshots is a folder of snapshots. Each is a folder in it that holds all that a restore needs but QEMU.
type Snapshots string

// Snapshot describes a saved VM.
type Snapshot struct {
	Name  string
	Kind  string // the guest's
	Saved time.Time
	Bytes int64 // on disk, without the immutable files that it shares
	// Fault says why the snapshot cannot be restored, as far as that can be told without running QEMU.
	Fault error
}

type manifest struct {
	Format int       `json:"format"`
	Saved  time.Time `json:"saved"`
	QEMU   string    `json:"qemu"` // its version
	Guest  Guest     `json:"guest"`
	Boot   bootState `json:"boot"`
	// Contents has the fingerprint of each file, by its path in the snapshot.
	Contents map[string]string `json:"contents"`
}

func (s Snapshots) path(name string) (string, error) {
	if !snapshotName.MatchString(name) || strings.Trim(name, ".") == "" {
		return "", fmt.Errorf("%q is not a snapshot's name: use 1 to 64 letters, digits, '_', '.' and '-', not only dots", name)
	}
	return filepath.Abs(filepath.Join(string(s), name))
}

// existing is path for a snapshot that must be there.
func (s Snapshots) existing(name string) (string, fs.FileInfo, error) {
	dir, err := s.path(name)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		names, _ := s.names() // only a hint
		if len(names) == 0 {
			return "", nil, fmt.Errorf("there is no snapshot %q: none has been saved in %s", name, s)
		}
		return "", nil, fmt.Errorf("there is no snapshot %q: there are %s", name, strings.Join(names, ", "))
	}
	return dir, info, err
}

func (s Snapshots) names() ([]string, error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if !entry.Type().IsRegular() && snapshotName.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// List returns the snapshots by name, damaged ones included.
func (s Snapshots) List() ([]Snapshot, error) {
	names, err := s.names()
	snapshots := make([]Snapshot, len(names))
	for i, name := range names {
		snapshots[i] = describe(filepath.Join(string(s), name))
	}
	return snapshots, err
}

func describe(dir string) Snapshot {
	m, fault := openManifest(dir)
	snapshot := Snapshot{Name: filepath.Base(dir), Kind: m.Guest.Kind, Saved: m.Saved, Fault: fault}
	own := []string{ramFile, devicesFile}
	for _, file := range m.Guest.Files {
		if !file.Immutable {
			own = append(own, filepath.Join(filesDir, file.Name))
		}
	}
	for _, name := range own {
		var stat syscall.Stat_t
		if syscall.Stat(filepath.Join(dir, name), &stat) == nil {
			snapshot.Bytes += stat.Blocks * 512
		}
	}
	return snapshot
}

// Delete removes a snapshot. VMs that were restored from it go on running.
func (s Snapshots) Delete(ctx context.Context, name string) error {
	dir, _, err := s.existing(name)
	if err != nil {
		return err
	}
	return atomicdir.Remove(ctx, dir)
}

// openManifest reads a snapshot's manifest and checks its files against it.
func openManifest(dir string) (manifest, error) {
	path := filepath.Join(dir, manifestFile)
	var header struct{ Format int }
	if err := readJSON(path, &header); err != nil {
		return manifest{}, err
	}
	if header.Format > snapshotFormat {
		return manifest{}, fmt.Errorf("it has format %d and this release reads up to %d: upgrade ios-safari", header.Format, snapshotFormat)
	}
	var m manifest
	if err := readJSON(path, &m); err != nil {
		return m, err
	}
	if m.Format < 1 || m.Contents[ramFile] == "" || m.Contents[devicesFile] == "" {
		return m, fmt.Errorf("%s is not a snapshot's manifest", path)
	}
	for name, saved := range m.Contents {
		now, err := fingerprint(filepath.Join(dir, name))
		if err != nil {
			return m, fmt.Errorf("it has lost a file: %w", err)
		}
		if now != saved {
			return m, fmt.Errorf("its file %s is not the one that it was saved with", name)
		}
	}
	return m, nil
}

// fingerprints covers every file under dir.
func fingerprints(dir string) (map[string]string, error) {
	contents := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[name], err = fingerprint(filepath.Join(dir, name))
		}
		return err
	})
	return contents, err
}

// fingerprint is a file's size and the SHA-256 of its two ends.
func fingerprint(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	ends := io.MultiReader(io.NewSectionReader(f, 0, sampleSize), io.NewSectionReader(f, max(0, size-sampleSize), sampleSize))
	_, err = io.Copy(hash, ends)
	return fmt.Sprintf("%d:%x", size, hash.Sum(nil)), err
}
