package screens

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/check"
)

// Heading is the first line of a file that Write has made.
const Heading = "# Screens that ios-safari check found. Give this file to --config.\n"

// Found is a screen that was asked for or crawled to, and its check.
type Found struct {
	Screen Screen
	Page   check.Page
}

type writtenFile struct {
	Base    steps.Node      `yaml:"base,omitempty"`
	Setup   steps.Node      `yaml:"setup,omitempty"`
	Allowed []string        `yaml:"allow_request,omitempty"`
	Screens []writtenScreen `yaml:"screens"`
}

type writtenScreen struct {
	URL     any        `yaml:"url"`
	Name    string     `yaml:"name,omitempty"`
	Steps   steps.Node `yaml:"steps,omitempty"`
	Open    []string   `yaml:"open,omitempty"`
	Ignore  steps.Node `yaml:"ignore,omitempty"`
	Allowed steps.Node `yaml:"allow_request,omitempty"`
}

// setupOf is a file of steps as the parts of a config.
func setupOf(document steps.Node) map[string]steps.Node {
	if fields, err := document.Fields("the file", "base", "steps"); err == nil {
		return map[string]steps.Node{"base": fields["base"], "setup": fields["steps"]}
	}
	return map[string]steps.Node{"setup": document}
}

// Write gives a file, to be kept in dir, of each screen on which a field was checked. It has this config's base and setup,
// and the method's openers and allowed requests, without which a screen might not be reached.
func (c Config) Write(all []Found, method check.Method, dir string) ([]byte, error) {
	file := writtenFile{Base: c.written["base"], Setup: c.written["setup"], Screens: []writtenScreen{}}
	for _, glob := range method.AllowRequests {
		file.Allowed = append(file.Allowed, steps.Escape(glob))
	}
	for _, found := range all {
		for _, taps := range waysIn(found.Page) {
			screen := writtenScreen{
				URL: c.addressIn(dir, found), Name: steps.Escape(nameOf(found, taps)),
				Steps: found.Screen.written["steps"], Ignore: found.Screen.written["ignore"],
				Allowed: found.Screen.written["allow_request"],
			}
			for _, tap := range slices.Concat(method.Openers, found.Screen.Open, taps) {
				screen.Open = append(screen.Open, steps.Escape(tap))
			}
			file.Screens = append(file.Screens, screen)
		}
	}
	text := bytes.NewBufferString(Heading)
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := encoder.Encode(file)
	return text.Bytes(), err
}

// waysIn are the taps that led to a page's fields, each list once.
func waysIn(page check.Page) (ways [][]string) {
	for _, field := range page.Fields {
		if !slices.ContainsFunc(ways, func(known []string) bool { return slices.Equal(known, field.OpenedBy) }) {
			ways = append(ways, field.OpenedBy)
		}
	}
	return ways
}

func (c Config) addressIn(dir string, found Found) any {
	if found.Page.File == "" {
		if written := found.Screen.written["url"]; !written.IsEmpty() {
			return written
		}
		return withVariables(found.Page.URL)
	}
	file, _ := filepath.Abs(found.Page.File) // it was served, so it has a path
	dir, _ = filepath.Abs(dir)
	relative, _ := filepath.Rel(dir, file)
	return steps.Escape(cmp.Or(relative, file))
}

var maskedPart = regexp.MustCompile(`(?:([A-Za-z_]\w*)=)?` + regexp.QuoteMeta(secret.Hidden))

// withVariables gives each token that was masked in an address a variable, named after its parameter if it has one.
func withVariables(masked string) string {
	return maskedPart.ReplaceAllStringFunc(masked, func(part string) string {
		parameter := strings.TrimSuffix(part, secret.Hidden)
		return parameter + "${" + strings.ToUpper(cmp.Or(strings.TrimSuffix(parameter, "="), "secret")) + "}"
	})
}

func nameOf(found Found, taps []string) string {
	var names []string
	if found.Page.Screen != "" {
		names = append(names, found.Page.Screen)
	}
	for _, tap := range taps {
		name := tap
		if at := slices.IndexFunc(found.Page.Tapped, func(c check.Control) bool { return c.Element == tap }); at >= 0 {
			name = cmp.Or(found.Page.Tapped[at].Name, tap)
		}
		names = append(names, name)
	}
	return strings.Join(names, " > ")
}
