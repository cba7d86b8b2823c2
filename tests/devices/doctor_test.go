package devices

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

func TestDoctorSelfTestPassesEveryStep(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	t.Cleanup(func() { sh.Run(0, "stop") })
	report := sh.Doctor(0, "--live")
	var steps []string
	for _, step := range report.Live.Steps {
		steps = append(steps, step.Name+" "+string(step.Status))
	}
	const want = "start ok, relay ok, attach ok, evaluate ok, navigate ok, tap ok, calibrate ok, keyboard up ok, keyboard down ok"
	if got := strings.Join(steps, ", "); got != want || !report.OK || report.Chosen != DeviceName {
		t.Errorf("the steps on %s were: %s", report.Chosen, got)
	}
}

func TestDoctorSaysWhenWebKitsSandboxIsOff(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	if err := os.WriteFile(filepath.Join(sh.Dir, "bwrap"), []byte("#!/bin/sh\necho No permissions >&2; exit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	sh.Env = append(sh.Env, "IOS_SAFARI_SNAPSHOT=", "PATH="+sh.Dir+":"+os.Getenv("PATH"))
	WantCheck(t, sh.Doctor(0, "--device", "sim").Devices[0].Checks, "sandbox", doctor.Warning, "No permissions")
}

func TestDoctorOnABareMachineGivesACommandForEachFailure(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	sh.Env = append(sh.Env, "IOS_SAFARI_DEVICE=", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR=", "IOS_SAFARI_STATE="+t.TempDir(),
		"PATH="+t.TempDir(), "QEMU_EFI=/no/such/file")
	report := sh.Doctor(1)
	fixes := map[string]string{}
	for _, d := range report.Devices {
		for _, check := range d.Checks {
			if (check.Status == doctor.OK) != (check.Fix == "") || d.Ready {
				t.Errorf("%s is ready, or %+v lacks its fix", d.Name, check)
			}
			fixes[d.Name+" "+check.Name] = check.Fix
		}
	}
	for check, fix := range map[string]string{
		"sim packages": "install xvfb gcc", "sim-vm qemu-system-x86_64": "install qemu-system-x86", "sim-vm image": "build-image",
		"sim-vm image tools": "install mmdebstrap", "ios qemu-system-aarch64": "install qemu-system-arm",
		"ios firmware": "install qemu-efi-aarch64", "ios relay build": "install clang lld", "ios tree": "git clone",
	} {
		if !strings.Contains(fixes[check], fix) {
			t.Errorf("the fix for %s is %q", check, fixes[check])
		}
	}
	sh.Run(1, "doctor").Has("sim: not ready\n", "run: ").Lacks("ios:", "sim-vm:")
	sh.Run(1, "doctor", "--all").Has("sim: not ready\n", "ios: not ready (only needed with --device ios)")
	sh.Run(1, "doctor", "--device", "sim", "--state", Binary).Has("cannot be written to").Lacks("ios:")
	sh.Run(1, "doctor", "--device", "sim-vm", "--snapshot", "gone").Has(`--snapshot names "gone"`)
	sh.Refuses("doctor", "--device", "android").Has("there is no device")
	sh.Refuses("doctor", "--timeout", "5").Has("goes with --live")
}

func TestDoctorLeadsFromACheckoutToTheStepThatFails_Slow(t *testing.T) {
	sh := iosShell(t, standintree.New(t, standintree.Newer))
	checks := func() []doctor.Check {
		t.Helper()
		output, _ := sh.Command("doctor", "--json").Output() // its status also depends on this machine's free memory
		return Decode[doctor.Report](Answer{T: t, Text: string(output)}).Devices[0].Checks
	}
	sh.Paste(WantCheck(t, checks(), "iOS files", doctor.Failed, "has not been fetched"))
	sh.Paste(WantCheck(t, checks(), "image", doctor.Failed, "has not been built"))
	built := checks()
	for name, seen := range map[string]string{"image": "with the relay", "hook": "in userland", "relay": "this release's", "VM": "none"} {
		WantCheck(t, built, name, doctor.OK, seen)
	}

	// The tiny guest boots, and has no relay to answer.
	steps := sh.Doctor(1, "--live", "--timeout", "1").Live.Steps
	WantCheck(t, steps, "start", doctor.OK, "started, and is left running")
	WantCheck(t, steps, "relay", doctor.Failed, "")
	WantCheck(t, steps, "keyboard down", doctor.Skipped, "")
	WantCheck(t, checks(), "VM", doctor.OK, "springboard_owns_screen")

	sh.Run(0, "call", "key", "lock", "--ms", "1", "--settle=false")
	Eventually(t, func() bool { return strings.Contains(sh.Run(0, "call", "vm_status").Text, `"panicked":true`) })
	sh.Run(1, "doctor", "--live").Has("The end of the phone's log", "tiny: boot-args", `The self-test on ios failed at the step "start".`)
	sh.Paste(WantCheck(t, checks(), "VM", doctor.Failed, "panicked"))
	WantCheck(t, checks(), "VM", doctor.OK, "running")
}
