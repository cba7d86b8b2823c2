package harm

import (
	"slices"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestKeyboardCheckAllTakesTheScreenAsItStands(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<button id="open" onclick="panel.hidden = false; window.walked = true">Reply</button>
		<div id="panel" hidden><input id="subject" value="Kept" style="font-size: 13px"><input id="locked" disabled>` + chatThat(everyWayOut) + `</div>`})
	a := SharedPhone(t).Open(site.url)
	a.Fails("keyboard_check", Args{"all": true}, "no text field")
	a.Tap("#open")
	a.Call("keyboard_check", Args{"all": true}).Has(`"verdict":"problems"`, `"rule":"input-zoom"`, `"element":"#locked","reason":"disabled"`,
		`"fields":[{"selector":"#subject","verdict":"problems"},{"selector":"#composer","verdict":"ok"}]`, `"held":[`).Picture()
	a.JS(`[walked, subject.value, composer.value, document.activeElement.localName, visualViewport.scale, document.adoptedStyleSheets.length]`).
		Is(`[true,"Kept","","body",1,0]`)
	site.gotOnly(t)
	// The page can send again once it is used.
	a.JS(`socket.send('mine'), post('/mine').then(() => 'sent')`)
	Eventually(t, func() bool { return len(site.received()) == 2 })
}

func TestTheToolLeavesTextAndStorageAsTheyWere(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<div id="list" contenteditable><ul><li>Buy milk</li></ul></div><textarea id="note">Keep me</textarea>
		<input id="mask" type="tel" oninput="value = '+49 ' + value.replace(/\D/g, '').replace(/^49/, '')"><div id="blank" contenteditable></div>` +
		outbox + `<script>localStorage.edit = ''; document.cookie = 'draft=mine'; addEventListener('input', () => (document.cookie = 'draft=ours'))</script>`})
	a := OwnPhone(t).Open(site.url)
	a.Call("keyboard_check", Args{"all": true}).Has(`"verdict":"ok"`, `"element":"#list","reason":"nothing was typed in it, since it holds text`)
	a.JS(`[list.innerHTML, note.value, mask.value, blank.textContent]`).Is(`["<ul><li>Buy milk</li></ul>","Keep me","",""]`)
	a.JS(`stored()`).Is(`[[],{"edit":""},"draft=mine"]`)
	a.Call("reload", nil)
	a.JS(`new Promise((done) => setTimeout(done, 200))`)
	site.gotOnly(t)
}

func TestTheToolSavesWhatAPersonTypedAndNothingOfItsOwn(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<input id="mine"><input id="empty"><script>const edits = [], log = [];
		const save = (path, list) => list.length && fetch(path, {method: 'POST', body: list.splice(0).join('|'), keepalive: true});
		oninput = ({target}) => [edits, log].forEach((list) => list.push(target.id));
		setInterval(() => save('/revisions', edits), 1500);
		onpagehide = () => save('/leaving', log)</script>`})
	a := SharedPhone(t).Open(site.url)
	a.TypeIn("#mine", "a")
	a.Call("keyboard_check", Args{"selector": "#empty"}).Has(`"typed":true`, `"method":"POST"`)
	a.JS(`edits.length`).Is("0")
	a.Call("keyboard_check", Args{"selector": "#empty", "value": "b"})
	a.Open("about:blank")
	site.gotOnly(t, "POST /revisions mine")
}

func TestAServiceWorkerHearsNothingFromTheTool(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": underWorker, "/service.js": serviceWorker})
	a := SharedPhone(t).Open(site.url)
	a.Call("wait", Args{"selector": "#note"})
	a.Call("keyboard_check", nil).Has(`"typed":true`, `"kind":"worker"`, `"method":"PUT"`)
	site.gotOnly(t)
	a.TypeIn("#note", "a")
	Eventually(t, func() bool { return slices.Contains(site.received(), "PUT /note") })
}

func TestWhatCannotBePutBackIsAnError(t *testing.T) {
	// One page writes its own text in the field at each frame, and the other has a worker that changes the database by itself.
	site := serveInbox(t, map[string]string{
		"/text":  `<input id="stubborn" oninput="(function keep() { stubborn.value = 'theirs'; requestAnimationFrame(keep) })()">`,
		"/store": `<input>` + outbox + `<script>new Worker("/worker.js")</script>`,
		"/worker.js": `const opening = indexedDB.open('app');
			setInterval(() => opening.result.transaction('out', 'readwrite').objectStore('out').add('more'), 100)`,
	})
	a := OwnPhone(t).Open(site.url + "/text")
	a.Fails("keyboard_check", nil, "could not put back the text of #stubborn")
	a.Open(site.url + "/store")
	NewShell(t, a.Name).Run(2, "check", "--shared", "--quick").Has(`could not put back the IndexedDB database "app"`)
}

func TestTheGrowthOfAnEditorThatHoldsTextIsJudgedWithoutEditingIt(t *testing.T) {
	const watched = `<script>edits = 0; new MutationObserver(() => edits++).observe(words, {subtree: true, childList: true, characterData: true})</script>`
	a := SharedPhone(t)
	for style, verdict := range map[string]string{"max-height: 80px; overflow: auto": `"verdict":"ok"`, "": `"rule":"action-covered"`} {
		a.Show(SoundFields + `<form style="position: fixed; top: 0" ontouchmove="return false" onsubmit="return false">
			<div id="words" contenteditable style="` + style + `"><p>Keep me</p></div><button>Send</button></form>` + watched)
		a.Call("keyboard_check", Args{"picture": "none"}).Has(verdict, `"typed":false`)
		a.JS(`[edits, words.innerHTML, words.offsetHeight < 80, document.adoptedStyleSheets.length]`).Is(`[0,"<p>Keep me</p>",true,0]`)
	}
}
