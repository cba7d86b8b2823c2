package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Pattern describes changes. Kind, role and ref must be equal, and the others contained; letter case is ignored,
// and so is a field that is empty.
type Pattern struct {
	Kind string `json:"kind,omitempty"`
	Role string `json:"role,omitempty"`
	Name string `json:"name,omitempty"`
	Ref  string `json:"ref,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Validate refuses a pattern that could match nothing or everything, since a check with it would mean nothing.
func (p Pattern) Validate() error {
	if p == (Pattern{}) {
		return errors.New("an entry needs at least one of kind, role, name, ref, from and to")
	}
	if p.Kind != "" && !slices.Contains(kinds, strings.ToLower(p.Kind)) {
		return fmt.Errorf("there is no kind %q: use %s", p.Kind, strings.Join(kinds, ", "))
	}
	return nil
}

func (p Pattern) matches(c Change) bool {
	equal := func(want, got string) bool { return want == "" || strings.EqualFold(want, got) }
	within := func(want string, got *string) bool {
		return want == "" || got != nil && strings.Contains(strings.ToLower(*got), strings.ToLower(want))
	}
	return equal(p.Kind, c.Kind) && equal(p.Role, c.Role) && equal(p.Ref, c.Ref) &&
		within(p.Name, &c.Name) && within(p.From, c.From) && within(p.To, c.To)
}

// Includes is nil if a change matches, and otherwise says what there is.
func (d Diff) Includes(p Pattern) error {
	if slices.ContainsFunc(d.Changes, p.matches) {
		return nil
	}
	lines := d.Lines()
	return fmt.Errorf("none of the %d changes matches. The first: %s", len(d.Changes), strings.Join(lines[:min(len(lines), 3)], "; "))
}

// Excludes is nil if it is certain that no change matches. The empty pattern matches any.
func (d Diff) Excludes(p Pattern) error {
	if at := slices.IndexFunc(d.Changes, p.matches); at >= 0 {
		return fmt.Errorf("found %s", d.Changes[at])
	}
	if !d.Settled || d.Partial {
		return fmt.Errorf("it cannot be ruled out. %s", d.note())
	}
	return nil
}
