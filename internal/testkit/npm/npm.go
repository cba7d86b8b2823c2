// Package npm fetches other people's pages from the npm registry, for the corpus and the benchmark.
package npm

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// cache is relative to the project's top folder, from which both are run.
const cache = ".tools/corpus"

// Fetch gives the folder of a package such as "bootstrap@5.2.3", and first gets it if need be. It runs none of its scripts.
func Fetch(ctx context.Context, spec string) (string, error) {
	folder := filepath.Join(cache, spec)
	return folder, makeOnce(folder, func(work string) error {
		cmd := exec.CommandContext(ctx, "sh", "-c", `tar xzf "$(npm pack --silent --prefer-offline "$0")" --strip-components 1`, spec)
		cmd.Dir = work
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("fetching %s: %w\n%s", spec, err, out)
		}
		return nil
	})
}

// makeOnce fills a folder that does not exist yet, so that it is either whole or absent.
func makeOnce(folder string, fill func(work string) error) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o750); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(folder), "making-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := fill(work); err != nil {
		return err
	}
	return os.Rename(work, folder)
}
