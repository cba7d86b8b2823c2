package tests

import (
	"syscall"
	"testing"
)

const personHasIt = "a person has the phone"

func TestAPausedPhoneRefusesActionsAndGoesOnBeingRead(t *testing.T) {
	url, fetched := beacon(t)
	a := sharedPhone(t).show(`<button id=count onclick="this.textContent++">0</button>`)
	sh := newShell(t, a.name)
	t.Cleanup(func() { sh.run(0, "resume") })
	_, output := sh.startAndAwait(fetched, "call", "js", "fetch('"+url+"', {mode: 'no-cors'}), new Promise(() => {})", "--timeout", "600")
	sh.run(0, "pause").has("is paused")
	output().has("cut short", personHasIt)
	sh.run(0, "pause").has("was paused already")

	for tool, arguments := range map[string]args{
		"tap_element": {"selector": "#count"}, "js": {"expression": "count.click()"}, "reload": nil, "vm_stop": nil,
		"batch": {"steps": []any{"snapshot", args{"tap_element": "#count"}}},
	} {
		a.fails(tool, arguments, personHasIt)
	}
	sh.run(2, "call", "tap_element", "#count").has(personHasIt)
	sh.run(2, "run", "--shared", saveFile(t, "steps.yaml", "- reload")).has(personHasIt)
	a.call("screenshot", nil).picture()
	a.call("snapshot", nil).has(`button "0"`)

	sh.run(0, "resume").has("takes actions again")
	a.tap("#count")
	a.js("count.textContent").is(`"1"`)
}

func TestAPauseOutlastsItsDaemonAndEndsWithStop(t *testing.T) {
	name := newPhoneName()
	sh := newShell(t, name)
	defer sh.run(0, "stop")
	sh.run(0, "pause")
	pids := []int{daemonPid(t, name)}
	send(t, pids, syscall.SIGKILL)
	awaitDeaths(t, pids)
	sh.run(2, "call", "open_url", "about:blank").has(personHasIt)
	sh.run(0, "call", "vm_status").has(`"running":false`)
	sh.run(0, "stop")
	sh.run(0, "resume").has("was not paused")
}
