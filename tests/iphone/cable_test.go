package iphone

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
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/standinphone"
	"github.com/iossafari/ios-safari/keyboard"
)

func TestEachStepThatAnIPhoneLacksIsNamedAndItsCureWorks_Slow(t *testing.T) {
	s := plugIn(t)
	sh := s.shell()
	lacks := func(step, seen string) doctor.Check {
		t.Helper()
		sh.Run(2, "call", "snapshot").Has(seen)
		return WantCheck(t, sh.Doctor(1).Devices[0].Checks, step, doctor.Failed, seen)
	}
	elsewhere := sh
	elsewhere.Env = append(os.Environ(), append(PhoneEnv(NewPhoneName()), "USBMUXD_SOCKET_ADDRESS="+s.cable.Address+"-gone")...)
	elsewhere.Run(1, "doctor", "--device", "iphone").Has("never been run on a real iPhone", "usbmuxd does not answer")

	s.cable.Unplug(s.Phone)
	lacks(device.StepCable, "a cable that carries data")
	s.cable.Plug(s.Phone)
	s.cable.Store(standInUDID, nil)
	s.Set(habits{Locked: true})
	lacks(device.StepUnlock, "Unlock it with its passcode")
	s.Set(habits{})
	sh.Paste(lacks(device.StepTrust, "tap Trust"))
	s.ResetTrust()
	sh.Paste(lacks(device.StepPairing, "Pair again"))
	s.Set(habits{InspectorOff: true})
	lacks(device.StepInspector, "Advanced > Web Inspector")
	s.Set(habits{})
	lacks(device.StepTab, "open any web page")

	s.withSafari(keyboard.IPhoneX()).ownerOpens(`<title>Private</title>`)
	sh.Run(0, "doctor", "--live").Has("iPhone X (iPhone10,3) with iOS 16.7", "not a real touch", "iphone passed the self-test").Lacks("Private", standInUDID)
	log, err := os.ReadFile(filepath.Join(StateDir, "phones", s.name, "daemon.log"))
	if err != nil || bytes.Contains(log, []byte("PRIVATE KEY")) || len(s.Tabs()) != 1 {
		t.Errorf("the log is %s (%v), and the tabs are %v", log, err, s.Tabs())
	}
}

func TestPhonesListsEachIPhoneAndOneIsChosenByItsUDID(t *testing.T) {
	const otherUDID = "00008140-0000000000000002"
	s := plugIn(t)
	s.cable.Plug(standinphone.New(otherUDID, "iPhone99,1", "27.0"))
	sh := s.shell()
	sh.Env = append(sh.Env, "IOS_SAFARI_STATE="+t.TempDir())
	t.Cleanup(func() { sh.Run(0, "stop") })
	sh.Run(0, "phones").Has("No phone is running", standInUDID, "iPhone X (iPhone10,3)", "16.7", otherUDID, "iPhone99,1", "not paired")
	sh.Run(2, "call", "inspector_pages").Has("2 iPhones are on a cable", "--udid")
	sh.Run(2, "--udid", otherUDID, "call", "inspector_pages").Has("tap Trust")
	sh.Run(0, "--udid", strings.ToLower(standInUDID), "call", "vm_status").Has(`"running":true`)
	sh.Run(0, "phones", "--json", "--device", "sim").Has(`"running":[{"name":"`+s.name+`","device":"iphone"`, `"paired":true`, `"paired":false`)
	if s.Connections() != 0 {
		t.Errorf("listing took %d turns at the inspector's gate", s.Connections())
	}
}

func TestAnIPhoneKeepsOneConnectionAndComesBackAfterAReplug_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.ownerOpens(`<h1>Mine</h1>`)
	s.Set(habits{Gate: 3 * time.Second})
	a, sh := s.agent(), s.shell()
	a.JS(`window.kept = 7`)
	sh.Run(0, "call", "js", "kept").Has(`"result":7`)
	sh.Run(0, "doctor").Has("iphone: ready")
	if s.Connections() != 1 {
		t.Errorf("three clients made %d connections", s.Connections())
	}
	s.cable.Unplug(s.Phone)
	a.Fails("snapshot", nil, "iPhone")
	s.cable.Plug(s.Phone)
	a.JS(`kept`).Is("7")
	a.Call("tap_element", Args{"selector": "h1"})
	sh.Run(0, "stop")
	Eventually(t, func() bool { return !s.Tabs()[0].Held })
	if s.Connections() != 2 || s.Abandoned() != 1 {
		t.Errorf("%d connections and %d sessions left open, where only the pulled cable should leave one", s.Connections(), s.Abandoned())
	}
}

func TestAppiumEvaluatesAScriptThroughTheStandIn_Slow(t *testing.T) {
	Prepare(t, "appium", "packages")
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.ownerOpens(`<title>Seen by Appium</title>`)
	out, err := exec.CommandContext(t.Context(), "node", "appium/evaluate.js", standInUDID, `document.title + " " + 6 * 7`).CombinedOutput()
	if err != nil || !bytes.HasSuffix(out, []byte(`"Seen by Appium 42"`+"\n")) {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestTheStandInPhoneIsNotInTheBinary(t *testing.T) {
	for program, want := range map[string]bool{Binary: false, "/proc/self/exe": true} {
		code, err := os.ReadFile(program)
		if has := bytes.Contains(code, []byte("standinphone.(*Usbmuxd)")); err != nil || has != want {
			t.Errorf("%s has the stand-in: %t (%v)", program, has, err)
		}
	}
}
