package tests

import (
	"regexp"
	"testing"
)

func TestSnapshotChangesAreEachClientsOwn(t *testing.T) {
	site := servePages(t, map[string]string{
		"/": `<p id="state">Idle</p><button id="go" onclick="state.textContent = 'Busy'">Go</button><iframe src="/inner"></iframe>
			<ul id="list"><li>Near<p style="margin-top: 3000px">Far <input id="far" aria-label="Far"></ul>`,
		"/inner": `<p id="words">Framed</p>`,
		"/long":  tableOf(2000),
	})
	a := sharedPhone(t).open(site)
	other := connect(t, a.name)
	defer other.client.Close()
	changes := func(who *agent) answer { return who.call("snapshot", args{"changes": true}) }
	if first := changes(a).has(`button "Go"`); first.notice == "" {
		t.Error("nothing says why a new page is outlined")
	}
	other.call("snapshot", nil)
	changes(a).has("Nothing changed")

	a.tap("#go")
	changes(a).has("Nothing changed")
	a.js(`state.textContent = 'Done'; far.value = 'x'; frames[0].words.remove(); go.after(Object.assign(document.createElement('button'), {textContent: 'Undo'}))`)
	a.call("snapshot", args{"query": "Go"})
	seen := changes(a).has(`from "Busy" to "Done"`, `textbox "Far"`, `removed paragraph "Framed"`).lacks("Near")
	a.call("dom", args{"selector": seen.ref(`added button "Undo"`)}).has("Undo")
	changes(other).has(`from "Idle" to "Done"`, "Undo")
	changes(a).has("Nothing changed")

	a.js(`new Promise((onload) => state.after(Object.assign(document.createElement('iframe'), {srcdoc: '<h1>Late</h1>', onload})))`)
	changes(a).has(`added heading "Late"`)
	a.js(`list.innerHTML = Array.from({length: 100}, (_, n) => '<li>Item ' + n).join('')`)
	cut := a.call("snapshot", args{"changes": true, "max_chars": 1000}).has("Left out").lacks("Item 99")
	a.call("snapshot", args{"diff_id": regexp.MustCompile(`d\w{6} lists`).FindString(cut.text)[:7]}).has("Item 99")
	a.fails("snapshot", args{"changes": true, "query": "Go"}, "leave out query")

	changes(a.open(site + "/long")).has(`heading "Orders"`)
	a.js(`scrollTo(0, 9000); orders.rows[1500].cells[0].textContent = 'Cancelled'`)
	changes(a).has("Cancelled").lacks("added", "removed")
	a.call("back", nil)
	changes(a).has(`button "Go"`).lacks("Nothing changed")
}
