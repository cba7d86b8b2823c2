package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

func (s shell) doctor(status int, flags ...string) doctor.Report {
	s.t.Helper()
	return decode[doctor.Report](s.run(status, append([]string{"doctor", "--json"}, flags...)...))
}

// wantCheck returns the check of that name, which must have come out so.
func wantCheck(t *testing.T, checks []doctor.Check, name string, status doctor.Status, seen string) doctor.Check {
	t.Helper()
	i := slices.IndexFunc(checks, func(c doctor.Check) bool { return c.Name == name })
	if i < 0 || checks[i].Status != status || !strings.Contains(checks[i].Seen, seen) {
		t.Fatalf("want %s to be %s with %q, in %+v", name, status, seen, checks)
	}
	return checks[i]
}

// paste runs a check's fix as a user would.
func (s shell) paste(check doctor.Check) {
	s.t.Helper()
	cmd := exec.Command("sh", "-c", check.Fix)
	cmd.Dir, cmd.Env = s.dir, append(slices.Clone(s.env), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", check.Fix, err, output)
	}
}

func TestDoctorSelfTestPassesEveryStep(t *testing.T) {
	sh := newShell(t, newPhoneName())
	t.Cleanup(func() { sh.run(0, "stop") })
	report := sh.doctor(0, "--live")
	var steps []string
	for _, step := range report.Live.Steps {
		steps = append(steps, step.Name+" "+string(step.Status))
	}
	const want = "start ok, relay ok, attach ok, evaluate ok, navigate ok, tap ok, calibrate ok, keyboard up ok, keyboard down ok"
	if got := strings.Join(steps, ", "); got != want || !report.OK || report.Chosen != deviceName {
		t.Errorf("the steps on %s were: %s", report.Chosen, got)
	}
}

func TestDoctorSaysWhenWebKitsSandboxIsOff(t *testing.T) {
	sh := newShell(t, newPhoneName())
	if err := os.WriteFile(filepath.Join(sh.dir, "bwrap"), []byte("#!/bin/sh\necho No permissions >&2; exit 1"), 0o700); err != nil {
		t.Fatal(err)
	}
	sh.env = append(sh.env, "IOS_SAFARI_SNAPSHOT=", "PATH="+sh.dir+":"+os.Getenv("PATH"))
	wantCheck(t, sh.doctor(0, "--device", "sim").Devices[0].Checks, "sandbox", doctor.Warning, "No permissions")
}

func TestDoctorOnABareMachineGivesACommandForEachFailure(t *testing.T) {
	sh := newShell(t, newPhoneName())
	sh.env = append(sh.env, "IOS_SAFARI_DEVICE=", "IOS_SAFARI_SNAPSHOT=", "HACKIOS_DIR=", "IOS_SAFARI_STATE="+t.TempDir(),
		"PATH="+t.TempDir(), "QEMU_EFI=/no/such/file")
	report := sh.doctor(1)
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
	sh.run(1, "doctor").has("sim: not ready\n", "ios: not ready (only needed with --device ios)", "run: ")
	sh.run(1, "doctor", "--device", "sim", "--state", binary).has("cannot be written to").lacks("ios:")
	sh.run(1, "doctor", "--device", "sim-vm", "--snapshot", "gone").has(`--snapshot names "gone"`)
	sh.refuses("doctor", "--device", "android").has("there is no device")
	sh.refuses("doctor", "--timeout", "5").has("goes with --live")
}

func TestDoctorLeadsFromACheckoutToTheStepThatFails_Slow(t *testing.T) {
	sh := iosShell(t, standintree.New(t, standintree.Newer))
	checks := func() []doctor.Check {
		t.Helper()
		output, _ := sh.command("doctor", "--json").Output() // its status also depends on this machine's free memory
		return decode[doctor.Report](answer{t: t, text: string(output)}).Devices[0].Checks
	}
	sh.paste(wantCheck(t, checks(), "iOS files", doctor.Failed, "has not been fetched"))
	sh.paste(wantCheck(t, checks(), "image", doctor.Failed, "has not been built"))
	built := checks()
	for name, seen := range map[string]string{"image": "with the relay", "hook": "in userland", "relay": "this release's", "VM": "none"} {
		wantCheck(t, built, name, doctor.OK, seen)
	}

	// The tiny guest boots, and has no relay to answer.
	steps := sh.doctor(1, "--live", "--timeout", "1").Live.Steps
	wantCheck(t, steps, "start", doctor.OK, "started, and is left running")
	wantCheck(t, steps, "relay", doctor.Failed, "")
	wantCheck(t, steps, "keyboard down", doctor.Skipped, "")
	wantCheck(t, checks(), "VM", doctor.OK, "springboard_owns_screen")

	sh.run(0, "call", "key", "lock", "--ms", "1", "--settle=false")
	eventually(t, func() bool { return strings.Contains(sh.run(0, "call", "vm_status").text, `"panicked":true`) })
	sh.run(1, "doctor", "--live").has("The end of the phone's log", "tiny: boot-args", `The self-test on ios failed at the step "start".`)
	sh.paste(wantCheck(t, checks(), "VM", doctor.Failed, "panicked"))
	wantCheck(t, checks(), "VM", doctor.OK, "running")
}
