package browser

import (
	"maps"
	"slices"
	"testing"
)

func TestASwitchThatHasGoneIsReplacedOrNamed(t *testing.T) {
	wanted := wantedSwitches(18_00)
	dropped := []string{"CSSRubyAlign", "CSSAnchorPositioning", "PopoverAttribute", "WebShare"}
	present := slices.DeleteFunc(slices.Collect(maps.Keys(wanted)), func(name string) bool { return slices.Contains(dropped, name) })
	got := lacksOf(18_00, goneSwitches(wanted, present))
	if !slices.Equal(got.CSS.Removed.Properties, []string{"ruby-align"}) || !slices.Equal(got.Stayed, []string{"CSSAnchorPositioning"}) {
		t.Errorf("removed %q, and %q stayed", got.CSS.Removed.Properties, got.Stayed)
	}
}
