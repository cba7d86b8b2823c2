package iphone

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"path/filepath"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

// localApp has what an app on localhost needs of the way to it: modules, an API on another port, a login and a redirect.
func localApp(t *testing.T) string {
	api := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Method, body)
	}))
	site := http.NewServeMux()
	site.Handle("/{$}", HTMLPage(`<script type="module" src="/app.js"></script><button onclick="this.textContent = 'Tapped'">Tap</button>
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
	site.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) { HTMLPage("<h1>"+r.Header.Get("Cookie")+"</h1>")(w, r) })
	return Serve(t, site)
}

func TestTheToolsWorkOnAnIPhoneOfEachProtocolGeneration_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.Handsets()[2])
	outside := s.ownerOpens(`<h1>Mine</h1>`)
	a := s.agent()
	for _, recent := range []bool{false, true} {
		s.Set(habits{Recent: recent})
		a.Call("inspector_close", nil)
		site, user := localApp(t), fmt.Sprint("ann-", recent)
		a.Call("open_url", Args{"url": site}).Has(`"status":200`)
		a.Call("console_messages", nil).Has("café")
		a.JS(`fetch(api, {method: "POST", body: "é"}).then((r) => r.text())`).Is(`"POST é"`)
		a.Call("route", Args{"url": "**/mocked", "body": "routed"})
		a.JS(`fetch("/mocked").then((r) => r.text())`).Is(`"routed"`)
		a.Call("route", Args{"remove": true})
		a.Call("tap_element", Args{"selector": "button"}).Has(`"real_touches":false`, "Tapped")
		a.Call("scroll", nil).Has(`"real_touches":false`, `"changed":true`)
		a.Call("keyboard_show", Args{"selector": "input"}).Has(`"real_touches":false`, `"keyboardHeight":337`)
		shot := a.Call("screenshot", nil).Has("hatched").Picture()
		if page, keys := shot.At(200, 370), shot.At(200, 385); shot.Bounds().Size() != image.Pt(402, 714) || page == keys {
			t.Errorf("the picture is %v, with %v above the keyboard and %v in its area", shot.Bounds(), page, keys)
		}
		a.Call("type_text", Args{"text": user, "submit": true}).Has(`"real_touches":false`)
		a.Call("wait", Args{"text": "user=" + user})
		a.JS(`location.pathname`).Is(`"/home"`)
		a.Call("navigate", Args{"url": outside}).Has(outside)
		a.Call("back", nil).Has("/home")
	}
	a.Fails("gesture", Args{"kind": "swipe", "direction": "up"}, "a cable carries no touches")
	a.Fails("emulate", Args{"orientation": "landscape"}, "by hand")

	a.Fails("open_url", Args{"url": ClosedPort()}, "could not be fetched for the phone", "connection refused")
	site := localApp(t)
	told := a.Open(site).JS(`new Promise((done) => { new WebSocket(location.href.replace("http", "ws")).onerror = () => done(1) })`).Notice +
		a.JS(`fetch(api, {method: "POST", body: new Blob(["x"], {type: "image/png"})}).catch(() => 0)`).Notice
	Answer{T: t, Text: told}.Has("a WebSocket cannot be carried", "a file or binary")
	a.Call("tap_element", Args{"selector": "a"})
	a.Call("wait", Args{"text": "user=ann"})
	a.Open(outside).JS(`fetch("` + site + `", {mode: "no-cors"}).then(() => "reached", () => "refused")`).Is(`"refused"`)
}

func TestAnIPhoneIsLeftAsItsOwnerHadIt_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	private := s.ownerOpens(`<title>Bank</title>`)
	front := s.ownerOpens(`<title>Shop</title><div style="height: 3000px"></div><script>
		const names = () => Reflect.ownKeys(window).map(String).filter((name) => /ios.?safari/i.test(name))
		setInterval(() => { document.title = ` + "`" + `Shop ${names().length} ${/native/.test(alert) && !/Chatham/.test(Intl.DateTimeFormat().resolvedOptions().timeZone)} ${scrollY} ${document.cookie} ${localStorage.mine}` + "`" + ` }, 50)</script>`)
	a, sh := s.agent(), s.shell()
	a.JS(`document.cookie = "mine=1"; localStorage.mine = 2; scrollTo(0, 500)`)
	a.Call("safari_ready", nil).Has(front)
	a.Call("inspector_pages", nil).Has(front, "Shop").Lacks("Bank", private)
	a.Fails("js", Args{"expression": "1", "page": 0}, "sleeps behind another", "Bring it to the front")

	login := filepath.Join(t.TempDir(), "login.json")
	a.Call("storage", Args{"action": "save", "path": login})
	a.Fails("cookies", Args{"action": "clear"}, "its owner's")
	a.Fails("storage", Args{"action": "clear"}, "its owner's")
	a.Fails("storage", Args{"action": "load", "path": login}, "its owner's")

	sh.Run(0, "check", ServePage(t, `<input style="font-size: 16px">`)).Has("iPhone X (iPhone10,3), iOS 16.7", "experimental", "Not judged", "text-altered")
	a.Call("emulate", Args{"timezone": "Pacific/Chatham"})
	sh.Run(0, "stop")
	Eventually(t, func() bool { return !s.tab(front).Held && s.tab(front).Title == "Shop 0 true 500 mine=1 2" })
	for _, asked := range s.tab(private).Asked {
		if asked != "Runtime.evaluate document.visibilityState" {
			t.Errorf("the tab behind was sent %s", asked)
		}
	}
	if s.Abandoned() != 0 {
		t.Errorf("%d sessions were left open", s.Abandoned())
	}
	s.ownerGoesTo(private)
	a.JS(`document.title`).Is(`"Bank"`)
}

func TestAnIPhoneIsWatchedAndUsedInTheView_Slow(t *testing.T) {
	s := plugIn(t).withSafari(keyboard.IPhoneX())
	url := s.ownerOpens(TurnsGreen + `</p><input style="width: 100%; height: 100px; font-size: 16px" oninput="document.title = value">`)
	v := s.shell().Watch()
	v.Says("#device", "iphone", "iPhone X")
	v.Shows(187, 300, "255, 0, 0")
	v.Tap(187, 50)
	v.Shows(187, 300, "0, 255, 0")
	v.Tap(187, 150)
	v.Says("#numbers", "375 × 366")
	v.Type("Hi")
	Eventually(t, func() bool { return s.tab(url).Title == "Hi" })
}
