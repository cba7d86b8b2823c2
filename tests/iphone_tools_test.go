package tests

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/iossafari/ios-safari/keyboard"
)

// localApp has what an app on localhost needs of the way to it: modules, an API on another port, a login and a redirect.
func localApp(t *testing.T) string {
	api := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Method, body)
	}))
	site := http.NewServeMux()
	site.Handle("/{$}", htmlPage(`<script type="module" src="/app.js"></script><button onclick="this.textContent = 'Tapped'">Tap</button>
		<a href="/home" target="_blank">Home</a>
		<form method="post" action="/login"><input name="user" style="font-size: 16px" autocapitalize="none"></form><div style="height: 3000px"></div>`))
	site.HandleFunc("/app.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, `console.log("café"); window.api = %q`, api)
	})
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user"), HttpOnly: true})
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	})
	site.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) { htmlPage("<h1>"+r.Header.Get("Cookie")+"</h1>")(w, r) })
	return serve(t, site)
}

func TestTheToolsWorkOnAnIPhoneOfEachProtocolGeneration_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.Handsets()[2])
	outside := s.ownerOpens(`<h1>Mine</h1>`)
	a := s.agent()
	for _, recent := range []bool{false, true} {
		s.Set(habits{Recent: recent})
		a.call("inspector_close", nil)
		site, user := localApp(t), fmt.Sprint("ann-", recent)
		a.call("open_url", args{"url": site}).has(`"status":200`)
		a.call("console_messages", nil).has("café")
		a.js(`fetch(api, {method: "POST", body: "é"}).then((r) => r.text())`).is(`"POST é"`)
		a.call("route", args{"url": "**/mocked", "body": "routed"})
		a.js(`fetch("/mocked").then((r) => r.text())`).is(`"routed"`)
		a.call("route", args{"remove": true})
		a.call("tap_element", args{"selector": "button"}).has(`"real_touches":false`, "Tapped")
		a.call("scroll", nil).has(`"real_touches":false`, `"changed":true`)
		a.call("keyboard_show", args{"selector": "input"}).has(`"real_touches":false`, `"keyboardHeight":337`)
		shot := a.call("screenshot", nil).has("hatched").picture()
		if page, keys := shot.At(200, 370), shot.At(200, 385); shot.Bounds().Size() != image.Pt(402, 714) || page == keys {
			t.Errorf("the picture is %v, with %v above the keyboard and %v in its area", shot.Bounds(), page, keys)
		}
		a.call("type_text", args{"text": user, "submit": true}).has(`"real_touches":false`)
		a.call("wait", args{"text": "user=" + user})
		a.js(`location.pathname`).is(`"/home"`)
		a.call("navigate", args{"url": outside}).has(outside)
		a.call("back", nil).has("/home")
	}
	a.fails("gesture", args{"kind": "swipe", "direction": "up"}, "a cable carries no touches")
	a.fails("emulate", args{"orientation": "landscape"}, "by hand")

	a.fails("open_url", args{"url": closedPort()}, "could not be fetched for the phone", "connection refused")
	site := localApp(t)
	told := a.open(site).js(`new Promise((done) => { new WebSocket(location.href.replace("http", "ws")).onerror = () => done(1) })`).notice +
		a.js(`fetch(api, {method: "POST", body: new Blob(["x"], {type: "image/png"})}).catch(() => 0)`).notice
	answer{t: t, text: told}.has("a WebSocket cannot be carried", "a file or binary")
	a.call("tap_element", args{"selector": "a"})
	a.call("wait", args{"text": "user=ann"})
	a.open(outside).js(`fetch("` + site + `", {mode: "no-cors"}).then(() => "reached", () => "refused")`).is(`"refused"`)
}

func TestAnIPhoneIsLeftAsItsOwnerHadIt_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	private := s.ownerOpens(`<title>Bank</title>`)
	front := s.ownerOpens(`<title>Shop</title><div style="height: 3000px"></div><script>
		const names = () => Reflect.ownKeys(window).map(String).filter((name) => /ios.?safari/i.test(name))
		setInterval(() => { document.title = ` + "`" + `Shop ${names().length} ${/native/.test(alert) && !/Chatham/.test(Intl.DateTimeFormat().resolvedOptions().timeZone)} ${scrollY} ${document.cookie} ${localStorage.mine}` + "`" + ` }, 50)</script>`)
	a, sh := s.agent(), s.shell()
	a.js(`document.cookie = "mine=1"; localStorage.mine = 2; scrollTo(0, 500)`)
	a.call("safari_ready", nil).has(front)
	a.call("inspector_pages", nil).has(front, "Shop").lacks("Bank", private)
	a.fails("js", args{"expression": "1", "page": 0}, "sleeps behind another", "Bring it to the front")

	login := filepath.Join(t.TempDir(), "login.json")
	a.call("storage", args{"action": "save", "path": login})
	a.fails("cookies", args{"action": "clear"}, "its owner's")
	a.fails("storage", args{"action": "clear"}, "its owner's")
	a.fails("storage", args{"action": "load", "path": login}, "its owner's")

	sh.run(0, "check", servePage(t, `<input style="font-size: 16px">`)).has("iPhone X (iPhone10,3), iOS 16.7", "experimental", "Not judged", "text-altered")
	a.call("emulate", args{"timezone": "Pacific/Chatham"})
	sh.run(0, "stop")
	eventually(t, func() bool { return !s.tab(front).Held && s.tab(front).Title == "Shop 0 true 500 mine=1 2" })
	for _, asked := range s.tab(private).Asked {
		if asked != "Runtime.evaluate document.visibilityState" {
			t.Errorf("the tab behind was sent %s", asked)
		}
	}
	if s.Abandoned() != 0 {
		t.Errorf("%d sessions were left open", s.Abandoned())
	}
	s.ownerGoesTo(private)
	a.js(`document.title`).is(`"Bank"`)
}

func TestAnIPhoneIsWatchedAndUsedInTheView_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	url := s.ownerOpens(turnsGreen + `</p><input style="width: 100%; height: 100px; font-size: 16px" oninput="document.title = value">`)
	v := s.shell().watch()
	v.says("#device", "iphone", "iPhone X")
	v.shows(187, 300, "255, 0, 0")
	v.tap(187, 50)
	v.shows(187, 300, "0, 255, 0")
	v.tap(187, 150)
	v.says("#numbers", "375 × 366")
	v.Type("Hi")
	eventually(t, func() bool { return s.tab(url).Title == "Hi" })
}
