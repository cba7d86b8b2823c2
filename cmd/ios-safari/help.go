package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iossafari/ios-safari/internal/device"
)

// otherDeviceFlags are the settings that mean nothing to the simulator.
var otherDeviceFlags = []string{"hackios", "snapshot", "relay", "relay-token", "qmp", "udid", "usbmuxd"}

// commandGroups are the headings of the list of commands. One that is in none comes last.
var commandGroups = []struct {
	title    string
	commands []string
}{
	{"Check pages:", []string{"check", "merge", "run"}},
	{"Use the phone:", []string{"view", "call", "serve", "endpoint", "pause", "resume", "phones", "stop"}},
	{"Set up:", []string{"doctor", "setup"}},
}

const devicesHelp = `--device chooses what shows the page. Nothing in this project has been run on iOS or on an iPhone.

  sim      The default: real WebKit shaped as an iPhone, with a model of its keyboard
  sim-vm   The same inside QEMU, with snapshots. Make its disk with build-image
  iphone   Your own iPhone, on a cable. Experimental
  ios      iOS 16.5 on HackiOS in QEMU. You fetch iOS yourself, and then run build-image

"ios-safari doctor --device NAME" says what one needs. Every command takes these settings for them:

`

// showSimulatorFirst keeps the other devices' settings out of the help, unless one of those devices is chosen.
// "help devices" lists them.
func showSimulatorFirst(root *cobra.Command, phone *phoneFlags) {
	others := pflag.NewFlagSet("devices", pflag.ContinueOnError)
	for _, name := range otherDeviceFlags {
		others.AddFlag(root.PersistentFlags().Lookup(name))
	}
	topic := &cobra.Command{
		Use:   "devices",
		Short: "Virtual machines, real iOS and an iPhone on a cable, with their settings",
		Long:  devicesHelp + others.FlagUsages(),
	}
	root.AddCommand(topic)

	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		// They are hidden only now, because a hidden flag is not completed either.
		settings, err := phone.settings()
		if err == nil && settings.Device == device.Sim && cmd.Name() != "build-image" {
			others.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
		}
		groupCommands(root)
		help(cmd, args)
	})
}

func groupCommands(root *cobra.Command) {
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(group.commands, cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
}
