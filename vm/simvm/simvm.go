// Package simvm builds and describes the sim-vm guest: Debian with WebKitGTK on a read-only disk, running the
// simulator and the relay. It is the phone of the sim device, isolated from the host and able to be saved.
package simvm

import (
	"crypto/rand"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"

	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm"
)

// Kind is the [vm.Guest.Kind] of this guest.
const Kind = "sim-vm"

const (
	program       = "qemu-system-x86_64"
	memory        = 2 << 30
	defaultCPUs   = 4
	initramfsFile = "initramfs"
	// The guest draws no text console, and a panic ends QEMU.
	kernelArgs = "console=ttyS0 quiet panic=-1 no_timer_check drm_kms_helper.fbdev_emulation=0"
	// Linux would guard against a real Nehalem's speculation flaws, at a third of the emulator's time.
	emulatedKernelArgs = kernelArgs + " mitigations=off"
)

// Options say what a guest is made of.
type Options struct {
	Image     string      // the folder given to [Build]
	Simulator string      // the ios-safari program
	Relay     string      // from [relay.BuildStatic]
	Screen    image.Point // in pixels
	CPUs      int         // 0 means as many as the host has, up to 4
}

// Guest describes a guest to boot. It writes one file in the folder scratch, which is not needed once
// [vm.Start] has returned.
func Guest(scratch string, options Options) (vm.Guest, error) {
	if _, err := OpenImage(options.Image); err != nil {
		return vm.Guest{}, err
	}
	token, initramfs := rand.Text(), filepath.Join(scratch, initramfsFile)
	if err := writeInitramfs(initramfs, options, token); err != nil {
		return vm.Guest{}, fmt.Errorf("pack the simulator for the guest: %w", err)
	}
	if options.CPUs == 0 {
		options.CPUs = min(defaultCPUs, runtime.NumCPU())
	}
	accelerator, commandLine := "tcg", emulatedKernelArgs
	if hasKVM() {
		accelerator, commandLine = "kvm", kernelArgs
	}
	return vm.Guest{
		Kind: Kind, Program: program, Machine: "q35,sata=off,smbus=off,i8042=off,vmport=off", Memory: memory,
		Args: []string{
			"-nodefaults", "-accel", accelerator, "-cpu", "Nehalem", "-smp", strconv.Itoa(options.CPUs),
			"-kernel", kernelFile, "-initrd", initramfsFile, "-append", commandLine,
			"-drive", "if=virtio,format=raw,readonly=on,file=" + diskFile,
			"-device", fmt.Sprintf("virtio-gpu-pci,xres=%d,yres=%d", options.Screen.X, options.Screen.Y),
			"-device", "virtio-tablet-pci", "-device", "virtio-keyboard-pci",
			"-device", "virtio-net-pci,romfile=,netdev=" + vm.Network,
			// With the second, VMs from one snapshot do not go on to draw the same random numbers.
			"-device", "virtio-rng-pci", "-device", "vmgenid",
		},
		Files: []vm.File{
			{Name: diskFile, Source: filepath.Join(options.Image, diskFile), Immutable: true},
			{Name: kernelFile, Source: filepath.Join(options.Image, kernelFile), Immutable: true},
			{Name: initramfsFile, Source: initramfs, Immutable: true},
		},
		Port: relay.GuestPort, Token: token, Screen: options.Screen, Console: console(),
	}, nil
}

// console gives the steps of the boot the names that they have on iOS, so that one script serves both.
func console() vm.Console {
	return vm.Console{
		Phases: []vm.Phase{
			{Name: "kernel", Pattern: `sim-vm: kernel is up`},
			{Name: "launchd", Pattern: `sim-vm: services are starting`},
			{Name: "backboardd_ready", Pattern: `sim-vm: display is up`},
			{Name: "springboard_owns_screen", Pattern: `the simulator is ready`},
		},
		Panic:   `^\[[ \d.]+\] Kernel panic`,
		Process: `sim-vm: process NAME is (?:(\d+) with (\d+) threads|absent)`,
	}
}

var virtualizationFlag = regexp.MustCompile(`\b(vmx|svm)\b`)

// hasKVM asks the processor too: inside some VMs /dev/kvm opens on one that cannot serve it.
func hasKVM() bool {
	if cpu, err := os.ReadFile("/proc/cpuinfo"); err == nil && virtualizationFlag.Match(cpu) {
		if kvm, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0); err == nil && kvm.Close() == nil {
			return true
		}
	}
	return false
}
