package steps

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

const (
	// format is the version of a file that states none. A file whose meaning differs from today's must state a higher one.
	format = 1
	// maxNesting is how deep files may name files, which also ends a file that names itself.
	maxNesting = 8
	maxSteps   = 10_000
)

var namesFile = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)

// File reads a file of steps: a list of them, or that list as steps with a base.
func (r Reader) File(path string) ([]Step, error) {
	document, err := Load(path)
	if err != nil {
		return nil, err
	}
	r.Dir = filepath.Dir(path)
	list, err := r.document(document)
	if err == nil && len(list) == 0 {
		return nil, fmt.Errorf("%s has no steps", path)
	}
	if err != nil {
		return nil, r.Secrets.Error(fmt.Errorf("%s, %w", path, err))
	}
	for i := range list {
		if list[i].File == "" {
			list[i].File = path
		}
	}
	return list, nil
}

func (r Reader) document(document Node) ([]Step, error) {
	if !document.IsMapping() {
		return r.Steps(document)
	}
	if err := document.checkFormat(); err != nil {
		return nil, err
	}
	fields, err := document.Fields("the file is a list of steps, each after a dash, or else", "version", "base", "steps")
	if err == nil {
		err = r.UseBase(fields["base"])
	}
	if err != nil {
		return nil, err
	}
	return r.Steps(fields["steps"])
}

// checkFormat comes before all else, which a later format may have changed.
func (n Node) checkFormat() error {
	for pair := range slices.Chunk(n.yaml.Content, 2) {
		if stated := nodeOf(pair[1]); canonical(pair[0].Value) == "version" && stated.yaml.Value != strconv.Itoa(format) {
			return stated.Errorf("this ios-safari reads steps of version %d, not %.20q: a newer release may", format, stated.yaml.Value)
		}
	}
	return nil
}

// UseBase makes paths relative to an address, if the value is one.
func (r *Reader) UseBase(base Node) error {
	if base.IsEmpty() {
		return nil
	}
	complete, err := r.Address(base)
	if err != nil {
		return err
	}
	r.Base, err = url.Parse(complete)
	if err != nil || r.Base.Host == "" {
		return base.Errorf("base takes an address such as http://localhost:3000, not %q", complete)
	}
	return nil
}

// IsFile reports whether a document is meant as a file of steps, right or wrong.
func (r Reader) IsFile(document Node) bool {
	for pair := range slices.Chunk(document.yaml.Content, 2) {
		if document.IsMapping() && canonical(pair[0].Value) == "steps" {
			return true
		}
	}
	return !document.IsMapping() && slices.ContainsFunc(document.Items(), func(item Node) bool {
		if item.IsMapping() && len(item.yaml.Content) > 0 {
			item = Node{item.yaml.Content[0]}
		}
		_, isTool := r.Tools[canonical(item.yaml.Value)]
		return isTool || namesFile.MatchString(item.yaml.Value)
	})
}

// stepsOf is the one step that an item is, or those of the file that it names.
func (r Reader) stepsOf(item Node) ([]Step, error) {
	path := item.yaml.Value
	if item.yaml.Kind != yaml.ScalarNode || !namesFile.MatchString(path) {
		step, err := r.step(item)
		return []Step{step}, err
	}
	r.depth++
	if r.depth > maxNesting {
		return nil, item.Errorf("files name files more than %d deep: does %s lead back to itself?", maxNesting, path)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	list, err := r.File(path)
	if err != nil && r.depth == 1 {
		err = item.Errorf("%w", err)
	}
	return list, err
}

// Place says where a step was written. It is empty for one that is in no file.
func (s Step) Place() string {
	switch {
	case s.Line == 0:
		return ""
	case s.File == "":
		return fmt.Sprintf("line %d", s.Line)
	}
	return fmt.Sprintf("line %d of %s", s.Line, s.File)
}
