package iphone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
)

// answerLimit is for usbmuxd and lockdown, which answer at once or never.
const answerLimit = 5 * time.Second

var errNoRecord = errors.New("usbmuxd has no pair record")

// Phone is what is known of an iPhone on a cable. One that is not paired may withhold all but its UDID.
type Phone struct {
	UDID    string `json:"udid"`
	Name    string `json:"name,omitempty"`
	Model   string `json:"model,omitempty"`
	Version string `json:"ios,omitempty"`
	Paired  bool   `json:"paired"`
	Problem string `json:"problem,omitempty"`
}

// List asks each phone on a cable what it is. It pairs with none, and does not reach Safari.
func List(ctx context.Context, daemon usbmux.Daemon) ([]Phone, error) {
	devices, err := plugged(ctx, daemon)
	phones := []Phone{}
	for _, d := range devices {
		v, err := enter(ctx, daemon, d)
		v.close()
		if err != nil {
			v.Problem = err.Error()
		}
		phones = append(phones, v.Phone)
	}
	return phones, err
}

// Identify is List for the one phone that is meant, which is the only one unless udid names it. An error is a
// *device.MissingStep.
func Identify(ctx context.Context, daemon usbmux.Daemon, udid string) (Phone, error) {
	v, err := reach(ctx, daemon, udid)
	v.close()
	return v.Phone, err
}

func plugged(ctx context.Context, daemon usbmux.Daemon) ([]usbmux.Device, error) {
	ctx, cancel := deadline.Within(ctx, answerLimit)
	defer cancel()
	devices, err := daemon.Devices(ctx)
	if err != nil {
		return nil, noDaemon(daemon, err)
	}
	return devices, nil
}

// sameUDID allows for the dash, which some programs leave out.
func sameUDID(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "-", ""), strings.ReplaceAll(b, "-", ""))
}

// visit is a conversation with a phone's lockdown. Close it, even after an error.
type visit struct {
	Phone
	device   usbmux.Device
	lockdown *lockdown.Client
	record   lockdown.Record
}

func (v *visit) close() {
	if v.lockdown != nil {
		_ = v.lockdown.Close() // nothing is left to say
	}
}

func reach(ctx context.Context, daemon usbmux.Daemon, udid string) (*visit, error) {
	devices, err := plugged(ctx, daemon)
	at := slices.IndexFunc(devices, func(d usbmux.Device) bool { return udid == "" || sameUDID(d.UDID, udid) })
	switch {
	case err != nil:
	case len(devices) == 0:
		err = noPhone()
	case at < 0:
		err = notThatPhone(udid, devices)
	case udid == "" && len(devices) > 1:
		err = severalPhones(devices)
	default:
		return enter(ctx, daemon, devices[at])
	}
	return &visit{}, err
}

func enter(ctx context.Context, daemon usbmux.Daemon, d usbmux.Device) (*visit, error) {
	ctx, cancel := deadline.Within(ctx, answerLimit)
	defer cancel()
	v := &visit{Phone: Phone{UDID: printable(d.UDID)}, device: d}
	return v, explain(v.startSession(ctx, daemon), d.UDID)
}

func (v *visit) startSession(ctx context.Context, daemon usbmux.Daemon) error {
	conn, err := daemon.Connect(ctx, v.device, lockdown.Port)
	if err != nil {
		return err
	}
	v.lockdown = lockdown.New(conn)
	told, err := v.describe(ctx)
	if err != nil {
		return err
	}
	stored, err := daemon.PairRecord(ctx, v.device.UDID)
	switch {
	case errors.Is(err, usbmux.NoSuchDevice) && told.Flag("PasswordProtected"):
		return lockdown.Locked // so it cannot ask for trust
	case errors.Is(err, usbmux.NoSuchDevice):
		return errNoRecord
	case err != nil:
		return err
	}
	v.record, err = lockdown.ParseRecord(stored)
	if err != nil {
		return err
	}
	if err := v.lockdown.StartSession(ctx, v.record); err != nil {
		v.Paired = errors.Is(err, lockdown.Locked)
		return err
	}
	v.Paired = true
	_, err = v.describe(ctx)
	return err
}

func (v *visit) describe(ctx context.Context) (plists.Dict, error) {
	told, err := v.lockdown.Values(ctx, "DeviceName", "ProductType", "ProductVersion", "PasswordProtected")
	v.Name = cmp.Or(printable(told.Text("DeviceName")), v.Name)
	v.Model = cmp.Or(modelName(printable(told.Text("ProductType"))), v.Model)
	v.Version = cmp.Or(printable(told.Text("ProductVersion")), v.Version)
	return told, err
}

// printable makes what a phone says of itself fit for one line of a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, fmt.Sprintf("%.80s", text))
}
