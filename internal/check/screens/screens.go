// Package screens reads the file of --config: the screens to check, and the steps that reach them.
package screens

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/contain"
)

// Config is a file of screens.
type Config struct {
	Setup   []steps.Step // taken once; what they log in to holds for every screen
	Screens []Screen
	Base    string
	// AllowRequests are let out on every screen.
	AllowRequests []string

	resolve func(string) (string, error)
	written map[string]steps.Node // the file as it was read
}

// OnBase completes a path such as /chat from the command line, unless it is a file's.
func (c Config) OnBase(target string) string {
	if info, err := os.Stat(target); c.Base == "" || !strings.HasPrefix(target, "/") || err == nil && !info.IsDir() {
		return target
	}
	resolved, _ := c.resolve(target) // a path on a base always can be
	return resolved
}

// Screen is something to check: a page, as it is after some steps.
type Screen struct {
	Address       string // a URL or a local file
	Name          string
	Steps         []steps.Step
	Open          []string // tapped after the steps, as the check taps: with nothing sent
	Ignore        []string
	AllowRequests []string

	written map[string]steps.Node // the screen as a file had it
}

// Read loads a file, and finds every mistake that can be found without a phone.
func Read(path string, reader steps.Reader) (Config, error) {
	document, err := steps.Load(path)
	if err != nil {
		return Config{}, err
	}
	if reader.IsFile(document) {
		setup, err := reader.File(path) // such as a recorded login
		return Config{Setup: setup, written: setupOf(document)}, err
	}
	reader.Dir = filepath.Dir(path)
	config, err := parse(document, reader, reader.Dir)
	if err != nil {
		return Config{}, reader.Secrets.Error(fmt.Errorf("%s, %w", path, err))
	}
	return config, nil
}

func parse(document steps.Node, reader steps.Reader, dir string) (config Config, err error) {
	fields, err := document.Fields("the file", "base", "setup", "screens", "allow_request")
	if err != nil {
		return config, err
	}
	if err := reader.UseBase(fields["base"]); err != nil {
		return config, err
	}
	if reader.Base != nil {
		config.Base = reader.Base.String()
	}
	config.resolve, config.written = reader.Resolve, fields
	config.Setup, err = reader.Steps(fields["setup"])
	if err != nil {
		return config, err
	}
	config.AllowRequests, err = globsOf(fields["allow_request"], reader)
	if err != nil {
		return config, err
	}
	for _, item := range fields["screens"].Items() {
		screen, err := parseScreen(item, reader, dir)
		if err != nil {
			return config, err
		}
		config.Screens = append(config.Screens, screen)
	}
	return config, nil
}

func parseScreen(item steps.Node, reader steps.Reader, dir string) (screen Screen, err error) {
	fields := map[string]steps.Node{"url": item}
	if item.IsMapping() {
		if fields, err = item.Fields("a screen", "url", "name", "steps", "open", "ignore", "allow_request"); err != nil {
			return screen, err
		}
	}
	if fields["url"].IsEmpty() {
		return screen, item.Errorf("a screen needs a url")
	}
	screen.Address, err = addressOf(fields["url"], reader, dir)
	if err != nil {
		return screen, err
	}
	screen.Name, err = reader.Text(fields["name"], "name")
	if err != nil {
		return screen, err
	}
	for _, node := range fields["ignore"].Items() {
		typed, err := reader.Text(node, "a rule")
		if err != nil {
			return screen, err
		}
		ids, err := check.RuleIDs([]string{typed})
		if err != nil {
			return screen, node.Errorf("%w", err)
		}
		screen.Ignore = append(screen.Ignore, ids...)
	}
	for _, node := range fields["open"].Items() {
		selector, err := reader.Text(node, "a selector")
		if err != nil {
			return screen, err
		}
		screen.Open = append(screen.Open, selector)
	}
	screen.AllowRequests, err = globsOf(fields["allow_request"], reader)
	if err != nil {
		return screen, err
	}
	screen.written = fields
	screen.Steps, err = reader.Steps(fields["steps"])
	return screen, err
}

func globsOf(list steps.Node, reader steps.Reader) (globs []string, err error) {
	for _, node := range list.Items() {
		glob, err := reader.Text(node, "a request to allow")
		if err != nil {
			return nil, err
		}
		if _, err := contain.Allowing([]string{glob}); err != nil {
			return nil, node.Errorf("%w", err)
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

// addressOf also takes a local file, from the folder of the config, when there is no base.
func addressOf(node steps.Node, reader steps.Reader, dir string) (string, error) {
	typed, err := reader.Text(node, "url")
	if err != nil || reader.Base != nil {
		return reader.Address(node)
	}
	if !filepath.IsAbs(typed) {
		typed = dir + string(filepath.Separator) + typed
	}
	file := typed[:strings.IndexAny(typed+"?", "?#")]
	if info, err := os.Stat(file); err == nil && (!info.IsDir() || exists(filepath.Join(file, "index.html"))) {
		return filepath.Clean(file) + typed[len(file):], nil
	}
	return reader.Address(node)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
