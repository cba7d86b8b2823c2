package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/secret"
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
	// Entry is set if the step types what a Variable stands for.
	Entry *Entry
}

// Entry is a text that went into a field. It is never written.
type Entry struct {
	Field, Text string
	Secret      bool
}

// Variable is an argument whose value comes from the environment, by this name.
type Variable string

type stepFile struct {
	*growingFile
	witness   *Witness
	recording *recording
	tools     map[string]steps.Tool
	start     string // the address to open first, unless the first step opens one
	written   []Step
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
	if entry.Outcome == journal.Failed || step == nil || step.Tool == "" || f.continues(*step) {
		return 0, nil
	}
	var acted struct{ Diff struct{ ID string } }
	if json.Unmarshal([]byte(result), &acted) == nil && acted.Diff.ID != "" {
		f.lastDiff = acted.Diff.ID
	}
	f.start = cmp.Or(f.start, t.Seen.URL)
	if !(steps.Step{Tool: step.Tool}).Loads() {
		if added, err = f.begin(); err != nil {
			return added, err
		}
	}
	if err := f.write(*step); err != nil {
		return added, err
	}
	return added + 1, nil
}

// continues takes a person's further typing in one field into the last step.
func (f *stepFile) continues(step Step) bool {
	if len(f.written) == 0 || step.Entry == nil || step.Tool != "fill" {
		return false
	}
	last := &f.written[len(f.written)-1]
	if last.Tool != step.Tool || last.Entry == nil || last.Entry.Field != step.Entry.Field || last.Args["value"] != step.Args["value"] {
		return false
	}
	last.Entry = step.Entry
	return true
}

// begin brings a fresh phone to the page on which the recording started.
func (f *stepFile) begin() (added int, err error) {
	if len(f.written) > 0 || !strings.HasPrefix(f.start, "http") {
		return 0, nil
	}
	return 1, f.write(Step{Tool: "open_url", Args: map[string]any{"url": f.start}})
}

// close writes the file anew, since only now is it known which values were secrets, and which passwords were wrong.
func (f *stepFile) close() (added int, err error) {
	added, err = f.begin()
	if err = errors.Join(err, f.Close()); err != nil {
		return added, err
	}
	tidyEntries(f.written)
	var text strings.Builder
	for _, step := range f.written {
		line, err := f.format(step)
		if err != nil {
			return added, err
		}
		text.WriteString(line)
	}
	f.recording.update(func(s *Summary) { s.Variables = steps.Needed(text.String()) })
	return added, stepsFile.Write(f.Name(), []byte(stepsHead+text.String()))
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
	step := &Step{Tool: t.Tool, Args: args}
	if typed := t.typed(); typed != "" && !t.typesOpenly(result) {
		args[typedArgument[t.Tool]] = f.variable(t, "password", typed)
		if field := t.Seen.Field; field != nil {
			step.Entry = &Entry{field.Selector, typed, true}
		}
	}
	for _, name := range secretArguments[t.Tool] {
		args[name] = eachText(args[name], name, func(key, value string) any { return f.variable(t, t.Tool+" "+key, value) })
	}
	if id, given := args["diff_id"].(string); given {
		id = strings.TrimSpace(id)
		if !strings.EqualFold(id, f.lastDiff) && !strings.EqualFold(id, diff.Last) {
			return nil
		}
		args["diff_id"] = diff.Last
	}
	return step
}

func touchStep(selector string, long bool) *Step {
	if long {
		return &Step{Tool: "gesture", Args: map[string]any{"kind": "long_press", "selector": selector}}
	}
	return &Step{Tool: "tap_element", Args: map[string]any{"selector": selector}}
}

// variable keeps the name by which the caller gave a value, if it did.
func (f *stepFile) variable(t *Take, label, value string) Variable {
	for name, given := range t.Variables {
		if given == value {
			return Variable(f.witness.Variable(name, value))
		}
	}
	return Variable(f.witness.Variable(label, value))
}

func (f *stepFile) write(step Step) error {
	line, err := f.format(step)
	if err == nil {
		err = f.grow([]byte(line), 0)
	}
	if err == nil {
		f.written = append(f.written, step)
	}
	return err
}

func (f *stepFile) format(step Step) (string, error) {
	args := map[string]any{}
	for name, value := range step.Args {
		if value != nil {
			args[name] = eachText(value, name, f.spell)
		}
	}
	return steps.Format(step.Tool, f.tools[step.Tool].Params, args)
}

// spell puts a variable in the place of each secret, so that the step replays.
func (f *stepFile) spell(key, text string) any {
	if address, err := url.Parse(text); err == nil && address.User != nil {
		return "${" + f.witness.Variable("address", text) + "}"
	}
	if slices.Contains([]string{"action", "kind", "direction"}, key) {
		return text
	}
	log := f.witness.keeper.Journal
	return log.Secrets.Replace(log.Private.Replace(steps.Escape(text), f.standIn), f.standIn)
}

// standIn gives a secret that is written in a way that no variable can be, such as base64, a variable of its own.
func (f *stepFile) standIn(found secret.Found) string {
	label := cmp.Or(found.Name, "secret")
	inAddress, _ := url.QueryUnescape(found.Text) // what is no part of an address gives ""
	switch {
	case found.Source == secret.Token || found.Text != found.Value && inAddress != found.Value:
		return "${" + f.witness.Variable(label, found.Text) + "}"
	case found.Text != found.Value:
		return "${" + f.variableWith(label, found.Value) + steps.ForAddress + "}"
	}
	return "${" + f.variableWith(label, found.Value) + "}"
}

// variableWith is the one that a step has typed the value from, or else a new one.
func (f *stepFile) variableWith(label, value string) string {
	for _, step := range f.written {
		if step.Entry != nil && step.Entry.Text == value {
			return string(step.Args[typedArgument[step.Tool]].(Variable))
		}
	}
	return f.witness.Variable(label, value)
}

// eachText is a copy of a value of JSON with each of its strings changed, given the key that it is under.
func eachText(value any, key string, change func(key, text string) any) any {
	switch value := value.(type) {
	case Variable:
		return "${" + string(value) + "}"
	case string:
		return change(key, value)
	case []any:
		changed := make([]any, len(value))
		for i, item := range value {
			changed[i] = eachText(item, key, change)
		}
		return changed
	case map[string]any:
		changed := map[string]any{}
		for key, item := range value {
			changed[key] = eachText(item, key, change)
		}
		return changed
	}
	return value
}
