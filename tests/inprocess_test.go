package tests

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync"
	"testing"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/simulated"
	"github.com/iossafari/ios-safari/internal/sim"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

// inProcess calls the tools without the binary, for a device that no flag can ask for.
type inProcess struct {
	t       *testing.T
	session *tools.Session
}

func (p inProcess) call(tool string, arguments args) answer {
	p.t.Helper()
	got := p.try(tool, arguments)
	if got.isError {
		p.t.Fatalf("%s %v failed: %s", tool, arguments, got.text)
	}
	return got
}

func (p inProcess) try(tool string, arguments args) answer {
	raw, _ := json.Marshal(arguments)
	result, err := p.session.Call(p.t.Context(), tools.Request{Tool: tool, Args: raw}, nil)
	if err != nil {
		return answer{t: p.t, text: err.Error(), isError: true}
	}
	return answer{t: p.t, text: result.Text}
}

// withDevice opens a simulator of any shape, which the host takes for an iPhone X, and has change wrap it.
func withDevice(t *testing.T, shape keyboard.Handset, change func(device.Device) device.Device) inProcess {
	t.Helper()
	settings, err := device.Settings{Device: device.Sim, State: stateDir, Name: newPhoneName()}.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	simulator, err := simulated.OpenAs(settings, shape)
	if err != nil {
		t.Fatal(err)
	}
	session := tools.NewSession(settings, change(simulator))
	t.Cleanup(func() { _ = session.Close() })
	return inProcess{t, session}
}

// altered is a device whose spec and runs a test has changed.
type altered struct {
	device.Device
	spec  func(*device.Spec)
	run   func(*device.Run)
	known sync.Map
}

func (a *altered) Spec() device.Spec {
	spec := a.Device.Spec()
	a.spec(&spec)
	return spec
}

func (a *altered) Find(ctx context.Context) (*device.Run, error) {
	found, err := a.Device.Find(ctx)
	if err != nil {
		return nil, err
	}
	changed := *found
	a.run(&changed)
	run, _ := a.known.LoadOrStore(found, &changed)
	return run.(*device.Run), nil
}

// alteredLinks changes each link that is made.
type alteredLinks struct {
	device.Connector
	change func(*device.Link)
}

func (a alteredLinks) Connect(ctx context.Context) (device.Link, error) {
	link, err := a.Connector.Connect(ctx)
	a.change(&link)
	return link, err
}

// startSimulator runs a simulator that belongs to no device.
func startSimulator(t *testing.T, handset keyboard.Handset) *sim.Sim {
	t.Helper()
	simulator, err := sim.Start(t.Context(), sim.Config{Dir: t.TempDir(), CacheDir: filepath.Join(stateDir, "cache"), Handset: handset})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = simulator.Close() })
	return simulator
}

func withHandset(t *testing.T, change func(*keyboard.Handset)) inProcess {
	t.Helper()
	handset := keyboard.IPhoneX()
	change(&handset)
	return withDevice(t, handset, func(d device.Device) device.Device { return d })
}
