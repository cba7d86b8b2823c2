package main

import (
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/device"
)

func TestHelpShowsOtherDevicesOnlyWhenAsked(t *testing.T) {
	for _, setting := range flagsOf(&device.Settings{}) {
		t.Setenv(setting.env, "")
	}
	for command, shown := range map[string]bool{
		"--help": false, "check --help": false, "help doctor": false, "call js --help": false,
		"help devices": true, "check --device ios --help": true, "build-image --help": true, "__complete check --": true,
	} {
		var out strings.Builder
		root := rootCommand()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(strings.Fields(command))
		if err := root.Execute(); err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		for _, name := range otherDeviceFlags {
			if strings.Contains(out.String(), "--"+name) != shown {
				t.Errorf("%s should show --%s: %v\n%s", command, name, shown, &out)
			}
		}
		if !shown && !strings.Contains(out.String(), "help devices") {
			t.Errorf("%s does not say where the other devices are:\n%s", command, &out)
		}
	}
}
