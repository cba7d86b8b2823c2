// Package vetting gives a WebKitGTK that the tests have not met a short test of its own, once, so that it cannot give a
// wrong verdict in silence. The simulator names what failed in every result from then on.
package vetting

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/simulated"
	"github.com/iossafari/ios-safari/internal/facts"
	"github.com/iossafari/ios-safari/internal/sim"
	"github.com/iossafari/ios-safari/internal/tools"
)

type vetted struct {
	device.Device
	settings device.Settings
}

// Open gives the device sim, which sees to the test before it starts.
func Open(settings device.Settings) (device.Device, error) {
	simulator, err := simulated.Open(settings)
	return vetted{simulator, settings}, err
}

// Prepare leaves it to the start to say which packages are missing.
func (v vetted) Prepare(ctx context.Context) error {
	if len(sim.Missing()) > 0 {
		return nil
	}
	const limit = 3 * time.Minute
	ctx, cancel := deadline.Within(ctx, limit)
	defer cancel()
	_, err := Vet(ctx, v.settings, false)
	return err
}

// Vet gives what is known of this machine's WebKitGTK, after the test if that is due. With again, a failed one is.
func Vet(ctx context.Context, settings device.Settings, again bool) (sim.Engine, error) {
	cache := settings.CacheDir()
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return sim.Engine{}, err
	}
	const retry = 20 * time.Millisecond
	turn := flock.New(sim.EnginePath(cache) + ".lock")
	if _, err := turn.TryLockContext(ctx, retry); err != nil {
		return sim.Engine{}, err
	}
	defer turn.Close()
	engine, err := sim.FindEngine(ctx, cache)
	isDue := !engine.Tried || again && engine.Failed != nil
	if err != nil || engine.IsTested() || !isDue {
		return engine, err
	}
	engine.Failed, err = try(ctx, settings.State)
	if err != nil {
		return engine, fmt.Errorf("testing WebKitGTK %s, which is new to this program: %w", engine.Version, err)
	}
	engine.Tried = true
	return engine, engine.Keep(cache)
}

// try uses a plain phone of its own. It fails only if that does not start.
func try(ctx context.Context, state string) (failed []string, err error) {
	settings, err := device.Settings{Device: device.Sim, State: state, Name: "webkit-test"}.Resolve()
	if err != nil {
		return nil, err
	}
	simulator, err := simulated.Open(settings)
	if err != nil {
		return nil, err
	}
	session := tools.NewSession(settings, simulator)
	defer func() { err = errors.Join(err, session.Close()) }()
	call := func(ctx context.Context, tool string, args facts.Args) (string, error) {
		raw, _ := json.Marshal(args) // plain values
		result, err := session.Call(ctx, tools.Request{Tool: tool, Args: raw}, nil)
		return result.Text, err
	}
	if _, err := call(ctx, "safari_ready", facts.Args{}); err != nil {
		return nil, err
	}
	bench, err := facts.NewBench(ctx, call)
	if err != nil {
		return nil, err
	}
	defer bench.Close()
	for _, vital := range facts.Vitals() {
		if answer, err := bench.Try(ctx, vital); err != nil || answer != vital.Want {
			failed = append(failed, vital.Says)
		}
	}
	return failed, context.Cause(ctx)
}
