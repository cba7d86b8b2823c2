package tests

import "testing"

func TestBatchTakesStepsUntilOneFails(t *testing.T) {
	a := sharedPhone(t)
	page := servePage(t, `<input id=name><button onclick="setTimeout(() => late.hidden = false, 100)">Send</button><p id=late hidden>Sent`)
	a.call("batch", args{"steps": []any{
		args{"open_url": page},
		args{"fill": args{"selector": "#name", "value": "007 😀 ${IOS_SAFARI_NAME}"}},
		args{"tap_element": "text=Send"},
		args{"assert": args{"text": "Sent"}},
		args{"js": "(name => `${name.value}!`)(document.querySelector('#name'))"},
		"screenshot",
	}}).has(`"done":6`, `"007 😀 ${IOS_SAFARI_NAME}!"`).lacks(a.name).picture()
	a.js(`document.querySelector('#name').value`).has(a.name)

	set := func(value string) args { return args{"js": "window.reached = '" + value + "'"} }
	a.fails("batch", args{"steps": []any{set("first"), args{"assert": args{"text": "Absent", "timeout": 0.1}}, set("third")}},
		`"failed_step":2`, "step 2 of 3, assert, failed", `"done":1`)
	for want, wrong := range map[string]any{
		`step 2: there is no tool "click"`:     args{"click": "#a"},
		"step 2: fill: the argument value":     args{"fill": "#name"},
		"step 2: a step has one key":           args{"tool": "fill", "args": args{}},
		"step 2: batch: it cannot be a step":   args{"batch": []any{"reload"}},
		"variable NO_SUCH_VARIABLE is not set": args{"type_text": "${NO_SUCH_VARIABLE}"},
	} {
		a.fails("batch", args{"steps": []any{set("refused"), wrong}}, "no step was taken", want)
	}
	a.fails("batch", args{"steps": []any{}}, "at least 1")
	a.js("reached").is(`"first"`)
}
