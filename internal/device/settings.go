package device

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/hosts"
	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/keyboard"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)

// The orientations.
const (
	Portrait  = "portrait"
	Landscape = "landscape"
)

// Switch is a setting that is on, off or not given. Once resolved it is "true", "false" or "".
type Switch string

// On is for a switch that has been resolved.
func (s Switch) On() bool { return s == "true" }

func (s Switch) resolve(flag string) (Switch, error) {
	switch strings.ToLower(strings.TrimSpace(string(s))) {
	case "":
		return "", nil
	case "true", "1", "yes", "on":
		return "true", nil
	case "false", "0", "no", "off":
		return "false", nil
	}
	return s, fmt.Errorf("--%s is true or false, not %q", flag, s)
}

// Settings says which phone is meant. Two clients mean the same phone when their resolved settings are equal.
type Settings struct {
	Device      string
	HackiOS     string // the tree
	State       string // the folder for logs, sockets, images and snapshots
	Name        string
	Phone       string     // the simulator's handset
	Orientation string     // how the simulator is held at its start; "" is Portrait
	Insecure    Switch     // the simulator accepts a certificate that it cannot verify
	Standalone  Switch     // the simulator shows pages as a home-screen app
	Safari      string     // the version that the simulator behaves as; "" takes nothing away
	AllowHosts  hosts.List // all that the phone may load from
	Profile     string     // a folder that keeps the simulator's cookies and storage
	Screened    bool       // the simulator's gate reads all that it sends, as the check's own phones need
	Snapshot    string     // what a VM starts from when a tool needs it
	Relay       string     // of a guest that something else started
	RelayToken  string
	QMP         string // of that guest
	UDID        string // which iPhone on a cable
	Usbmuxd     string // the address of the daemon that has the cable; "" is the system's
}

// Resolve fills in the defaults, makes the paths absolute, and refuses what does not fit together.
func (s Settings) Resolve() (Settings, error) {
	s.Device = strings.ToLower(strings.TrimSpace(s.Device))
	s.Name = cmp.Or(s.Name, "default")
	s.UDID = strings.ToUpper(strings.TrimSpace(s.UDID))
	s.Device = cmp.Or(s.Device, s.Implied(), Sim)
	handset, err := keyboard.HandsetNamed(cmp.Or(s.Phone, keyboard.IPhoneX().Name))
	s.Phone = handset.Name
	switch {
	case err != nil:
		return s, err
	case specs[s.Device].Keyboard == "":
		return s, fmt.Errorf("there is no device %q: use ios, iphone, sim or sim-vm", s.Device)
	case !validName.MatchString(s.Name):
		return s, fmt.Errorf("the name %q must be 1 to 64 letters, digits, _ . or -, and not start with . or -", s.Name)
	case s.UDID != "" && s.Device != IPhone:
		return s, fmt.Errorf("--udid is for --device iphone, not %s", s.Device)
	case s.Attached() && s.Device == IPhone:
		return s, errors.New("--relay and --qmp are for a guest in QEMU, not for an iPhone on a cable")
	case s.Snapshot != "" && (s.Device == Sim || s.Device == IPhone || s.Attached()):
		return s, errors.New("--snapshot is for a VM that is started here: --device sim-vm or ios, without --relay or --qmp")
	}
	s.AllowHosts, err = hosts.Parse(string(s.AllowHosts))
	if err != nil {
		return s, fmt.Errorf("--allow-hosts: %w", err)
	}
	if err := s.resolveSimulator(); err != nil {
		return s, err
	}
	if s.State == "" {
		home, err := os.UserHomeDir()
		base := os.Getenv("XDG_STATE_HOME")
		if err != nil && base == "" {
			return s, fmt.Errorf("finding a state folder: %w; set --state", err)
		}
		s.State = filepath.Join(cmp.Or(base, filepath.Join(home, ".local", "state")), "ios-safari")
	}
	for _, path := range []*string{&s.State, &s.HackiOS, &s.Profile} {
		if *path != "" {
			*path, err = filepath.Abs(*path)
			if err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

// resolveSimulator tidies the settings that only the simulator can have, and refuses them for another device.
func (s *Settings) resolveSimulator() (err error) {
	s.Orientation = strings.ToLower(strings.TrimSpace(s.Orientation))
	if !slices.Contains([]string{"", Portrait, Landscape}, s.Orientation) {
		return fmt.Errorf("--orientation takes portrait or landscape, not %q", s.Orientation)
	}
	s.Insecure, err = s.Insecure.resolve("insecure")
	if err != nil {
		return err
	}
	s.Standalone, err = s.Standalone.resolve("standalone")
	if err != nil {
		return err
	}
	if s.Safari != "" {
		version, err := compat.Choose(s.Safari)
		if err != nil {
			return fmt.Errorf("--safari: %w", err)
		}
		s.Safari = version.String()
	}
	for _, setting := range []struct {
		flag   string
		chosen bool
		why    string
	}{
		{"phone", s.Phone != keyboard.IPhoneX().Name, "a VM is always an iPhone X, and a real phone is what it is"},
		{"profile", s.Profile != "", "a VM keeps its logins in a snapshot, and a real phone has its own"},
		{"orientation", s.Orientation == Landscape, "a VM has no sensor to tell it that it has turned, and a real phone is turned by hand"},
		{"safari", s.Safari != "", "other devices have the Safari that they have; `call audit --kind compat --version` works on any"},
		{"insecure", s.Insecure.On(), "Safari cannot be told to accept a certificate that it does not trust"},
		{"standalone", s.Standalone.On(), "on other devices pages open in Safari, and not from the home screen"},
	} {
		if setting.chosen && s.Device != Sim {
			return fmt.Errorf("--%s is for the sim device; %s", setting.flag, setting.why)
		}
	}
	return nil
}

// PhoneDir holds the logs and sockets of the phone of this name.
func (s Settings) PhoneDir() string { return filepath.Join(s.State, "phones", s.Name) }

// CacheDir holds what can be built or fetched again.
func (s Settings) CacheDir() string { return filepath.Join(s.State, "cache") }

// ImageDir holds what build-image makes for this device.
func (s Settings) ImageDir() string { return filepath.Join(s.State, "images", s.Device) }

// VMDir is the folder of this phone's VM.
func (s Settings) VMDir() string { return filepath.Join(s.PhoneDir(), s.Device) }

// SnapshotDir is shared by all phones of this device.
func (s Settings) SnapshotDir() string { return filepath.Join(s.State, "snapshots", s.Device) }

// Attached is whether the phone is a guest that something else started.
func (s Settings) Attached() bool { return s.Relay != "" || s.QMP != "" }

// Implied is the device that the settings mean unless they name another, or "". A guest that something else started
// is never taken for the simulator, whose deadlines are far too short for iOS.
func (s Settings) Implied() string {
	switch {
	case s.UDID != "":
		return IPhone
	case s.HackiOS != "" || s.Attached():
		return IOS
	}
	return ""
}

// ScreenPixels is the size of the handset's screen.
func (s Settings) ScreenPixels() image.Point {
	handset := s.Handset()
	return image.Pt(int(handset.Screen.Width), int(handset.Screen.Height)).Mul(handset.PixelRatio)
}

// Handset is the iPhone that the settings choose.
func (s Settings) Handset() keyboard.Handset {
	// Resolve has refused a name that is not known.
	handset, _ := keyboard.HandsetNamed(cmp.Or(s.Phone, keyboard.IPhoneX().Name))
	return handset
}
