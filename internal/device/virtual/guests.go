package virtual

import (
	"context"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
	"github.com/iossafari/ios-safari/vm/hackios"
	"github.com/iossafari/ios-safari/vm/simvm"
)

// Guest is a system that the VM can run.
type Guest struct {
	// describe may write files in scratch, which is removed once QEMU has its own.
	describe func(ctx context.Context, settings device.Settings, options device.StartOptions, scratch string) (vm.Guest, error)
	// bootsInACall is false for a guest whose boot takes longer than a client waits.
	bootsInACall bool
}

// The guests of the devices ios and sim-vm.
var (
	HackiOS = Guest{describe: iosGuest}
	Debian  = Guest{describe: simVMGuest, bootsInACall: true}
)

func simVMGuest(ctx context.Context, settings device.Settings, options device.StartOptions, scratch string) (vm.Guest, error) {
	if _, err := simvm.OpenImage(settings.ImageDir()); err != nil {
		return vm.Guest{}, fmt.Errorf("%w: run `ios-safari build-image --device sim-vm`", err)
	}
	program, err := relay.BuildStatic(ctx, settings.CacheDir())
	if err != nil {
		return vm.Guest{}, err
	}
	return simvm.Guest(scratch, simvm.Options{
		Image: settings.ImageDir(), Relay: program, Screen: settings.ScreenPixels(), CPUs: options.CPUs,
		Simulator: "/proc/self/exe", // still this release after an upgrade has replaced the file
	})
}

// Tree opens the HackiOS tree that the settings name.
func Tree(s device.Settings) (hackios.Tree, error) {
	if s.HackiOS == "" {
		return hackios.Tree{}, errors.New("the device ios needs a HackiOS tree: name it with --hackios DIR or HACKIOS_DIR")
	}
	return hackios.Open(s.HackiOS)
}

func iosGuest(ctx context.Context, settings device.Settings, options device.StartOptions, scratch string) (vm.Guest, error) {
	tree, err := Tree(settings)
	if err != nil {
		return vm.Guest{}, err
	}
	return tree.Guest(ctx, scratch, hackios.Options{
		CPUs: options.CPUs, Lifetime: options.Lifetime, SpinlockTimeout: options.SpinlockTimeout, Unsaveable: options.Unsaveable,
	})
}
