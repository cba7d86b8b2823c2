package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	home    = "tests/corpus"
	fetched = ".tools/corpus"
)

// versions has the npm packages that are served whole, each under its name.
var versions = map[string]string{
	"admin-lte":                      "3.2.0",
	"bootstrap":                      "5.2.3",
	"govuk-frontend":                 "6.6.0",
	"startbootstrap-agency":          "7.0.12",
	"startbootstrap-blog-home":       "5.0.9",
	"startbootstrap-blog-post":       "5.0.9",
	"startbootstrap-creative":        "7.0.7",
	"startbootstrap-freelancer":      "7.0.7",
	"startbootstrap-grayscale":       "7.0.6",
	"startbootstrap-landing-page":    "6.0.6",
	"startbootstrap-modern-business": "5.0.7",
	"startbootstrap-personal":        "1.0.1",
	"startbootstrap-sb-admin":        "7.0.7",
	"startbootstrap-sb-admin-2":      "4.1.4",
	"todomvc":                        "0.1.1",
}

// fetch gives the folder of a package, or of the apps, and first gets it if need be.
func fetch(ctx context.Context, name string) (string, error) {
	if name == "apps" {
		return buildApps(ctx)
	}
	if versions[name] == "" {
		return "", fmt.Errorf("the corpus has no package %q", name)
	}
	spec := name + "@" + versions[name]
	folder := filepath.Join(fetched, spec)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := os.MkdirAll(fetched, 0o750); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(fetched, "fetching-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := runIn(ctx, work, "sh", "-c", `tar xzf "$(npm pack --silent --prefer-offline "$0")"`, spec); err != nil {
		return "", err
	}
	return folder, os.Rename(filepath.Join(work, "package"), folder)
}

// buildApps makes development builds of the pages in apps/, since MUI and Ionic have components and no pages.
func buildApps(ctx context.Context) (string, error) {
	wanted, err := os.Stat(home + "/package-lock.json")
	if err != nil {
		return "", err
	}
	if installed, err := os.Stat(home + "/node_modules/.package-lock.json"); err != nil || installed.ModTime().Before(wanted.ModTime()) {
		if err := runIn(ctx, home, "npm", "ci", "--ignore-scripts"); err != nil {
			return "", err
		}
	}
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{home + "/apps/mui.jsx"}, Outdir: home + "/node_modules/.built", Bundle: true, Write: true,
		JSX: api.JSXAutomatic, JSXDev: true, Engines: []api.Engine{{Name: api.EngineSafari, Version: "16.5"}},
	})
	if len(built.Errors) > 0 {
		return "", errors.New("building the apps: " + built.Errors[0].Text)
	}
	return home + "/apps", nil
}

func runIn(ctx context.Context, dir, program string, arguments ...string) error {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
