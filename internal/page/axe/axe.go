// Package axe provides the source of axe-core, which has a licence of its own and is therefore not part of the binary.
package axe

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

const (
	version   = "4.14.1"
	integrity = "sha512-FHfa+lmNjQZfJz1q8wKqIDwC6DExcHt/pkjNQb09a3NPjCKg2rhu5qb2S4r76ASyFNNtuFooJpZe37OgudVGtQ=="
	archive   = "axe-core-" + version + ".tgz"

	maxSourceBytes = 8 << 20
	fetchTime      = 2 * time.Minute
)

// Pinned gives the pinned release. The first time, the user's npm fetches it, as configured for the folder dir.
func Pinned(ctx context.Context, cacheDir, dir string, progress func(string)) (string, error) {
	cached := filepath.Join(cacheDir, archive)
	packed, err := os.ReadFile(cached)
	if err != nil || integrityOf(packed) != integrity {
		progress("fetching axe-core " + version + " with npm")
		if packed, err = fetch(ctx, cacheDir, dir); err != nil {
			return "", fmt.Errorf("fetching axe-core %s: %w. Or give axe_path, the path of an axe.min.js", version, err)
		}
		if err := renameio.WriteFile(cached, packed, 0o600); err != nil {
			return "", err
		}
	}
	return unpack(packed)
}

func integrityOf(data []byte) string {
	sum := sha512.Sum512(data)
	return "sha512-" + base64.StdEncoding.EncodeToString(sum[:])
}

func fetch(ctx context.Context, cacheDir, dir string) ([]byte, error) {
	if err := os.MkdirAll(cacheDir, 0o700); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(cacheDir, "axe")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "pack", "axe-core@"+version, "--ignore-scripts", "--loglevel=error",
		"--pack-destination", scratch)
	npm.Dir, npm.WaitDelay = dir, time.Second
	switch output, err := npm.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("npm is not installed")
	case err != nil:
		return nil, fmt.Errorf("npm failed (%w): %.500s", err, bytes.TrimSpace(output))
	}
	packed, err := os.ReadFile(filepath.Join(scratch, archive))
	if err == nil && integrityOf(packed) != integrity {
		return nil, fmt.Errorf("npm gave a file whose hash is %s and not the pinned %s, so it was not used", integrityOf(packed), integrity)
	}
	return packed, err
}

func unpack(packed []byte) (string, error) {
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return "", err
	}
	for files := tar.NewReader(plain); ; {
		file, err := files.Next()
		if err != nil {
			return "", fmt.Errorf("looking for axe.min.js in %s: %w", archive, err)
		}
		if file.Name == "package/axe.min.js" {
			source, err := io.ReadAll(files)
			return string(source), err
		}
	}
}

// Read gives the user's own copy: the script, or the package's folder.
func Read(path string) (string, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return Read(filepath.Join(path, "axe.min.js"))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no %s", path)
	}
	if err != nil {
		return "", err
	}
	var source []byte
	if info.Mode().IsRegular() && info.Size() <= maxSourceBytes {
		source, err = os.ReadFile(path)
	}
	// This keeps some other file, named by mistake, from being handed to a page.
	if err == nil && !bytes.Contains(source, []byte("runPartial")) {
		err = fmt.Errorf("%s is not axe.min.js or axe.js of axe-core 4.3 or later", path)
	}
	return string(source), err
}
