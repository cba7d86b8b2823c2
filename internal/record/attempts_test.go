package record

import (
	"fmt"
	"slices"
	"testing"
)

func TestAReplayNeedsEachRightValueOnceAndNoWrongOne(t *testing.T) {
	typed := func(variable, text string) Step {
		return Step{"fill", map[string]any{"selector": "#pw", "value": Variable(variable)}, &Entry{"#pw", text, true}}
	}
	tap := func(selector string) Step {
		return Step{Tool: "tap_element", Args: map[string]any{"selector": selector}}
	}
	send := tap("#send")
	for name, c := range map[string]struct {
		steps []Step
		want  []string
	}{
		"the same twice":        {[]Step{typed("PW", "right"), send, typed("PW_2", "right")}, []string{"PW", "PW"}},
		"wrong, then right":     {[]Step{typed("PW", "bäd"), send, tap("#pw"), typed("PW_2", "right")}, []string{"WRONG_PW:-000", "PW"}},
		"signed out in between": {[]Step{typed("PW", "ann"), send, tap("#out"), typed("PW_2", "bob")}, []string{"PW", "PW_2"}},
		"on another page":       {[]Step{typed("PW", "ann"), send, {Tool: "open_url"}, typed("PW_2", "bob")}, []string{"PW", "PW_2"}},
	} {
		tidyEntries(c.steps)
		var got []string
		for _, step := range c.steps {
			if step.Entry != nil {
				got = append(got, fmt.Sprint(step.Args["value"]))
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAVariableIsNeverNamedLikeOneOfTheShells(t *testing.T) {
	for label, want := range map[string]string{
		"Your password:": "YOUR_PASSWORD", "User": "TYPED_USER", "path": "TYPED_PATH", "6-digit code": "TYPED_6_DIGIT_CODE", "密码": "TYPED",
	} {
		if got := new(Witness).Variable(label, "#field"); got != want {
			t.Errorf("%q: got %s, want %s", label, got, want)
		}
	}
}
