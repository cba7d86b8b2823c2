package replay

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/junit"
	"github.com/iossafari/ios-safari/internal/base/printable"
)

// subjects are the arguments that say what a step is about. None of them is typed into a page.
var subjects = []string{"kind", "action", "key", "selector", "url", "exists", "direction", "orientation"}

// label is a step's place, its tool and what that acts on.
func (o Outcome) label(step stepOutcome) string {
	if step.File == o.path {
		step.File = ""
	}
	var args map[string]any
	_ = json.Unmarshal(step.Args, &args) // the reader made them
	words := []string{step.Place() + ":", step.Tool}
	for _, name := range subjects {
		if text, given := args[name].(string); given {
			words = append(words, text)
		}
	}
	if text, given := args["text"].(string); given && step.Tool != "type_text" {
		words = append(words, text)
	}
	return fmt.Sprintf("%.150s", o.secrets.Text(strings.Join(words, " ")))
}

// Text is for a terminal: a line for each step that was taken, and then the verdict.
func (o Outcome) Text(in junit.Setting) string {
	var text strings.Builder
	say := func(indent, words string) {
		for line := range strings.Lines(words) {
			text.WriteString(indent + printable.Line(o.secrets.Text(strings.TrimSuffix(line, "\n"))) + "\n")
		}
	}
	say("", fmt.Sprintf("%s on %s (%s, %s keyboard)", o.path, in.Device, in.Phone, in.Keyboard))
	for _, step := range o.steps {
		if step.verdict != notTaken {
			say("  ", fmt.Sprintf("%-8s  %s", step.verdict, o.label(step)))
			say(strings.Repeat(" ", 12), step.why)
		}
	}
	if o.screen != "" {
		say("", "The screen then:")
		say("  ", o.screen)
	}
	if o.PicturePath != "" {
		say("", "Picture: "+o.PicturePath)
	}
	say("", o.notice)
	say("", o.summary())
	if o.trace.Path != "" {
		say("", "Trace: "+o.trace.Path)
	}
	if o.trace.CutOff != "" {
		say("", "The trace was cut off: "+o.trace.CutOff+".")
	}
	return text.String()
}

func (o Outcome) summary() string {
	tally := fmt.Sprintf("%d of %d steps passed, in %.1f s.", o.count(passed), len(o.steps), o.took.Seconds())
	if o.trouble != nil {
		return fmt.Sprintf("Could not run: %v.", o.trouble)
	}
	for _, gravest := range []struct {
		verdict
		words string
	}{{untested, "Could not run"}, {failed, "Failed at"}, {problems, "Problems found at"}} {
		for i, step := range o.steps {
			if step.verdict == gravest.verdict {
				return fmt.Sprintf("%s step %d, %s, on %s. %s", gravest.words, i+1, step.Tool, step.Place(), tally)
			}
		}
	}
	return "Passed. " + tally
}

// JUnit has a suite for the file, and a case for each step.
func (o Outcome) JUnit(in junit.Setting) ([]byte, error) {
	var cases []junit.Case
	message := func(kind, text string) *junit.Message {
		text = o.secrets.Text(text)
		first, _, _ := strings.Cut(text, "\n")
		return &junit.Message{Message: first, Type: kind, Text: text}
	}
	for _, step := range o.steps {
		c := junit.Case{Name: o.label(step), Time: junit.Time(step.took)}
		switch step.verdict {
		case failed:
			c.Failure, c.Output = message(step.Tool, step.why), o.secrets.Text(o.screen)
		case problems:
			c.Failure = message(step.Tool, step.why)
		case untested:
			c.Error = message(step.Tool, step.why)
		case notTaken:
			c.Skipped = &junit.Message{Message: "the run ended before this step"}
		case passed:
		}
		cases = append(cases, c)
	}
	if o.trouble != nil {
		cases = append(cases, junit.Case{Name: "the run", Error: message("run", o.trouble.Error())})
	}
	all := junit.Report{Name: "ios-safari run"}
	all.Add(o.path, in, o.took, cases)
	return all.XML()
}
