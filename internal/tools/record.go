package tools

import (
	"context"
	"errors"
	"slices"

	"github.com/iossafari/ios-safari/internal/record"
)

const recordName = "record"

func recordTool() Tool {
	return define(Tool{
		Name: recordName, Effect: Reads, writes: true, outOfTurn: true, phone: managesPhone,
		Description: "Record to path: .gif, .webm or .mp4 a video, .html a trace, .yaml replayable steps.",
		Details: "It takes every client's calls, and a person's touches in the live view. A phone makes one recording at a time, " +
			"of up to 30 minutes and 100 MB. One that is cut off keeps what it had. See [view.md](view.md#recording).",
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
		return c.witness.Stop(ctx)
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

// A recorded step that only reads is worth taking again if it can fail.
var repeatedReads = []string{"assert", "wait"}

// role is what recordings make of a tool's calls.
func (t Tool) role() record.Role {
	switch {
	case t.Name == recordName || t.ofSteps:
		return record.Unrecorded
	case t.phone == managesPhone || t.unrepeated || t.Effect == Reads && !slices.Contains(repeatedReads, t.Name):
		return record.Traced
	}
	return record.Repeated
}
