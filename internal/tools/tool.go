// Package tools is the one table of tools that feeds the MCP server, the command line and the reference page.
package tools

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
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
	// ofSteps is for a tool that does nothing itself.
	ofSteps bool
	// unrepeated is for one that is not marked as a read, and yet leaves the page as it is.
	unrepeated bool
	// opens is for one that may open an address, whatever page was there before.
	opens  bool
	phone  phoneUse
	needs  []device.Capability                         // without which it is refused before any phone starts
	decode func(json.RawMessage) (args any, err error) // nil for an order
	handle func(ctx context.Context, c *call, args any) (any, error)
}

// ReadOnly reports whether no call of the tool changes anything, on the phone or off it.
func (t Tool) ReadOnly() bool { return t.Effect == Reads && !t.writes }

// Destructive reports whether a call can lose something, if only an earlier file of the same kind.
func (t Tool) Destructive() bool { return t.Effect == Acts || t.Effect == Discards || t.writes }

// define completes a tool from its handler, whose argument struct gives the schema, the flags and the validation.
// A handler returns a Result, or any other value to be sent as JSON.
func define[A any](tool Tool, handler func(context.Context, *call, A) (any, error)) Tool {
	tool.Params = paramsOf(reflect.TypeFor[A]())
	tool.decode = func(raw json.RawMessage) (any, error) {
		var args A
		err := decodeArgs(tool.Params, raw, &args)
		return args, err
	}
	tool.handle = func(ctx context.Context, c *call, args any) (any, error) { return handler(ctx, c, args.(A)) }
	return tool
}

// An Order is what this program's own commands ask of a phone, in a tool's place. No client of the tools can give one.
// It and its answer are Go values, which are encoded only on their way to and from a daemon.
type Order interface {
	// terms are those on which it runs: its name in the journal, its effect, and its need of a phone and a turn.
	terms() Tool
	carryOut(context.Context, *call) (Result, error)
}

func toolOf(order Order) Tool {
	tool := order.terms()
	tool.handle = func(ctx context.Context, c *call, _ any) (any, error) { return order.carryOut(ctx, c) }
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
	for _, sent := range []any{pageOrder{}, visit.Outcome{}, StepsOrder{}, StepsOutcome{}, pauseOrder{}, placeOrder{}, &phone.Place{}} {
		gob.Register(sent)
	}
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
