package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestBatchTakesStepsUntilOneFails(t *testing.T) {
	a := SharedPhone(t)
	page := ServePage(t, `<input id=name><button onclick="setTimeout(() => late.hidden = false, 100)">Send</button><p id=late hidden>Sent`)
	a.Call("batch", Args{"steps": []any{
		Args{"open_url": page},
		Args{"fill": Args{"selector": "#name", "value": "007 😀 ${IOS_SAFARI_NAME}"}},
		Args{"tap_element": "text=Send"},
		Args{"assert": Args{"text": "Sent"}},
		Args{"js": "(name => `${name.value}!`)(document.querySelector('#name'))"},
		"screenshot",
	}}).Has(`"done":6`, `"007 😀 ${IOS_SAFARI_NAME}!"`).Lacks(a.Name).Picture()
	a.JS(`document.querySelector('#name').value`).Has(a.Name)

	set := func(value string) Args { return Args{"js": "window.reached = '" + value + "'"} }
	a.Fails("batch", Args{"steps": []any{set("first"), Args{"assert": Args{"text": "Absent", "timeout": 0.1}}, set("third")}},
		`"failed_step":2`, "step 2 of 3, assert, failed", `"done":1`)
	for want, wrong := range map[string]any{
		`step 2: there is no tool "click"`:     Args{"click": "#a"},
		"step 2: fill: the argument value":     Args{"fill": "#name"},
		"step 2: a step has one key":           Args{"tool": "fill", "args": Args{}},
		"step 2: batch: it cannot be a step":   Args{"batch": []any{"reload"}},
		"variable NO_SUCH_VARIABLE is not set": Args{"type_text": "${NO_SUCH_VARIABLE}"},
	} {
		a.Fails("batch", Args{"steps": []any{set("refused"), wrong}}, "no step was taken", want)
	}
	a.Fails("batch", Args{"steps": []any{}}, "at least 1")
	a.JS("reached").Is(`"first"`)
}
