package iphone

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone"
	"github.com/iossafari/ios-safari/internal/front/compare"
	"github.com/iossafari/ios-safari/internal/rules"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

// checker checks pages on the phone from this process. It waits for quiet only as long as the WebKit behind the stand-in needs.
func (s *standIn) checker() tools.PageChecker {
	settings, err := device.Settings{Device: device.IPhone, State: StateDir, Name: s.name, Usbmuxd: s.cable.Address}.Resolve()
	if err != nil {
		s.t.Fatal(err)
	}
	brisk := func(spec *device.Spec) { spec.Quiet, spec.Poll = 50*time.Millisecond, 5*time.Millisecond }
	session := tools.NewSession(settings, &Altered{Device: iphone.Open(settings), ChangeSpec: brisk, ChangeRun: func(*device.Run) {}})
	s.t.Cleanup(func() { _ = session.Close() })
	return tools.PageChecker{Caller: session, Borrowed: &tools.BorrowedTab{}}
}

// The findings that each page names are those that sim is held to.
func TestTheCheckOnAnIPhoneAgreesWithSimOnTheRulesPages_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.Set(habits{Recent: true})
	s.ownerOpens(`<h1>Mine</h1>`)
	checker, pages, site := s.checker(), RulePages(t), Serve(t, http.FileServer(http.Dir(".")))
	for _, rule := range rules.IDs(rules.Keyboard.Has) {
		for _, twin := range []string{"broken", "mended"} {
			file := "pages/keyboard/" + rule + "." + twin + ".html"
			job := check.Job{URL: site + "/" + file, Name: file}
			if opener, opens := strings.CutPrefix(pages[file].Flags, "--open "); opens {
				job.Openers = []string{opener}
			}
			outcome, err := checker.Do(t.Context(), visit.Job{Job: job})
			outcome.Page.Conclude()
			if got := FindingsOf(outcome.Page); err != nil || !slices.Equal(got, pages[file].Finds) {
				t.Errorf("%s: found %q (%v), and sim finds %q", file, got, err, pages[file].Finds)
			}
		}
	}
}

func TestACheckStaysOutOfATabThatTheOwnerTurnsTo_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	private := s.ownerOpens(`<title>Bank</title>`)
	s.ownerOpens(`<h1>Mine</h1>`)
	checker := s.checker()
	if err := checker.Borrowed.Begin(t.Context(), checker.Caller, nil); err != nil {
		t.Fatal(err)
	}
	s.ownerGoesTo(private)
	outcome, err := checker.Do(t.Context(), visit.Job{Job: check.Job{URL: ServePage(t, `<input>`)}})
	Answer{T: t, Text: fmt.Sprint(err, outcome.Page.Error)}.Has("sleeps behind another")
	if tab := s.tab(private); tab.Title != "Bank" || slices.Contains(tab.Asked, "Page.enable ") {
		t.Errorf("the owner's tab was entered: %+v", tab)
	}
}

func TestTheOwnerIsAskedToTapWhenAScriptGetsNoKeyboard_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.Set(habits{NeedsFinger: true})
	url := s.ownerOpens(`<input id="field" style="position: absolute; inset: 0; height: 100px; font-size: 16px">
		<script>setInterval(() => { document.title = "outlines: " + field.getAnimations().length }, 50)</script>`)
	cmd := s.shell().Command("check", "--shared", "--quick", "--json")
	var out strings.Builder
	cmd.Stdout = &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	Eventually(t, func() bool { return s.tab(url).Title == "outlines: 1" })
	s.ownerTaps(keyboard.Point{X: 50, Y: 90})
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %s", err, &out)
	}
	if field := Decode[check.Run](Answer{T: t, Text: out.String()}).Pages[0].Fields[0]; field.KeyboardHeight != 269 || field.Unjudged == nil {
		t.Errorf("got %+v", field)
	}
	Eventually(t, func() bool { return s.tab(url).Title == "outlines: 0" })
}

func TestAPhoneThatLocksItselfWhileItWaitsForATapIsNamed_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	url := s.ownerOpens(`<input id="field"><script>setInterval(() => { document.title = "outlines: " + field.getAnimations().length }, 50)</script>`)
	s.Set(habits{NeedsFinger: true})
	a, answer := s.agent(), make(chan Answer)
	go func() { answer <- a.Try("keyboard_show", Args{"selector": "input"}) }()
	Eventually(t, func() bool { return s.tab(url).Title == "outlines: 1" })
	s.Set(habits{NeedsFinger: true, AutoLock: time.Millisecond})
	(<-answer).Has("Auto-Lock to Never")
	s.Set(habits{})
}

func TestACookieDoesNotEndATabThatHasAnotherSitesFrame_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	s.Set(habits{Recent: true})
	url := s.ownerOpens(`<iframe src="` + serveAt(t, "127.0.1.3", HTMLPage("Advert")) + `"></iframe>`)
	a := s.agent()
	a.Call("cookies", Args{"action": "set", "name": "a", "value": "b"})
	a.JS("document.cookie").Has("a=b")
	if s.Crashes() != 0 {
		t.Errorf("setting a cookie ended the tab of %s", url)
	}
	a.Try("inspector_raw", Args{"method": "Page.setCookie", "params": Args{"cookie": Args{"name": "a", "value": "b", "domain": "else.test"}}, "timeout": 3})
	if s.Crashes() != 1 {
		t.Error("the stand-in took a cookie for another site")
	}
}

func TestDoctorTellsWhereAPhoneAndSimDisagree_Slow(t *testing.T) {
	handset := keyboard.Handsets()[1]
	handset.Band -= 20
	s := plugIn(t).withSafari(handset)
	front := s.ownerOpens(`<title>Private</title>`)
	sh := s.shell()
	sh.Refuses("doctor", "--compare", "--device", "sim").Has("add --device iphone")
	sh.Refuses("doctor", "--compare", "--rules", "nonsense").Has("there is no rule")
	sh.Run(1, "doctor", "--compare", "--rules", "Bar-Covered", "--facts").
		Has("against sim (iphone-se)", "in 2 pages", "facts of iOS, iphone gives the known answer to").Lacks("bound to differ", "the fact: ")
	file, err := os.ReadFile(filepath.Join(sh.Dir, "ios-safari-compare.json"))
	if err != nil {
		t.Fatal(err)
	}
	report := Decode[compare.Report](Answer{T: t, Text: string(file)}.Lacks(standInUDID, "Stand-in", "Private", outsideHost, "localhost", StateDir))
	want := compare.Difference{What: "a text field: visualViewport.height", Device: "300", Sim: "320"}
	if !slices.Contains(report.Differences, want) || !slices.Equal(report.Device.Pages["bar-covered.broken"], []string{"note bar-covered #tabs"}) ||
		slices.ContainsFunc(report.Differences, func(d compare.Difference) bool { return strings.HasPrefix(d.What, "at rest") }) {
		t.Errorf("got %s", file)
	}
	Eventually(t, func() bool { return s.tab(front).Title == "Private" })
}
