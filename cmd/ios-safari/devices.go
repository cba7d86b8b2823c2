package main

import (
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/attached"
	"github.com/iossafari/ios-safari/internal/device/iphone"
	"github.com/iossafari/ios-safari/internal/device/virtual"
	"github.com/iossafari/ios-safari/internal/front/vetting"
)

// openDevice is the one place that picks a backend. It starts nothing.
func openDevice(settings device.Settings) (device.Device, error) {
	switch {
	case settings.Attached():
		return attached.Open(settings), nil
	case settings.Device == device.IPhone:
		return iphone.Open(settings), nil
	case settings.Device == device.IOS:
		return virtual.Open(settings, virtual.HackiOS), nil
	case settings.Device == device.SimVM:
		return virtual.Open(settings, virtual.Debian), nil
	}
	return vetting.Open(settings)
}
