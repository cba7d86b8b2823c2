package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/page/diff"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

const stepsHead = "# Steps recorded by ios-safari. `ios-safari run` replays them, with each ${NAME} from the environment.\n"

var stepsFile = outfile.Text("a file of recorded steps", `^# Steps recorded by ios-safari`)

// Step is a tool with its arguments, as it is written. One with no tool is left out.
type Step struct {
	Tool string
	Args map[string]any
}

// Variable is an argument whose value comes from the environment, by this name.
type Variable string

type stepFile struct {
	*growingFile
	witness   *Witness
	recording *recording
	tools     map[string]steps.Tool
	start     string // the address to open first, unless the first step opens one
	begun     bool
	lastDiff  string
}

func newStepFile(w *Witness, r *recording, ph *phone.Phone) (*stepFile, error) {
	file, err := startFile(stepsFile, r.summary.Path, []byte(stepsHead), steps.MaxFileBytes)
	f := &stepFile{growingFile: file, witness: w, recording: r, tools: w.tools()}
	if ph != nil {
		ctx, cancel := Briefly(context.Background(), ph)
		defer cancel()
		if tab, err := ph.Tabs.Front(ctx); err == nil {
			here, _ := tab.Whereabouts(ctx) // the first step looks again
			f.start = here.URL
		}
	}
	return f, err
}

func (f *stepFile) add(t *Take, entry journal.Call, result string) (added int, err error) {
	step := t.Step
	if step == nil {
		step = f.stepOf(t, result)
	}
	if entry.Outcome == journal.Failed || step == nil || step.Tool == "" {
		return 0, nil
	}
	var acted struct{ Diff struct{ ID string } }
	if json.Unmarshal([]byte(result), &acted) == nil && acted.Diff.ID != "" {
		f.lastDiff = acted.Diff.ID
	}
	if f.start = cmp.Or(f.start, t.Seen.URL); !(steps.Step{Tool: step.Tool}).Loads() {
		if added, err = f.begin(); err != nil {
			return added, err
		}
	}
	f.begun = true
	if err := f.write(*step); err != nil {
		return added, err
	}
	return added + 1, nil
}

// begin brings a fresh phone to the page on which the recording started.
func (f *stepFile) begin() (added int, err error) {
	if f.begun || !strings.HasPrefix(f.start, "http") {
		return 0, nil
	}
	return 1, f.write(Step{"open_url", map[string]any{"url": f.start}})
}

func (f *stepFile) close() (added int, err error) {
	added, err = f.begin()
	return added, errors.Join(err, f.Close())
}

// stepOf puts what lasts in the place of refs, coordinates and ids. It is nil for a call that cannot be repeated.
func (f *stepFile) stepOf(t *Take, result string) *Step {
	args := decodeArgs(t.Args)
	for name, selector := range t.Seen.refs {
		args[name] = selector
	}
	if touched := t.Seen.Touched; touched != nil {
		return touchStep(touched.Selector, t.Tool == "hold")
	}
	if typed := t.typed(); typed != "" && !t.typesOpenly(result) {
		args[typedArgument[t.Tool]] = f.variable(t, "password", typed)
	}
	for _, name := range secretArguments[t.Tool] {
		args[name] = eachText(args[name], name, func(key, value string) any { return f.variable(t, t.Tool+" "+key, value) })
	}
	if id, given := args["diff_id"].(string); given {
		if id = strings.TrimSpace(id); !strings.EqualFold(id, f.lastDiff) && !strings.EqualFold(id, diff.Last) {
			return nil
		}
		args["diff_id"] = diff.Last
	}
	return &Step{t.Tool, args}
}

func touchStep(selector string, long bool) *Step {
	if long {
		return &Step{"gesture", map[string]any{"kind": "long_press", "selector": selector}}
	}
	return &Step{"tap_element", map[string]any{"selector": selector}}
}

// variable keeps the name by which the caller gave a value, if it did.
func (f *stepFile) variable(t *Take, label, value string) Variable {
	for name, given := range t.Variables {
		if given == value {
			return Variable(f.witness.variableFor(name, value))
		}
	}
	return Variable(f.witness.variableFor(label, value))
}

func (f *stepFile) write(step Step) error {
	args := map[string]any{}
	for name, value := range step.Args {
		if value != nil {
			args[name] = eachText(value, name, f.spell)
		}
	}
	line, err := steps.Format(step.Tool, f.tools[step.Tool].Params, args)
	if err != nil {
		return err
	}
	return f.grow([]byte(line), 0)
}

func (f *stepFile) spell(_, text string) any {
	if address, err := url.Parse(text); err == nil && address.User != nil {
		return "${" + f.witness.variableFor("address", text) + "}"
	}
	return f.recording.secrets.Text(steps.Escape(text))
}

// eachText is a value of JSON with each of its strings changed, given the key that it is under.
func eachText(value any, key string, change func(key, text string) any) any {
	switch value := value.(type) {
	case Variable:
		return "${" + string(value) + "}"
	case string:
		return change(key, value)
	case []any:
		for i := range value {
			value[i] = eachText(value[i], key, change)
		}
	case map[string]any:
		for key := range value {
			value[key] = eachText(value[key], key, change)
		}
	}
	return value
}
