package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/iossafari/ios-safari/internal/testkit/npm"
)

const (
	home      = "tests/corpus"
	builtApps = home + "/node_modules/.built"
)

// versions has the npm packages that are served whole, each under its name.
var versions = map[string]string{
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

// fetch gives the folder of a page's package, and first gets what the page needs.
func fetch(ctx context.Context, p page) (string, error) {
	switch name := p.source(); {
	case name == "apps":
		return home + "/apps", buildApps(ctx)
	case name == "admin-lte":
		return npm.FetchAdminLTE(ctx, strings.TrimPrefix(p.path, name))
	case versions[name] == "":
		return "", fmt.Errorf("the corpus has no package %q", name)
	default:
		return npm.Fetch(ctx, name+"@"+versions[name])
	}
}

// buildApps makes development builds of the pages in apps/, since MUI and Ionic have components and no pages.
func buildApps(ctx context.Context) error {
	wanted, err := os.Stat(home + "/package-lock.json")
	if err != nil {
		return err
	}
	if installed, err := os.Stat(home + "/node_modules/.package-lock.json"); err != nil || installed.ModTime().Before(wanted.ModTime()) {
		if out, err := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--prefix", home).CombinedOutput(); err != nil {
			return fmt.Errorf("installing the apps' packages: %w\n%s", err, out)
		}
	}
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{home + "/apps/mui.jsx"}, Outdir: builtApps, Bundle: true, Write: true,
		JSX: api.JSXAutomatic, JSXDev: true, Engines: []api.Engine{{Name: api.EngineSafari, Version: "16.5"}},
	})
	if len(built.Errors) > 0 {
		return errors.New("building the apps: " + built.Errors[0].Text)
	}
	return nil
}
