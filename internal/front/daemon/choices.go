package daemon

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/device"
)

// choices are the settings in which two clients of one phone can disagree, by the names of their flags.
type choices map[string]string

// unsaid is what a choice that was not made comes to.
var unsaid = choices{"orientation": device.Portrait, "standalone": "false", "insecure": "false"}

func choicesOf(s device.Settings) choices {
	c := choices{
		"device": s.Device, "phone": s.Phone, "profile": s.Profile, "relay": s.Relay, "qmp": s.QMP, "allow-hosts": string(s.AllowHosts),
		"safari": s.Safari, "orientation": s.Orientation, "standalone": string(s.Standalone), "insecure": string(s.Insecure),
	}
	if s.Device == device.IOS {
		c["hackios"] = s.HackiOS
	}
	if s.Device == device.IPhone {
		c["udid"], c["usbmuxd"] = s.UDID, s.Usbmuxd
	}
	if s.Relay != "" && s.RelayToken != "" {
		// Choices appear in messages and logs.
		c["relay-token"] = fmt.Sprintf("(hash %.4x)", sha256.Sum256([]byte(s.RelayToken)))
	}
	maps.DeleteFunc(c, func(_, value string) bool { return value == "" })
	return c
}

func (c choices) String() string {
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(c)) {
		flags = append(flags, "--"+name, c[name])
	}
	return strings.Join(flags, " ")
}

// statedIn names the choices that a user made, as opposed to those that Resolve made.
func statedIn(given, resolved device.Settings) []string {
	// Naming a HackiOS tree or a guest asks for ios, which no other device may stand in for.
	if given.Device != "" || given.Implied() != "" {
		given.Device = resolved.Device
	}
	return slices.Collect(maps.Keys(choicesOf(given)))
}

// conflict reports the choices that a client's user made and the running phone does not have.
func conflict(running device.Settings, req request) error {
	wanted, has, unmet := choicesOf(req.Settings), choicesOf(running), choices{}
	for _, name := range req.Stated {
		if wanted[name] != cmp.Or(has[name], unsaid[name]) {
			unmet[name] = wanted[name]
		}
	}
	if len(unmet) == 0 {
		return nil
	}
	return fmt.Errorf("you asked for %s, but the phone %q is already running with %s: "+
		"end it with `ios-safari stop --name %[2]s`, or choose another --name for a second phone", unmet, running.Name, has)
}
