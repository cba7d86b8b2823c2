package harm

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestATouchedPageSendsNothingAndSaysWhatItTried(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": chatThat(everyWayOut)})
	page := CheckPaths(t, Fine, site.url, []string{"/"})["/"]
	site.gotOnly(t)
	want := []string{
		"DELETE /xhr", "GET /do/logout", "POST /beacon", "POST /fetch", "PUT /keepalive", "a form to /do/form",
		"a message to the socket /socket", "a move to /do/leave", "a new tab at /do/tab",
	}
	if got := site.heldOn(page); !slices.Equal(got, want) {
		t.Errorf("held %q", got)
	}
}

func TestNoWayOutIsLeftOpen_Slow(t *testing.T) {
	// A second field makes the check load the page again, which is when an outbox is sent.
	const twoFields = `<textarea></textarea><textarea>Keep me</textarea>`
	pages := map[string]string{
		"/later":   chatThat(`setTimeout(() => post('/later'), 400)`),
		"/retries": chatThat(`(function again() { post('/again').catch(again) })()`),
		"/unload": `<input><script>oninput = () => ['pagehide', 'visibilitychange', 'beforeunload'].forEach((type) =>
			addEventListener(type, () => { navigator.sendBeacon('/leaving'); new Image().src = '/do/pixel' }))</script>`,
		"/early": `<script>addEventListener('submit', (event) => { event.preventDefault(); fetch('/early', {method: 'POST'}) }, true)</script>
			<form><input oninput="form.requestSubmit()"></form>`,
		"/words":  `<input role="combobox" oninput="fetch('/api/search/complete', {method: 'POST', body: JSON.stringify({query: value})})">`,
		"/frame":  `<iframe src="OTHER/unload"></iframe><iframe src="OTHER/words"></iframe>`,
		"/outbox": twoFields + outbox,
		"/worker": twoFields + `<script>const worker = new Worker('/worker.js'), line = new MessageChannel(), tabs = new BroadcastChannel('edits');
			worker.postMessage('start', [line.port2]);
			oninput = () => [worker, line.port1, tabs].forEach((way) => way.postMessage('edit'))</script>`,
		"/service": underWorker,
	}
	paths := slices.Sorted(maps.Keys(pages))
	pages["/service.js"] = serviceWorker
	pages["/worker.js"] = `const socket = new WebSocket('ws://' + location.host + '/socket'), opening = indexedDB.open('worker');
		const store = () => opening.result.transaction('out', 'readwrite').objectStore('out');
		opening.onupgradeneeded = () => opening.result.createObjectStore('out', {autoIncrement: true});
		opening.onsuccess = () => (store().count().onsuccess = ({target}) => target.result && fetch('/worker-sync', {method: 'POST'}));
		const save = () => { socket.send('worker'); fetch('/worker', {method: 'POST'}); store().add('edit') };
		new BroadcastChannel('edits').onmessage = save;
		onmessage = ({ports}) => (ports[0] ? (ports[0].onmessage = save) : save())`
	site := serveInbox(t, pages)
	for path, page := range CheckPaths(t, Fine, site.url, paths) {
		if len(page.Fields) == 0 || !page.Fields[0].Field.Typed {
			t.Errorf("nothing was typed on %s: %+v", path, page)
		}
	}
	site.gotOnly(t)
}

func TestOnlyAQueryOrAnAllowedRequestGoesOut(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<input id="town"><script>
		const post = (path, body) => fetch(path, {method: 'POST', body: JSON.stringify(body)});
		town.oninput = () => town.value && [post('/graphql', {query: '{towns}'}), post('/graphql', {query: 'mutation {save}'}), post('/find', 1), post('/look', 2),
			post('/for-all', 3), post('/for-one', 4)]
		</script>`})
	config := SaveFile(t, "screens.yaml", "allow_request: /for-all\nscreens: [{url: '"+site.url+"', allow_request: [/for-one]}]")
	got := CheckCLI(t, Fine, "--config", config, "--quick", "--allow-request", "**/find")
	got.Has("POST "+site.url+"/look", "It may have hidden a list of suggestions for #town", "--allow-request /look").Lacks("/find")
	site.gotOnly(t, `POST /find 1`, `POST /for-all 3`, `POST /for-one 4`, `POST /graphql {"query":"{towns}"}`)
}

func TestAnOpenerIsListedAndSendsNothing(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": `<button id="new" onclick="fetch('/drafts', {method: 'POST'}); draft.hidden = false">New</button>
		<p id="draft" hidden><input></p>`})
	page := CheckPaths(t, Fine, site.url, []string{"/"}, "--quick", "--open", "#new")["/"]
	if len(page.Tapped) != 1 || page.Tapped[0].Element != "#new" || !slices.Equal(site.heldOn(page), []string{"POST /drafts"}) {
		t.Errorf("tapped %v, held %v", page.Tapped, page.Held)
	}
	site.gotOnly(t)
}

// notes has four in IndexedDB, and buttons that delete them under names that tell nothing.
const notes = `<textarea>Keep me</textarea><button>Tada</button><button>★</button><button><svg width="16" height="16"></svg></button>` + outbox + `<script>
	const seed = () => { for (const note of 'abcd') store().add(note); localStorage.mine = 'kept'; document.cookie = 'login=ann; max-age=3600' };
	opening.onsuccess = () => document.cookie.includes('login') && document.body.insertAdjacentHTML('beforeend', '<input id="private">');
	for (const button of document.querySelectorAll('button')) button.onclick = () => { store().clear(); localStorage.clear() }</script>`

const seeded = `[["a","b","c","d"],{"mine":"kept"},"login=ann"]`

func TestTheSharedPhonesLoginIsUsedAndLeftAsItWas_Slow(t *testing.T) {
	site := serveInbox(t, map[string]string{"/": notes})
	a := OwnPhone(t).Open(site.url)
	a.JS(`new Promise((done) => setTimeout(done, 200)).then(seed).then(stored)`).Is(seeded)
	page := Decode[check.Run](NewShell(t, a.Name).Run(0, "check", "--shared", "--explore", "--json", site.url)).Pages[0]
	if len(page.Fields) != 2 || len(page.Tapped) != 3 {
		t.Errorf("checked %d fields, and tapped %v", len(page.Fields), page.Tapped)
	}
	a.Open(site.url).Call("wait", Args{"selector": "#private"})
	a.JS(`stored()`).Is(seeded)
	site.gotOnly(t)
}

func TestAProfileIsUsedAndNotAByteOfItChanges_Slow(t *testing.T) {
	OnlyOnSim(t)
	site, profile := serveInbox(t, map[string]string{"/": notes}), t.TempDir()
	shell := NewShell(t, NewPhoneName())
	shell.Run(0, "call", "open_url", site.url, "--profile", profile)
	shell.Run(0, "call", "js", `new Promise((done) => setTimeout(done, 200)).then(seed).then(stored)`)
	shell.Run(0, "call", "open_url", "about:blank")
	shell.Run(0, "stop")
	before := digestOf(t, profile)
	shell.Run(0, "check", "--profile", profile, "--explore", site.url).Has("2 fields")
	if after := digestOf(t, profile); !maps.Equal(before, after) {
		t.Errorf("the profile had %x, and has %x", before, after)
	}
	site.gotOnly(t)
}

// digestOf has a hash of each file in a folder, but for those whose names have one of the parts.
func digestOf(t *testing.T, folder string, except ...string) map[string][sha256.Size]byte {
	digest := map[string][sha256.Size]byte{}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || slices.ContainsFunc(except, func(part string) bool { return strings.Contains(path, part) }) {
			return err
		}
		data, err := os.ReadFile(path)
		digest[path] = sha256.Sum256(data)
		return err
	})
	if err != nil || len(digest) == 0 {
		t.Fatalf("reading %s gave %d files: %v", folder, len(digest), err)
	}
	return digest
}
