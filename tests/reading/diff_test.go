package reading

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestEachKindOfChangeIsReported(t *testing.T) {
	phone := SharedPhone(t).Show(`<style>body > * { position: absolute; left: 200px } body > button[onclick] { position: static; display: block }</style>
		<button id="add" onclick="slot.innerHTML = '<a href=#>Receipt</a>'">1</button><button id="remove" onclick="slot.innerHTML = ''">2</button>
		<button id="reword" onclick="total.textContent = 'Total 5'">3</button><button id="move" onclick="pay.style.top = '300px'">4</button>
		<button id="disable" onclick="pay.disabled = true">5</button><button id="route" onclick="history.pushState(0, '', '/next')">6</button>
		<button id="rebuild" onclick="total.outerHTML = total.outerHTML">7</button><button id="debounce" onclick="setTimeout(() => total.textContent = 'Late', 150)">8</button>
		<div id="slot" style="top:0"></div><p id="total" style="top:40px">Total 4</p><button id="pay" style="top:100px">Pay</button>
		<input id="gift" type="checkbox" aria-label="Gift" style="top:150px"><input id="secret" type="password" aria-label="PIN" value="1" style="top:200px">`)
	for _, step := range [][2]string{
		{"#add", `{"kind":"added","role":"link","name":"Receipt","ref":"@e"}`},
		{"#remove", `{"kind":"removed","role":"link","name":"Receipt"}`},
		{"#reword", `{"kind":"content","role":"paragraph","name":"Total 5","from":"Total 4","to":"Total 5"}`},
		{"#gift", `{"kind":"state","role":"checkbox","name":"Gift","ref":"@e","from":"","to":"checked"}`},
		{"#debounce", `{"kind":"content","role":"paragraph","name":"Late","from":"Total 5","to":"Late"}`},
	} {
		phone.Tap(step[0]).Has(`"changed":true,"settled":true,"changes":[` + step[1] + `]`)
	}
	phone.Tap("#move").Has(`"changes":[{"kind":"layout","role":"button","name":"Pay"`, `at 200,300"}]`)
	disabled := phone.Tap("#disable").Has(`"changes":[{"kind":"state","role":"button","name":"Pay","ref":"@e","from":"","to":"disabled"}]`)
	phone.Call("assert", Args{"diff_id": disabled.DiffID(), "must_include": []Args{{"kind": "clickability", "to": "disabled"}}})
	phone.Tap("#route").Has(`"kind":"navigation"`, `/next"`)
	phone.Tap("#rebuild").Has(`"changed":false`, "Nothing changed.")
	phone.Call("fill", Args{"selector": "#secret", "value": "hunter2"}).Has(`"kind":"content"`, `"to":"•••"`).Lacks("hunter2")
	phone.Tap("#secret").Has(`"to":"focused"`, `{"kind":"state","role":"keyboard","name":"","to":"up"}`)
}

func TestScrollingAloneIsNoChange(t *testing.T) {
	const pinned = `<p style="position:sticky;top:0">Sticky</p><p style="position:fixed;bottom:0">Fixed</p>
		<div id="box" style="height:50px;overflow:auto"><p style="height:400px">Inner</p></div>`
	for _, rows := range []int{60, 2000} {
		phone := SharedPhone(t).Show(pinned + tableOf(rows))
		phone.JS(`orders.onclick = () => { scrollBy(0, -900); box.scrollTop = 100 }`)
		phone.Tap("tr:last-child button").Has(`"changed":false`)
		phone.JS("box.scrollTop").Is("100")
	}
}

func TestChangesFarFromTheScreenOfALongPageAreSeen(t *testing.T) {
	phone := SharedPhone(t).Show(tableOf(2000))
	phone.JS(`orders.onclick = () => { heading.textContent = 'Fewer'; orders.rows[900].remove(); orders.insertRow(400).innerHTML = '<td>Refund' }`)
	phone.Tap("tr:last-child button").Has(`"kind":"content","role":"heading","name":"Fewer"`, `"kind":"added","role":"cell","name":"Refund"`,
		`"kind":"removed","role":"row","name":"Order 900`).Lacks("Order 401")
}

func TestADiffHasNewErrorsAndWaitsForRequestsAndLoads(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/next", HTMLPage("<title>Next</title>"))
	site.Handle("/{$}", HTMLPage(`<script>console.error('old')</script><a href="OTHER/next">On</a>
		<button onclick="console.error('broke'); fetch('/absent').then(r => this.textContent = r.status)">Load</button>`))
	phone := SharedPhone(t).Open(Serve(t, site))
	phone.Tap("button").Has(`"to":"404"`, `"console_errors":["broke`, `"failed_requests":["GET http://localhost`, "/absent").Lacks("old")
	phone.Tap("a").Has(`{"kind":"navigation","role":"document","name":"Next","from":"http://localhost`, `"to":"http://127.0.0.1`)
}

func TestAPageThatKeepsChangingIsSaidToAndProvesNoAbsence(t *testing.T) {
	phone := SharedPhone(t).Show(`<button onclick="for (let i = 0; i < 100; i++) p.animate({opacity: 0}, 1500 * (i + 1))">Go</button><p id="p">0</p>`)
	id := phone.Tap("button").Has(`"settled":false`, "still changing when I looked").DiffID()
	phone.Fails("assert", Args{"diff_id": id, "must_not_include": []Args{{"role": "alert"}}}, `"pass":false`, "cannot be ruled out")
}

func TestAssertChecksAKeptDiffWithoutThePage(t *testing.T) {
	phone := SharedPhone(t).Show(`<button onclick="for (let n = 0; n < 40; n++) list.innerHTML += '<li>Item ' + n">Go</button><ul id="list"></ul>`)
	id := phone.Tap("button").Has(`"unlisted":{"added":28`).Lacks("Item 39").DiffID()
	phone.Open("about:blank")
	last := []Args{{"kind": "added", "role": "listitem", "name": "item 39"}}
	phone.Call("assert", Args{"diff_id": id, "changed": true, "must_include": last, "must_not_include": []Args{{"kind": "removed"}}}).Has(`"pass":true`)
	phone.Fails("assert", Args{"diff_id": id, "must_not_include": last}, `"pass":false`, "Item 39")
	phone.Fails("assert", Args{"diff_id": id, "changed": false}, `"pass":false`)
	phone.Fails("assert", Args{"diff_id": id, "must_include": []Args{{"name": "Item 40"}}}, `"pass":false`)
	phone.Fails("assert", Args{"diff_id": "dgone", "must_not_include": last}, `"pass":false`, "expired")
	phone.Fails("assert", Args{"diff_id": id, "must_not_include": []Args{{"kind": "add"}}}, "no kind")
	phone.Fails("assert", Args{"diff_id": id, "must_not_include": []Args{{"label": "x"}}}, "label")
	phone.Fails("assert", Args{"changed": true}, "need the diff_id")
	phone.Fails("assert", nil, "nothing to check")
	if lines := phone.Call("snapshot", Args{"diff_id": id}).Has(`added listitem "Item 39"`).Text; strings.Count(lines, "added") != 40 {
		t.Errorf("want 40 additions, got %s", lines)
	}
}

func TestAssertRetriesOnTheLivePage(t *testing.T) {
	phone := SharedPhone(t).Show(`<p hidden>Secret</p><script>setTimeout(() => { document.body.innerHTML += '<h1>Welcome</h1>'; location.hash = 'in' }, 400)</script>`)
	phone.Call("assert", Args{"exists": "h1", "text": "Welcome", "url": "#in"}).Has(`"pass":true`).Lacks(`"pass":false`)
	phone.Fails("assert", Args{"exists": "h1", "text": "Secret", "timeout": 0.3}, `"check":"exists","want":"h1","pass":true`, `"want":"Secret","pass":false`)
	phone.Fails("assert", Args{"exists": "h1[", "timeout": 0.3}, "not a valid CSS selector").Lacks(`"pass"`)
}

func TestADiffNamesAWriteAndASnapshotAnInvisibleButton(t *testing.T) {
	phone := SharedPhone(t).Show(`<button style="opacity: 0" onclick="fetch('?pin', {method: 'PUT'})">Pin</button>
		<label><input type=checkbox style="opacity: 0">Styled</label><p style="opacity: 0"><input aria-label=Faded></p>`)
	phone.Call("snapshot", nil).WithoutRefs().Has(`"Pin" @e [invisible]`, `"Faded" @e [invisible]`, `"Styled" @e`+"\n")
	phone.Tap("text=Pin").Has(`"writes":["PUT http://localhost`, `?pin: 200"]`).Lacks("Nothing changed")
	phone.Show(`<script>setTimeout(() => document.body.append(open('/advert') ? 'Opened' : 'Refused'), 300)</script><p>Text`)
	phone.Call("wait", Args{"text": "Refused"}).Tells(`Safari blocked window.open("/advert")`)
}

func TestWhatIsBehindADialogIsLeftOut(t *testing.T) {
	// The dialog does not say that it is modal, and its toast and its list are outside it.
	phone := SharedPhone(t).Show(`<button id=add onclick="show()">Add</button><p id=count>9 rows</p>` +
		strings.Repeat(`<p><button>Row</button>`, 9) + `<div id=layer></div><script>
		function show() {
			count.textContent = '10 rows';
			layer.innerHTML = '<div style="position: fixed; inset: 0; background: #fff"><div role=dialog aria-label=New>' +
				'<p>Help'.repeat(14) + '<button id=done onclick="layer.innerHTML = []">Done</button></div>' +
				'<p style="position: fixed; top: 0; right: 0">Draft saved</div>';
		}</script>`)
	opened := phone.Tap("#add").Has(`"name":"New"`, `"name":"Done"`).Lacks("rows", `"name":"Row"`, `"kind":"layout"`)
	phone.Call("assert", Args{"diff_id": opened.DiffID(), "must_include": []Args{{"to": "10 rows"}, {"to": "covered"}}})
	phone.Call("snapshot", nil).Has(`button "Done"`, "Draft saved", "behind the dialog").Lacks("Row", "rows")
	phone.Call("snapshot", Args{"all": true}).Has("10 rows", "[covered]")
	phone.Tap("#done").Has(`{"kind":"removed","role":"dialog","name":"New"}`).Lacks("Help", `"name":"Row"`)

	phone.Show(`<button>Buy</button><div role=dialog aria-modal=true style="position: fixed; bottom: 0"><button>Accept</button></div>`)
	phone.Call("snapshot", nil).Has("Buy", "Accept").Lacks("Left out")
}
