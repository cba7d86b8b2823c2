package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/keyboard"
)

// phoneFlags are the flags, shared by every command, that say which phone is meant.
type phoneFlags struct {
	given    device.Settings
	idleExit string
}

type phoneFlag struct {
	value            *string
	name, env, usage string
}

func flagsOf(s *device.Settings) []phoneFlag {
	return []phoneFlag{
		{&s.Device, "device", "IOS_SAFARI_DEVICE",
			`sim, the simulated phone, unless given; "ios-safari help devices" has sim-vm, iphone and ios`},
		{&s.HackiOS, "hackios", "HACKIOS_DIR", "the HackiOS tree; it makes ios the default device"},
		{&s.State, "state", "IOS_SAFARI_STATE", "the folder for logs, sockets, images and snapshots"},
		{&s.Name, "name", "IOS_SAFARI_NAME", "which phone, when several run side by side"},
		{&s.Phone, "phone", "IOS_SAFARI_PHONE", "the simulator's handset: iphone-x (the default), iphone-se or iphone-17"},
		{&s.Orientation, "orientation", "IOS_SAFARI_ORIENTATION", "portrait or landscape: how the simulator is held at its start"},
		{(*string)(&s.Insecure), "insecure", "IOS_SAFARI_INSECURE", "the simulator accepts a certificate that it cannot verify"},
		{(*string)(&s.Standalone), "standalone", "IOS_SAFARI_STANDALONE", "the simulator shows pages as a home-screen app, with no bars"},
		{&s.Safari, "safari", "IOS_SAFARI_SAFARI",
			"16.5, 17, 18, 26 or 27: the simulator's version, in place of its handset's (18, or 26 for iphone-17)"},
		{(*string)(&s.AllowHosts), "allow-hosts", "IOS_SAFARI_ALLOW_HOSTS",
			"the phone loads from these hosts only, such as localhost,*.example.com"},
		{&s.Profile, "profile", "IOS_SAFARI_PROFILE", "a folder in which the simulator keeps cookies and storage"},
		{&s.Snapshot, "snapshot", "IOS_SAFARI_SNAPSHOT", "the snapshot to restore when a tool needs a VM and none runs"},
		{&s.Relay, "relay", "IOS_SAFARI_RELAY", "HOST:PORT of the relay of an ios guest that something else started"},
		{&s.RelayToken, "relay-token", "IOS_SAFARI_RELAY_TOKEN", "that relay's token; prefer the variable, which other users cannot read"},
		{&s.QMP, "qmp", "IOS_SAFARI_QMP", "the QMP socket or HOST:PORT of a guest that something else started, for its screen and touch"},
		{&s.UDID, "udid", "IOS_SAFARI_UDID", "which iPhone, when several are on a cable; it makes iphone the default device"},
		{&s.Usbmuxd, "usbmuxd", "USBMUXD_SOCKET_ADDRESS", "UNIX:PATH or HOST:PORT of the usbmuxd that has the iPhone, if not the system's"},
	}
}

// switches are the flags that take no value.
var switches = []string{"insecure", "standalone"}

// switchValue has the help show a device.Switch as any other flag that is on or off.
type switchValue struct{ pflag.Value }

func (switchValue) Type() string { return "bool" }

func addPhoneFlags(root *cobra.Command) *phoneFlags {
	flags := &phoneFlags{}
	for _, flag := range flagsOf(&flags.given) {
		root.PersistentFlags().StringVar(flag.value, flag.name, "", flag.usage+" ($"+flag.env+")")
		if slices.Contains(switches, flag.name) {
			added := root.PersistentFlags().Lookup(flag.name)
			added.Value, added.NoOptDefVal, added.DefValue = switchValue{added.Value}, "true", "false"
		}
	}
	root.PersistentFlags().StringVar(&flags.idleExit, "idle-exit", "",
		"end the phone after this `time` with no client; 10m for sim and iphone, 2h for a VM, 0 for never ($IOS_SAFARI_IDLE_EXIT)")
	suggest(root, "device", device.IOS, device.IPhone, device.Sim, device.SimVM)
	suggest(root, "orientation", device.Portrait, device.Landscape)
	suggest(root, "safari", compat.Choices()...)
	var handsets []string
	for _, handset := range keyboard.Handsets() {
		handsets = append(handsets, handset.Name)
	}
	suggest(root, "phone", handsets...)
	showSimulatorFirst(root, flags)
	return flags
}

// suggest gives shell completion the values of a flag.
func suggest(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// unresolved is the flags over the environment, with no defaults.
func (f *phoneFlags) unresolved() device.Settings {
	settings := f.given
	for _, flag := range flagsOf(&settings) {
		*flag.value = cmp.Or(*flag.value, os.Getenv(flag.env))
	}
	return settings
}

func (f *phoneFlags) settings() (device.Settings, error) { return f.unresolved().Resolve() }

// arguments give the settings that were chosen to a program with another folder and environment.
func (f *phoneFlags) arguments() ([]string, error) {
	phone, err := f.choose()
	if err != nil {
		return nil, err
	}
	var arguments []string
	chosen := flagsOf(new(f.unresolved()))
	for i, flag := range flagsOf(&phone.Settings) {
		switch {
		case *chosen[i].value == "":
		case slices.Contains(switches, flag.name):
			arguments = append(arguments, "--"+flag.name+"="+*flag.value)
		default:
			arguments = append(arguments, "--"+flag.name, *flag.value)
		}
	}
	if f.idleExit != "" {
		arguments = append(arguments, "--idle-exit", f.idleExit)
	}
	_, err = phone.idle()
	return arguments, err
}
