package check

import (
	"slices"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/rules"
)

// Unjudged lists the rules that a check without real touches cannot judge, by when their faults would have shown.
type Unjudged struct {
	OnKeys    []string `json:"on_the_keys"` // a script's keys pass autocorrection by, so these are only predicted
	AfterDrag []string `json:"after_a_drag"`
	AfterNext []string `json:"after_next"`
}

var withoutTouches = &Unjudged{
	OnKeys:    rules.IDs(func(rule rules.Rule) bool { return rule.OnKeys }),
	AfterDrag: slices.Sorted(slices.Values(rules.IDs(rules.AfterDrag.Judges))),
	AfterNext: slices.Sorted(slices.Values(rules.IDs(rules.AfterNext.Judges))),
}

// touches reports whether the check has a real finger, to drag with and to press Next.
func (c Checker) touches() bool { return !c.Phone.Spec.Can(device.Scripting) }
