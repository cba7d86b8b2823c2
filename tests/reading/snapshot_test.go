package reading

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func tableOf(rows int) string {
	return fmt.Sprintf(`<h1 id="heading">Orders</h1><table id="orders" style="table-layout:fixed;width:100%%"></table><script>
		orders.innerHTML = Array.from({length: %d}, (_, n) =>
			'<tr><td>Order ' + n + '<td><a href="#' + n + '">Open ' + n + '</a><td><button>Delete</button>').join('')</script>`, rows)
}

func TestSnapshotOutlinesRolesNamesValuesAndStates(t *testing.T) {
	phone := SharedPhone(t).Show(`<title>Shop</title><h1>Basket</h1><p>Two <b>items</b>, <a href="/help">help</a></p>
		<form aria-label="Pay"><label>Name <input value="Ada" required></label><label><input type="checkbox" checked> Gift</label>
		<input type="password" aria-label="Password" value="hunter2"><input autocomplete="cc-number" placeholder="Card" value="4242">
		<input autocomplete="one-time-code" title="Code" value="9876"><select aria-label="Size"><option>S<option selected>M</select>
		<button disabled>Save</button></form><details><summary>More</summary>unseen</details><p hidden>unseen</p>
		<div style="cursor:pointer">Tile</div><canvas height="10"></canvas><x-shut style="display:block"></x-shut><script>
		customElements.define('x-shut', class extends HTMLElement { constructor() { super(); this.attachShadow({mode: 'closed'}).innerHTML = 'unseen' } })
		</script>`)
	got := phone.Call("snapshot", nil).WithoutRefs().Has(`page "Shop" http://localhost`)
	_, got.Text, _ = strings.Cut(got.Text, "\n")
	got.Is(`heading "Basket" level=1
paragraph
  text "Two items,"
  link "help" @e
form "Pay"
  textbox "Name" @e value="Ada" required
  checkbox "Gift" @e checked
  textbox "Password" @e value="•••"
  textbox "Card" @e value="•••"
  textbox "Code" @e value="•••"
  combobox "Size" @e value="M" (options: S | M)
  button "Save" @e disabled
group
  button "More" @e collapsed
clickable "Tile" @e
canvas (its drawing cannot be read: take a screenshot)
closed-shadow-root "x-shut" (its content cannot be read: take a screenshot)`)
}

func TestSnapshotEntersShadowRootsAndIframes(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/pay": `<button onclick="this.textContent = 'Paid'">Pay now</button>`,
		"/": `<div id="host"><span>slotted</span></div><iframe title="Payment" src="OTHER/pay"></iframe>
			<iframe title="Advert" sandbox src="/pay"></iframe>
			<script>host.attachShadow({mode: 'open'}).innerHTML = '<button>Shadow <slot></slot></button>'</script>`,
	})
	phone := SharedPhone(t).Open(site)
	seen := phone.Call("snapshot", nil)
	seen.WithoutRefs().Has(`button "Shadow slotted" @e`, "iframe \"Payment\" @e\n  button \"Pay now\" @e", `iframe "Advert" @e (not read`)
	phone.Call("snapshot", Args{"query": "pay now"}).Has(seen.Ref(`button "Pay now"`)).Lacks("Shadow")
	phone.Call("tap_element", Args{"selector": seen.Ref(`button "Pay now"`)}).Has(`"to":"Paid"`)
}

func TestSnapshotMarksWhatCannotBeTouched(t *testing.T) {
	phone := SharedPhone(t).Show(`<style>button { position: absolute; left: 0 }</style><input aria-label="Field" style="font-size:16px">
		<button style="top:100px">Under</button><div style="position:absolute;top:90px;left:0;width:200px;height:60px"></div>
		<button style="top:500px">Low</button><button style="top:800px">Beyond</button>
		<div style="position:absolute;top:200px;height:30px;overflow:auto"><a href="#" style="display:block;margin-top:60px">Clipped</a></div>`)
	phone.Call("keyboard_show", Args{"selector": "input"})
	phone.Call("snapshot", nil).WithoutRefs().Has("keyboard up", `textbox "Field" @e focused`+"\n", `"Under" @e [covered]`,
		`"Low" @e [under keyboard]`, `"Beyond" @e [off screen]`, `"Clipped" @e [off screen]`)
}

func TestSnapshotOfALongPageFollowsTheScreen(t *testing.T) {
	phone := SharedPhone(t).Show(tableOf(2000))
	phone.JS(`orders.rows[1900].cells[0].innerHTML += '<a href="#" style="position:fixed;bottom:0;right:0;padding:30px">Chat</a>'`)
	top := phone.Call("snapshot", nil).Has(`cell "Order 0"`, `link "Open 20"`, `link "Chat"`, "Left out: 19").Lacks("Order 500")
	if len(top.Text) > 8192 {
		t.Errorf("the default snapshot has %d bytes", len(top.Text))
	}
	found := phone.Call("snapshot", Args{"query": "ORDER  1500"}).Has(`cell "Order 1500"`, "[off screen]").Lacks("Order 1501")
	phone.Call("tap_element", Args{"selector": found.Ref(`button "Delete"`)}).Has("tr:nth-of-type(1501)")
	phone.Call("snapshot", nil).Has(`"Order 1495"`, `"Order 1505"`).Lacks(`"Order 0"`)
	phone.Call("snapshot", Args{"query": `link "Open 77"`}).Has(`link "Open 77"`, `link "Open 779"`).Lacks("Order")
	phone.Call("snapshot", Args{"query": "button"}).Has("1900 more matches")
	phone.Call("snapshot", Args{"query": "no such words"}).Has("Nothing has that text or role")
	phone.Call("snapshot", Args{"selector": "tr:nth-child(9)"}).Has(`"Order 8"`).Lacks("Order 9", "Orders", "Left out")
	phone.Call("snapshot", Args{"all": true}).Has(`"Order 0"`, `"Order 1999"`).Lacks("Left out")
}

func TestSnapshotFindsASmallFixedButtonInAFarFooter(t *testing.T) {
	const early = `<div id=host style="margin-top: 5000px; height: 9px"></div><script>host.attachShadow({mode: 'open'}).innerHTML =
		'<a href="#" aria-label="Chat" style="position:fixed;left:0;bottom:0;width:12px;height:12px"></a>'</script>`
	SharedPhone(t).Show(early+tableOf(2000)+`<footer><p>Imprint</p><div style="height:20px">
		<a href="#" aria-label="Back to top" style="position:fixed;right:0;bottom:0;width:12px;height:12px"></a></div></footer>`).
		Call("snapshot", nil).Has(`link "Back to top"`, `link "Chat"`).Lacks("Imprint")
}

func TestRefsStayWithTheirElementAndNeverHitAnother(t *testing.T) {
	const markup = `<div id="list"><button onclick="hit = 'a'">A</button><button onclick="hit = 'b'">B</button></div>`
	phone := SharedPhone(t).Show(markup)
	first := phone.Call("snapshot", nil)
	a, b := first.Ref(`button "A"`), first.Ref(`button "B"`)
	phone.JS(`list.insertAdjacentHTML('afterbegin', '<button>New</button>'); list.children[1].replaceWith(list.children[1].cloneNode(true))`)
	second := phone.Call("snapshot", nil).Lacks(a + "\n")
	if second.Ref(`button "B"`) != b {
		t.Errorf("B was %s, and is now: %s", b, second.Text)
	}
	phone.Fails("tap_element", Args{"selector": a}, a+" is stale", "removed")
	phone.Call("tap_element", Args{"selector": b})
	phone.Call("dom", Args{"selector": b}).Has(`"text":"B"`)
	phone.JS("hit").Is(`"b"`)

	phone.Show(markup).Call("snapshot", nil).Lacks(a+"\n", b+"\n")
	phone.Fails("tap_element", Args{"selector": b}, "stale", "left or reloaded")
	phone.Fails("tap_element", Args{"selector": "@e99999999"}, "no snapshot has given")
	phone.JS("window.hit").Is(`"undefined"`)
}

func TestRolesAndNamesAgreeWithWebKit(t *testing.T) {
	samples := []string{
		`<button class=x>Save <b>all</b></button>`, `<button class=x aria-label="Close">×</button>`,
		`<button class=x><img alt="Print" width=9 height=9></button>`, `<button class=x title="Help"></button>`,
		`<button class=x>Go<span aria-hidden=true>!</span><span hidden>no</span></button>`,
		`<a class=x href="#"><div>Two</div><div>blocks</div></a>`, `<h2 class=x>Title</h2>`, `<img class=x alt="Logo" width=9 height=9>`,
		`<label for=a>Email</label><input class=x id=a type=email>`, `<label>City <input class=x></label>`,
		`<span id=l1>First</span><span id=l2 hidden>name</span><input class=x aria-labelledby="l1 l2">`,
		`<input class=x placeholder="Find" type=search>`, `<input class=x type=submit value="Send">`,
		`<label><input class=x type=checkbox> Agree</label>`, `<label><input class=x type=radio> One</label>`,
		`<input class=x type=range aria-label="Volume">`, `<textarea class=x title="Notes"></textarea>`,
		`<select class=x multiple aria-label="Tags"><option>a</select>`, `<progress class=x value=1 aria-label="Upload"></progress>`,
		`<nav class=x aria-label="Main">n</nav>`, `<main class=x aria-label="Body">m</main>`, `<section class=x aria-label="News">s</section>`,
		`<form class=x aria-label="Login">f</form>`, `<dialog class=x open aria-label="Confirm" style="position:static">d</dialog>`,
		`<fieldset class=x><legend>Address</legend><input></fieldset>`, `<div class=x role=switch aria-checked=true>Dark</div>`,
		`<div role=tablist><div class=x role=tab>First</div></div>`, `<table class=x><caption>Prices</caption><tr><th>a<tr><td>b</table>`,
		`<style>.star::before { content: "Star " }</style><button class="x star">this</button>`,
	}
	phone := SharedPhone(t).Show(`<div>` + strings.Join(samples, "</div><div>") + `</div>
		<script>document.querySelectorAll('.x').forEach((element, n) => element.dataset.n = n)</script>`)
	raw := func(method string, params Args) Answer {
		return phone.Call("inspector_raw", Args{"method": method, "params": params})
	}
	type node struct{ NodeID int }
	root := Decode[struct{ Root node }](raw("DOM.getDocument", nil)).Root
	for n, sample := range samples {
		selector := fmt.Sprintf(`[data-n="%d"]`, n)
		element := Decode[node](raw("DOM.querySelector", Args{"nodeId": root.NodeID, "selector": selector}))
		webkit := Decode[struct{ Properties struct{ Role, Label string } }](
			raw("DOM.getAccessibilityPropertiesForNode", Args{"nodeId": element.NodeID})).Properties
		want := fmt.Sprintf("%s %q", webkit.Role, strings.Join(strings.Fields(webkit.Label), " "))
		if ours := strings.Split(phone.Call("snapshot", Args{"selector": selector}).Text, "\n")[1]; !strings.HasPrefix(ours, want) {
			t.Errorf("%s\nWebKit: %s\nours:   %s", sample, want, ours)
		}
	}
}

func TestPageScriptsSurviveAPageThatOverwritesGlobals(t *testing.T) {
	phone := SharedPhone(t).Show(`<input aria-label="Name"><button onclick="this.textContent = 'Done'">Go</button><script>
		var messages = 0; addEventListener('message', function () { messages++ });
		var globals = Object.keys(window).length + 1; // the iframe
		Array.prototype.toJSON = Object.prototype.toJSON = String.prototype.toJSON = function () { return 'wrong' };
		JSON.stringify = JSON.parse = console.debug = function () { throw 'wrong' };
		JSON = Promise = Map = Set = WeakMap = setTimeout = requestAnimationFrame = eval = undefined;
		class Node {}
		</script><iframe srcdoc="framed"></iframe>`)
	seen := phone.Call("snapshot", nil).Has(`text "framed"`)
	phone.Call("tap_element", Args{"selector": seen.Ref(`button "Go"`)}).Has(`"from":"Go","to":"Done"`)
	phone.Call("fill", Args{"selector": "input", "value": "Ada"}).Has(`"to":"Ada"`)
	phone.JS(`(async () => ({list: [1, 'a']}))()`).Is(`{"list":[1,"a"]}`)
	phone.JS(`[messages, Object.keys(window).length - globals]`).Is("[0,0]")
}

// The markup has the shape of MUI's fields, slider, checkbox and chip.
func TestSnapshotLeavesOutALibrarysWrappersAndHelpers(t *testing.T) {
	got := SharedPhone(t).Show(`<style>[onclick] { position: relative } .lid { position: absolute; inset: 0; opacity: 0; pointer-events: none }
		svg { width: 24px; height: 24px } .more::after { content: "Browse"; display: block }</style>
		<div onclick=""><span>&#x200b;</span><svg role="img"></svg><input aria-label="Weight"><p>kg</p>
			<fieldset aria-hidden="true" style="height: 0"><legend><span style="opacity: 0">Weight</span></legend></fieldset></div>
		<div onclick=""><div role="combobox" aria-label="Role">Viewer</div><input class="lid" aria-hidden="true" value="viewer"></div>
		<div onclick=""><span style="position: absolute; padding: 10px"><input type="range" aria-label="Price" style="position: absolute; clip: rect(0 0 0 0)">
			<b aria-hidden="true" style="position: absolute; transform: scale(0)">50</b></span><br><br></div>
		<span style="cursor: pointer; padding: 9px"><input type="checkbox" aria-label="Gift"></span>
		<span role="button">Basel<svg aria-hidden="true" data-testid="CancelIcon" onclick=""></svg></span>
		<button><i class="fas fa-fw fa-bars"></i></button><button class="more">File</button>
		<div onclick="">Inbox <button>Delete</button></div>`).Call("snapshot", nil).WithoutRefs()
	_, got.Text, _ = strings.Cut(got.Text, "\n")
	got.Is(`textbox "Weight" @e
paragraph "kg"
combobox "Role" @e value="Viewer"
slider "Price" @e value="50"
checkbox "Gift" @e
button "Basel" @e
  clickable @e (icon: Cancel)
button @e (icon: bars)
button "File Browse" @e
clickable @e
  text "Inbox"
  button "Delete" @e`)
}
