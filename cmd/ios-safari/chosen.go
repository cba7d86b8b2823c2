package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/tools"
)

// chosenPhone is the phone that the flags and the environment name.
type chosenPhone struct {
	device.Settings
	spec  device.Spec
	flags *phoneFlags
}

type closingCaller interface {
	tools.Caller
	io.Closer
}

// choose starts nothing.
func (f *phoneFlags) choose() (chosenPhone, error) {
	settings, err := f.settings()
	if err != nil {
		return chosenPhone{}, err
	}
	d, err := openDevice(settings)
	if err != nil {
		return chosenPhone{}, err
	}
	return chosenPhone{settings, d.Spec(), f}, d.Close()
}

// client is for a command that only ever uses the shared phone.
func (f *phoneFlags) client() (*daemon.Client, chosenPhone, error) {
	phone, err := f.choose()
	if err != nil {
		return nil, phone, err
	}
	client, err := phone.client()
	return client, phone, err
}

// client reaches the phone through its daemon.
func (p chosenPhone) client() (*daemon.Client, error) {
	idle, err := p.idle()
	if err != nil {
		return nil, err
	}
	return daemon.NewClient(p.flags.unresolved(), idle)
}

// open gives the shared phone, or else a throwaway one. A VM is too slow to start for that, so it is always shared.
func (p chosenPhone) open(shared bool) (closingCaller, error) {
	if shared || !p.spec.Disposable {
		return p.client()
	}
	return newThrowawayPhone(p.Settings)
}

// borrowedTab is nil unless the phone is someone's own.
func (p chosenPhone) borrowedTab() *tools.BorrowedTab {
	if p.spec.Can(device.OwnTabs) {
		return nil
	}
	return &tools.BorrowedTab{}
}

// idle is how long the phone's daemon stays with no client.
func (p chosenPhone) idle() (time.Duration, error) {
	// A VM takes minutes to boot again.
	standard := "2h"
	if p.spec.Disposable || !p.spec.Can(device.OwnTabs) {
		standard = "10m"
	}
	text := strings.TrimSpace(cmp.Or(p.flags.idleExit, os.Getenv("IOS_SAFARI_IDLE_EXIT"), standard))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	idle, err := time.ParseDuration(strings.ToLower(text))
	if err != nil || idle < 0 {
		return 0, fmt.Errorf("--idle-exit takes a time such as 90s, 30m or 8h, not %q", text)
	}
	return idle, nil
}
