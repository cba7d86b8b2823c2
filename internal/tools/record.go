package tools

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
)

const recordName = "record"

func recordTool() Tool {
	return define(Tool{
		Name: recordName, Effect: Reads, writes: true, outOfTurn: true, phone: managesPhone,
		Description: "Record to path: .gif, .webm or .mp4 a video, .html a trace, .yaml replayable steps.",
		Details: "It takes every client's calls, and a person's touches in the live view. A phone makes one recording at a time, " +
			"of up to 30 minutes and 100 MB. One that is cut off keeps what it had. See [recording.md](recording.md).",
	}, recordAction)
}

type recordArgs struct {
	Action string `json:"action" required:"true" enum:"start,stop"`
	Path   string `json:"path" doc:"For start. Only an earlier file of the same kind is replaced."`
}

func recordAction(ctx context.Context, c *call, args recordArgs) (any, error) {
	switch running := c.witness.Status().Path; {
	case args.Action == "stop" && args.Path != "" && running != "" && c.path(args.Path) != running:
		return nil, errors.New("the path is given at the start, and this recording goes to " + running + ": stop it without a path")
	case args.Action == "stop":
		return c.witness.Stop()
	case args.Path == "":
		return nil, errors.New("start needs a path: .gif, .webm or .mp4 for a video, .html for a trace, or .yaml for the steps")
	}
	kind, err := c.witness.CheckStart(c.path(args.Path))
	if err == nil && kind == record.Video {
		err = c.needPhone(ctx)
	}
	if err != nil {
		return nil, err
	}
	return c.witness.Start(c.path(args.Path), c.keeper.Current())
}

var (
	// A recorded step that only reads is worth taking again if it can fail.
	repeatedReads = []string{"assert", "wait"}
	// These are not marked as reads, and yet leave the page as it is.
	unrepeatedActions = []string{"keyboard_fields", "keyboard_events", checkPageName, putBackName}
)

// role is what recordings make of a tool's calls.
func (t Tool) role() record.Role {
	switch {
	case t.Name == recordName || t.takesSteps():
		return record.Unrecorded
	case t.phone == managesPhone || slices.Contains(unrepeatedActions, t.Name) || t.Effect == Reads && !slices.Contains(repeatedReads, t.Name):
		return record.Traced
	}
	return record.Repeated
}

// takesSteps is for a tool that does nothing itself.
func (t Tool) takesSteps() bool { return t.Name == batchName || t.Name == takeStepsName }

// witnessed tells those who watch, and any recording, of a call. within is the call of which it is a step.
func (c *call) witnessed(args json.RawMessage, within *record.Take, place string, run func() (Result, error)) (Result, error) {
	told := record.Call{
		Client: c.request.Client, Tool: c.tool.Name, Args: args, Variables: c.request.Variables, Within: within, Place: place, Role: c.tool.role(),
	}
	// Their steps are told one by one, where a password can be known for one.
	opaque := c.tool.takesSteps() || c.tool.Name == checkPageName
	if opaque {
		told.Args = nil
	}
	c.told = c.witness.Begin(told)
	result, err := run()
	outcome, text := journal.Done, result.Text
	switch {
	case err != nil:
		outcome, text = journal.Failed, err.Error()
	case result.IsError:
		outcome = journal.Failed
	case result.Problems:
		outcome = journal.Problems
		c.told.Found(result.PNG)
	}
	if opaque && err == nil {
		text = ""
	}
	c.told.End(outcome, text)
	return result, err
}
