// Package tools is the one table of tools that feeds the MCP server, the command line and the reference page.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/device"
)

// Effect says what a tool does to the phone. MCP's annotations follow from it.
type Effect int

const (
	// Reads changes nothing.
	Reads Effect = iota
	// Adjusts changes how the phone stands, loses nothing, and can be repeated.
	Adjusts
	// Acts does whatever the page does in answer, which may be anything.
	Acts
	// Discards throws something of ours away.
	Discards
)

// phoneUse says how a tool depends on a running phone.
type phoneUse int

const (
	// usesPhone tools get one before they begin, and fail if it dies.
	usesPhone phoneUse = iota
	// mayUsePhone tools can answer without one, and call needPhone if they want it. They too fail if one dies.
	mayUsePhone
	// managesPhone tools start it, stop it or tell of it, whatever becomes of it.
	managesPhone
)

// Tool is one entry of the table.
type Tool struct {
	Name        string
	Description string // for agents: short, because every client loads all of them
	Details     string // more, for the reference page and --help
	Effect      Effect
	Core        bool // one of the small set of --tools core
	Params      []Param

	// writes is for a tool that leaves the phone alone, but can write a file or empty a log.
	writes bool
	// outOfTurn tools answer while an action is under way or the page is stuck.
	outOfTurn bool
	phone     phoneUse
	needs     []device.Capability         // without which it is refused before any phone starts
	check     func(json.RawMessage) error // refuses the arguments that run would
	run       func(context.Context, *call, json.RawMessage) (any, error)
}

// ReadOnly reports whether no call of the tool changes anything, on the phone or off it.
func (t Tool) ReadOnly() bool { return t.Effect == Reads && !t.writes }

// Destructive reports whether a call can lose something, if only an earlier file of the same kind.
func (t Tool) Destructive() bool { return t.Effect == Acts || t.Effect == Discards || t.writes }

// actsOnOpenPage leaves out the tools that may open an address, whatever page was there before.
func (t Tool) actsOnOpenPage() bool {
	return t.Effect == Acts && t.Name != "tab" && t.Name != checkPageName && !steps.Step{Tool: t.Name}.Loads()
}

// define completes a tool from its handler, whose argument struct gives the schema, the flags and the validation.
// A handler returns a Result, or any other value to be sent as JSON.
func define[A any](tool Tool, handler func(context.Context, *call, A) (any, error)) Tool {
	tool.Params = paramsOf(reflect.TypeFor[A]())
	tool.check = func(raw json.RawMessage) error { return decodeArgs(tool.Params, raw, new(A)) }
	tool.run = func(ctx context.Context, c *call, raw json.RawMessage) (any, error) {
		var args A
		if err := decodeArgs(tool.Params, raw, &args); err != nil {
			return nil, err
		}
		if sized, ok := any(args).(interface{ maxChars() int }); ok {
			c.maxChars = sized.maxChars()
		}
		if capped, ok := any(args).(interface {
			limit(device.Timing) time.Duration
		}); ok {
			c.timeout = capped.limit(c.keeper.Spec.Timing)
		}
		return c.perform(ctx, func(ctx context.Context) (any, error) { return handler(ctx, c, args) })
	}
	return tool
}

var all []Tool

// The table is made here because batch, which is in it, looks tools up in it.
func init() {
	all = slices.Concat(
		navigationTools(),
		loopTools(),
		[]Tool{batchTool(), recordTool()},
		logTools(),
		elementTools(),
		checkTools(),
		keyboardTools(),
		screenTools(),
		buttonTools(),
		inspectorTools(),
		lifecycleTools(),
		vmSnapshotTools(),
	)
}

// All lists every tool, always in the same order.
func All() []Tool { return all }

// Find looks a tool up by name.
func Find(name string) (Tool, bool) {
	at := slices.IndexFunc(All(), func(tool Tool) bool { return tool.Name == name })
	if at < 0 {
		return Tool{}, false
	}
	return All()[at], true
}
