package e2e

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

// InProcess calls the tools without the binary, for a device that no flag can ask for.
type InProcess struct {
	T       *testing.T
	Session *tools.Session
}

// Call calls a tool that must succeed.
func (p InProcess) Call(tool string, arguments Args) Answer {
	p.T.Helper()
	got := p.Try(tool, arguments)
	if got.IsError {
		p.T.Fatalf("%s %v failed: %s", tool, arguments, got.Text)
	}
	return got
}

// Try calls a tool, which may fail.
func (p InProcess) Try(tool string, arguments Args) Answer {
	raw, _ := json.Marshal(arguments)
	result, err := p.Session.Call(p.T.Context(), tools.Request{Tool: tool, Args: raw}, nil)
	if err != nil {
		return Answer{T: p.T, Text: err.Error(), IsError: true}
	}
	return Answer{T: p.T, Text: result.Text}
}

// WithDevice opens a simulator of any shape, which the host takes for an iPhone X, and has change wrap it.
func WithDevice(t *testing.T, shape keyboard.Handset, change func(device.Device) device.Device) InProcess {
	t.Helper()
	settings, err := device.Settings{Device: device.Sim, State: StateDir, Name: NewPhoneName()}.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	simulator, err := simulated.OpenAs(settings, shape)
	if err != nil {
		t.Fatal(err)
	}
	session := tools.NewSession(settings, change(simulator))
	t.Cleanup(func() { _ = session.Close() })
	return InProcess{t, session}
}

// Altered is a device whose spec and runs a test has changed.
type Altered struct {
	device.Device
	ChangeSpec func(*device.Spec)
	ChangeRun  func(*device.Run)
	known      sync.Map
}

// Spec gives the changed spec.
func (a *Altered) Spec() device.Spec {
	spec := a.Device.Spec()
	a.ChangeSpec(&spec)
	return spec
}

// Find gives the changed run, the same one each time.
func (a *Altered) Find(ctx context.Context) (*device.Run, error) {
	found, err := a.Device.Find(ctx)
	if err != nil {
		return nil, err
	}
	changed := *found
	a.ChangeRun(&changed)
	run, _ := a.known.LoadOrStore(found, &changed)
	return run.(*device.Run), nil
}

// AlteredLinks changes each link that is made.
type AlteredLinks struct {
	device.Connector
	Change func(*device.Link)
}

// Connect gives a changed link.
func (a AlteredLinks) Connect(ctx context.Context) (device.Link, error) {
	link, err := a.Connector.Connect(ctx)
	a.Change(&link)
	return link, err
}

// StartSimulator runs a simulator that belongs to no device.
func StartSimulator(t *testing.T, handset keyboard.Handset) *sim.Sim {
	t.Helper()
	simulator, err := sim.Start(t.Context(), sim.Config{Dir: t.TempDir(), CacheDir: filepath.Join(StateDir, "cache"), Handset: handset})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = simulator.Close() })
	return simulator
}

// WithHandset opens a simulator of an iPhone X that change has reshaped.
func WithHandset(t *testing.T, change func(*keyboard.Handset)) InProcess {
	t.Helper()
	handset := keyboard.IPhoneX()
	change(&handset)
	return WithDevice(t, handset, func(d device.Device) device.Device { return d })
}
