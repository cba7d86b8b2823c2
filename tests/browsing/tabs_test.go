package browsing

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestToolsFollowTheTabOnScreen(t *testing.T) {
	a := OwnPhone(t)
	site := ServePages(t, map[string]string{
		"/home":  `<title>Home</title><a href="OTHER/popup" target="_blank">Open</a>`,
		"/popup": `<title>Popup</title><input style="font-size: 16px"><script>console.log("the popup's first line")</script>`,
	})
	a.Open(site + "/home")
	a.Call("tap_element", Args{"selector": "a"}).Tells("A new tab has opened: page 1")
	a.Call("wait", Args{"url": "/popup"})
	a.Call("console_messages", nil).Has("the popup's first line")
	a.Call("keyboard_show", Args{"selector": "input"})
	a.Call("keyboard_hide", Args{"method": "done"})
	a.Call("console_messages", Args{"page": 0}).Lacks("first line")
	a.Fails("tap_element", Args{"selector": "a", "page": 0}, "not on screen")

	a.Call("tab", Args{"action": "switch", "page": 0}).Has(`"page":0`, `"title":"Home"`)
	a.JS(`window.original = true; document.visibilityState`).Is(`"visible"`)
	twin := a.Call("tab", Args{"action": "new", "url": site + "/home"}).Has(`"page":2`)
	if twin.At(site+"/home", 200); twin.Notice != "" {
		t.Errorf("a tab that was asked for came as news: %s", twin.Notice)
	}
	a.Call("tab", Args{"action": "switch", "page": 1}).Has("Popup")
	a.Call("tab", Args{"action": "switch", "page": 0}).At(site+"/home", 0)
	a.JS(`window.original`).Is("true")

	a.Call("tab", Args{"action": "close", "page": 1}).Has(`"page":0`)
	a.Call("inspector_pages", nil).Lacks("popup")
	a.Call("console_messages", Args{"all": true}).Has("the popup's first line")
	a.Call("tab", Args{"action": "close"}).Has(`"page":0`)
	a.JS(`window.original`).Is(`"undefined"`)

	a.Fails("tab", Args{"action": "switch"}, "needs page")
	a.Fails("tab", Args{"action": "close", "page": 7}, "there is no page 7")
	a.JS(`window.close = () => {}`)
	a.Call("tab", Args{"action": "new"}).At("about:blank", 0)
	a.Call("tab", Args{"action": "switch", "page": 0})
	a.Fails("tab", Args{"action": "switch", "page": 1}, "only a tab on an http")
	a.Fails("tab", Args{"action": "close", "timeout": 0.3}, "the tab is still open")
}

func TestDialogsAreAnsweredAndToldOnce(t *testing.T) {
	a := SharedPhone(t)
	site := ServePages(t, map[string]string{
		"/":      `<button onclick="alert('Saved'); location.href = 'OTHER/next'">Save</button><script>onbeforeunload = () => "Stay"</script>`,
		"/next":  `<iframe src="OTHER/inner"></iframe>`,
		"/inner": `<script>parent.postMessage("", "*"); document.title = prompt("Name?", "nobody")</script><p>asked</p>`,
		"/twice": `<script>window.answers = [confirm("Same?"), confirm("Same?")]</script>`,
	})
	a.Open(site + "/")
	a.JS(`[confirm("Delete?"), prompt("Why?")]`).Tells(`confirm "Delete?" was dismissed`, `prompt "Why?"`).Is("[false,null]")
	if again := a.JS(`1`); again.Notice != "" {
		t.Errorf("told twice: %s", again.Notice)
	}
	a.Fails("js", Args{"expression": `alert("Then a throw"); throw new Error("oops")`}, "oops", `alert "Then a throw"`)
	a.JS(`for (let i = 0; i < 500; i++) alert(i)`).Tells("In all: 100 dialogs")

	const name = `Zoë "</script>`
	a.Call("dialog", Args{"action": "accept", "text": name}).Has(`"next":{"accept":true`)
	a.Call("tap_element", Args{"selector": "button"}).Tells(`alert "Saved" was closed`)
	a.Call("wait", Args{"text": "asked"})
	if got := Decode[string](a.JS(`frames[0].document.title`)); got != name {
		t.Errorf("the prompt in the next page's iframe gave %q", got)
	}
	a.Call("dialog", nil).Has(`"next":{"accept":false}`, `"type":"prompt","message":"Name?"`, "/inner")
	a.JS(`confirm("Spent?")`).Is("false")

	a.Call("dialog", Args{"action": "accept"})
	a.Navigate(site+"/twice").Tells("was accepted", "was dismissed")
	a.JS(`answers`).Is("[true,false]")
	a.Call("dialog", Args{"action": "accept"})
	a.JS(`prompt("Name?", "the default")`).Is(`"the default"`)
	a.Fails("dialog", Args{"action": "dismiss", "text": "x"}, "returns no text")
}

func TestANativeDialogFromBeforeTheAttachmentIsClosed(t *testing.T) {
	OnlyOnSim(t) // on a VM, the page's way to localhost closes with the inspector's link
	a := OwnPhone(t)
	detached := make(chan struct{})
	var asking atomic.Bool
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(`<script>fetch("/wait").then(() => location.href = "/ask")</script>`))
	site.HandleFunc("/wait", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-detached:
		case <-r.Context().Done():
		}
	})
	site.HandleFunc("/asking", func(http.ResponseWriter, *http.Request) { asking.Store(true) })
	site.Handle("/ask", HTMLPage(`<script>onload = () => {
		const warning = new XMLHttpRequest(); warning.open("GET", "/asking", false); warning.send();
		window.answer = confirm("Nobody is listening") }</script>`))
	a.Open(Serve(t, site))
	a.Call("inspector_close", nil)
	close(detached)
	Eventually(t, asking.Load)
	a.JS(`window.answer`).Tells("before the inspector could attach").Is("false")
}

func TestCookiesAreReadSetAndCleared(t *testing.T) {
	a := SharedPhone(t)
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3", Path: "/", HttpOnly: true})
		}
		HTMLPage("<body>sent: "+r.Header.Get("Cookie"))(w, r)
	}))
	a.Open(site+"/").Call("cookies", Args{"action": "clear"})
	a.Open(site+"/login").Call("cookies", nil).Has(`"name":"session","value":"s3"`, `"httpOnly":true`, `"session":true`)
	a.Call("cookies", Args{"action": "set", "name": "theme", "value": "dark", "expires": 4102444800}).Has(`"confirmed":true`, `"session":false`)
	a.Call("cookies", Args{"action": "set", "name": "far", "value": "away", "domain": OtherSite(site)}).Has(`"confirmed":true`)
	a.Call("cookies", Args{"name": "theme"}).Has("dark").Lacks("s3")
	a.Open(site+"/").JS(`document.body.innerText`).Has("session=s3", "theme=dark").Lacks("far")

	a.Call("cookies", Args{"action": "clear", "name": "session"}).Is(`{"cleared":1}`)
	a.Call("reload", nil)
	a.JS(`document.body.innerText`).Is(`"sent: theme=dark"`)
	a.Call("cookies", Args{"action": "clear"})
	a.Call("cookies", nil).Is("[]")
	a.Open(OtherSite(site)).Open(OtherSite(site) + "/again").JS(`document.body.innerText`).Has("far=away")
	a.Call("cookies", Args{"action": "clear"})

	// A newer WebKit ends a tab that is asked to set a cookie beside a frame of another site.
	a.Show(`<input id="kept" value="typed"><iframe src="` + OtherSite(site) + `"></iframe>`).JS(`kept.value = "still here"`)
	for _, hidden := range []bool{false, true} {
		a.Call("cookies", Args{"action": "set", "name": "beside", "value": "b", "http_only": hidden, "same_site": "None"}).Has(`"confirmed":true`)
		a.Call("cookies", Args{"action": "clear", "name": "beside"}).Is(`{"cleared":1}`)
	}
	a.JS("kept.value").Is(`"still here"`)

	a.Fails("cookies", Args{"action": "set", "value": "x"}, "needs a name")
	a.Fails("cookies", Args{"action": "set", "name": "a", "value": "b; Secure"}, "semicolon")
	a.Fails("cookies", Args{"action": "set", "name": "a", "value": strings.Repeat("b", 5000)}, "4096")
	a.Fails("cookies", Args{"action": "set", "name": "a", "expires": 3600}, "in the past")
	a.Open("about:blank").Fails("cookies", Args{"action": "set", "name": "a"}, "no host")
}
