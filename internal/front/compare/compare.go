// Package compare tells where the simulator is wrong. It takes the same readings, and checks the same pages, on a device
// that has the real Safari and on sim.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/facts"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	atRest = "at rest"
	// tolerance allows for rounding, in CSS pixels or percent.
	tolerance = 1
)

// Report holds nothing of the user's: only what our own pages read, and the phone's model and version.
type Report struct {
	Of          string       `json:"ios_safari_compare"` // the program's version and its host's system
	Agree       bool         `json:"agree"`
	SameScreen  bool         `json:"same_screen"` // or the simulator has no such handset, and sizes are bound to differ
	Differences []Difference `json:"differences"`
	Device      Survey       `json:"device"`
	Sim         Survey       `json:"sim"`
}

// Difference is a reading, a page or a fact on which the two disagree.
type Difference struct {
	What   string `json:"what"`
	Device string `json:"device"`
	Sim    string `json:"sim"`
}

// Plan is what to compare, beside the readings.
type Plan struct {
	Rules []string // whose pages are checked
	Facts []facts.Fact
}

// Simulator starts one of a handset's shape, as a version of Safari.
type Simulator func(handset, safari string) (tools.Caller, io.Closer, error)

// Run surveys the device, and then the simulator that is most like it.
func Run(ctx context.Context, phone tools.PageChecker, simulator Simulator, plan Plan) (r Report, err error) {
	site, stop, err := serve(ctx)
	if err != nil {
		return r, err
	}
	defer func() { _ = stop() }()
	r.Device, err = survey(ctx, phone, site, plan)
	if err != nil {
		return r, err
	}
	screen := keyboard.Size{Width: r.Device.Readings[atRest+": screen.width"], Height: r.Device.Readings[atRest+": screen.height"]}
	handset := nearestHandset(screen)
	caller, closer, err := simulator(handset.Name, r.Device.Safari)
	if err != nil {
		return r, err
	}
	r.Sim, err = survey(ctx, tools.PageChecker{Caller: caller, Progress: func(text string) { phone.Progress("sim: " + text) }}, site, plan)
	r.SameScreen, r.Differences = handset.Screen == screen, differences(r.Device, r.Sim)
	r.Differences = append(r.Differences, factDifferences(plan.Facts, r.Device, r.Sim)...)
	r.Agree = len(r.Differences) == 0 && r.Whole()
	return r, errors.Join(err, closer.Close())
}

// Whole reports whether all could be done on both.
func (r Report) Whole() bool { return len(r.Device.Failed)+len(r.Sim.Failed) == 0 }

func nearestHandset(screen keyboard.Size) keyboard.Handset {
	distance := func(h keyboard.Handset) float64 {
		return math.Hypot(h.Screen.Width-screen.Width, h.Screen.Height-screen.Height)
	}
	return slices.MinFunc(keyboard.Handsets(), func(a, b keyboard.Handset) int { return cmp.Compare(distance(a), distance(b)) })
}

func differences(device, sim Survey) []Difference {
	found := []Difference{}
	for _, name := range slices.Sorted(maps.Keys(device.Pages)) {
		if modelled, checked := sim.Pages[name]; checked && !slices.Equal(device.Pages[name], modelled) {
			listed := func(findings []string) string { return cmp.Or(strings.Join(findings, ", "), "nothing") }
			found = append(found, Difference{"the page " + name, listed(device.Pages[name]), listed(modelled)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(device.Readings)) {
		if modelled, read := sim.Readings[name]; read && math.Abs(device.Readings[name]-modelled) > tolerance {
			found = append(found, Difference{name, fmt.Sprint(device.Readings[name]), fmt.Sprint(modelled)})
		}
	}
	return found
}
