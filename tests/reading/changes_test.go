package reading

import (
	"regexp"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestSnapshotChangesAreEachClientsOwn(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/": `<p id="state">Idle</p><button id="go" onclick="state.textContent = 'Busy'">Go</button><iframe src="/inner"></iframe>
			<ul id="list"><li>Near<p style="margin-top: 3000px">Far <input id="far" aria-label="Far"></ul>`,
		"/inner": `<p id="words">Framed</p>`,
		"/long":  tableOf(2000),
	})
	a := SharedPhone(t).Open(site)
	other := Connect(t, a.Name)
	defer other.Client.Close()
	changes := func(who *Agent) Answer { return who.Call("snapshot", Args{"changes": true}) }
	if first := changes(a).Has(`button "Go"`); first.Notice == "" {
		t.Error("nothing says why a new page is outlined")
	}
	other.Call("snapshot", nil)
	changes(a).Has("Nothing changed")

	a.Tap("#go")
	changes(a).Has("Nothing changed")
	a.JS(`state.textContent = 'Done'; far.value = 'x'; frames[0].words.remove(); go.after(Object.assign(document.createElement('button'), {textContent: 'Undo'}))`)
	a.Call("snapshot", Args{"query": "Go"})
	seen := changes(a).Has(`from "Busy" to "Done"`, `textbox "Far"`, `removed paragraph "Framed"`).Lacks("Near")
	a.Call("dom", Args{"selector": seen.Ref(`added button "Undo"`)}).Has("Undo")
	changes(other).Has(`from "Idle" to "Done"`, "Undo")
	changes(a).Has("Nothing changed")

	a.JS(`new Promise((onload) => state.after(Object.assign(document.createElement('iframe'), {srcdoc: '<h1>Late</h1>', onload})))`)
	changes(a).Has(`added heading "Late"`)
	a.JS(`list.innerHTML = Array.from({length: 100}, (_, n) => '<li>Item ' + n).join('')`)
	cut := a.Call("snapshot", Args{"changes": true, "max_chars": 1000}).Has("Left out").Lacks("Item 99")
	a.Call("snapshot", Args{"diff_id": regexp.MustCompile(`d\w{6} lists`).FindString(cut.Text)[:7]}).Has("Item 99")
	a.Fails("snapshot", Args{"changes": true, "query": "Go"}, "leave out query")

	changes(a.Open(site + "/long")).Has(`heading "Orders"`)
	a.JS(`scrollTo(0, 9000); orders.rows[1500].cells[0].textContent = 'Cancelled'`)
	changes(a).Has("Cancelled").Lacks("added", "removed")
	a.Call("back", nil)
	changes(a).Has(`button "Go"`).Lacks("Nothing changed")
}
