package daemon

import (
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestAPausedPhoneRefusesActionsAndGoesOnBeingRead(t *testing.T) {
	url, fetched := Beacon(t)
	a := SharedPhone(t).Show(`<button id=count onclick="this.textContent++">0</button>`)
	sh := NewShell(t, a.Name)
	t.Cleanup(func() { sh.Run(0, "resume") })
	_, output := sh.StartAndAwait(fetched, "call", "js", "fetch('"+url+"', {mode: 'no-cors'}), new Promise(() => {})", "--timeout", "600")
	sh.Run(0, "pause").Has("is paused")
	output().Has("cut short", PersonHasIt)
	sh.Run(0, "pause").Has("was paused already")

	for tool, arguments := range map[string]Args{
		"tap_element": {"selector": "#count"}, "js": {"expression": "count.click()"}, "reload": nil, "vm_stop": nil,
		"batch": {"steps": []any{"snapshot", Args{"tap_element": "#count"}}},
	} {
		a.Fails(tool, arguments, PersonHasIt)
	}
	sh.Run(2, "call", "tap_element", "#count").Has(PersonHasIt)
	sh.Run(2, "run", "--shared", SaveFile(t, "steps.yaml", "- reload")).Has(PersonHasIt)
	a.Call("screenshot", nil).Picture()
	a.Call("snapshot", nil).Has(`button "0"`)

	sh.Run(0, "resume").Has("takes actions again")
	a.Tap("#count")
	a.JS("count.textContent").Is(`"1"`)
}

func TestAPauseOutlastsItsDaemonAndEndsWithStop(t *testing.T) {
	name := NewPhoneName()
	sh := NewShell(t, name)
	defer sh.Run(0, "stop")
	sh.Run(0, "pause")
	pids := []int{DaemonPID(t, name)}
	Send(t, pids, syscall.SIGKILL)
	AwaitDeaths(t, pids)
	sh.Run(2, "call", "open_url", "about:blank").Has(PersonHasIt)
	sh.Run(0, "call", "vm_status").Has(`"running":false`)
	sh.Run(0, "stop")
	sh.Run(0, "resume").Has("was not paused")
}
