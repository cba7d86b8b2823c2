package tests

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/doctor"
	"github.com/iossafari/ios-safari/internal/testkit/standinphone"
	"github.com/iossafari/ios-safari/keyboard"
)

func TestEachStepThatAnIPhoneLacksIsNamedAndItsCureWorks_Slow(t *testing.T) {
	s := plugIn(t)
	sh := s.shell()
	lacks := func(step, seen string) doctor.Check {
		t.Helper()
		sh.run(2, "call", "snapshot").has(seen)
		return wantCheck(t, sh.doctor(1).Devices[0].Checks, step, doctor.Failed, seen)
	}
	elsewhere := sh
	elsewhere.env = append(os.Environ(), append(phoneEnv(newPhoneName()), "USBMUXD_SOCKET_ADDRESS="+s.cable.Address+"-gone")...)
	elsewhere.run(1, "doctor", "--device", "iphone").has("never been run on a real iPhone", "usbmuxd does not answer")

	s.cable.Unplug(s.Phone)
	lacks(device.StepCable, "a cable that carries data")
	s.cable.Plug(s.Phone)
	s.cable.Store(standInUDID, nil)
	s.Set(habits{Locked: true})
	lacks(device.StepUnlock, "Unlock it with its passcode")
	s.Set(habits{})
	sh.paste(lacks(device.StepTrust, "tap Trust"))
	s.ResetTrust()
	sh.paste(lacks(device.StepPairing, "Pair again"))
	s.Set(habits{InspectorOff: true})
	lacks(device.StepInspector, "Advanced > Web Inspector")
	s.Set(habits{})
	lacks(device.StepTab, "open any web page")

	s.withSafari(keyboard.IPhoneX()).ownerOpens(`<title>Private</title>`)
	sh.run(0, "doctor", "--live").has("iPhone X (iPhone10,3) with iOS 16.7", "not a real touch", "iphone passed the self-test").lacks("Private", standInUDID)
	log, err := os.ReadFile(filepath.Join(stateDir, "phones", s.name, "daemon.log"))
	if err != nil || bytes.Contains(log, []byte("PRIVATE KEY")) || len(s.Tabs()) != 1 {
		t.Errorf("the log is %s (%v), and the tabs are %v", log, err, s.Tabs())
	}
}

func TestPhonesListsEachIPhoneAndOneIsChosenByItsUDID(t *testing.T) {
	const otherUDID = "00008140-0000000000000002"
	s := plugIn(t)
	s.cable.Plug(standinphone.New(otherUDID, "iPhone99,1", "27.0"))
	sh := s.shell()
	sh.env = append(sh.env, "IOS_SAFARI_STATE="+t.TempDir())
	t.Cleanup(func() { sh.run(0, "stop") })
	sh.run(0, "phones").has("No phone is running", standInUDID, "iPhone X (iPhone10,3)", "16.7", otherUDID, "iPhone99,1", "not paired")
	sh.run(2, "call", "inspector_pages").has("2 iPhones are on a cable", "--udid")
	sh.run(2, "--udid", otherUDID, "call", "inspector_pages").has("tap Trust")
	sh.run(0, "--udid", strings.ToLower(standInUDID), "call", "vm_status").has(`"running":true`)
	sh.run(0, "phones", "--json", "--device", "sim").has(`"running":[{"name":"`+s.name+`","device":"iphone"`, `"paired":true`, `"paired":false`)
	if s.Connections() != 0 {
		t.Errorf("listing took %d turns at the inspector's gate", s.Connections())
	}
}

func TestAnIPhoneKeepsOneConnectionAndComesBackAfterAReplug_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.ownerOpens(`<h1>Mine</h1>`)
	s.Set(habits{Gate: 3 * time.Second})
	a, sh := s.agent(), s.shell()
	a.js(`window.kept = 7`)
	sh.run(0, "call", "js", "kept").has(`"result":7`)
	sh.run(0, "doctor").has("iphone: ready")
	if s.Connections() != 1 {
		t.Errorf("three clients made %d connections", s.Connections())
	}
	s.cable.Unplug(s.Phone)
	a.fails("snapshot", nil, "iPhone")
	s.cable.Plug(s.Phone)
	a.js(`kept`).is("7")
	a.call("tap_element", args{"selector": "h1"})
	sh.run(0, "stop")
	eventually(t, func() bool { return !s.Tabs()[0].Held })
	if s.Connections() != 2 || s.Abandoned() != 1 {
		t.Errorf("%d connections and %d sessions left open, where only the pulled cable should leave one", s.Connections(), s.Abandoned())
	}
}

func TestAppiumEvaluatesAScriptThroughTheStandIn_Slow(t *testing.T) {
	prepare(t, "appium", "packages")
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.ownerOpens(`<title>Seen by Appium</title>`)
	out, err := exec.CommandContext(t.Context(), "node", "appium/evaluate.js", standInUDID, `document.title + " " + 6 * 7`).CombinedOutput()
	if err != nil || !bytes.HasSuffix(out, []byte(`"Seen by Appium 42"`+"\n")) {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestTheStandInPhoneIsNotInTheBinary(t *testing.T) {
	for program, want := range map[string]bool{binary: false, "/proc/self/exe": true} {
		code, err := os.ReadFile(program)
		if has := bytes.Contains(code, []byte("standinphone.(*Usbmuxd)")); err != nil || has != want {
			t.Errorf("%s has the stand-in: %t (%v)", program, has, err)
		}
	}
}
