package tests

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestALoginIsSavedAndLoadedOnAnotherPhone(t *testing.T) {
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/login": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3cret", Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode, MaxAge: 3600})
			http.SetCookie(w, &http.Cookie{Name: "refresh", Value: "r", Path: "/auth/refresh", HttpOnly: true})
			http.Redirect(w, r, "/home", http.StatusFound)
		},
		"/home": htmlPage(`<script>var atStart = [localStorage.token, sessionStorage.draft].join()</script>`),
	})
	path := filepath.Join(t.TempDir(), "login.json")
	a := ownPhone(t)
	a.fails("storage", args{"action": "get"}, "open a site first")
	a.fails("storage", args{"action": "save", "path": path}, "nothing was saved")
	a.open(otherSite(site.url)).call("storage", args{"action": "set", "key": "theme", "value": args{"dark": true}})
	a.open(site.url + "/login").fetched("/auth/refresh")
	a.open(site.url + "/home")
	a.call("storage", args{"action": "set", "key": "token", "value": "tö\"ken"})
	a.call("storage", args{"action": "set", "key": "gone", "value": ""})
	a.call("storage", args{"action": "set", "key": "draft", "value": "d", "area": "session"})
	a.call("storage", args{"action": "clear", "key": "gone"}).has(`"cleared":1`)
	a.call("storage", args{"action": "get"}).has(`"items":{"token":"tö\"ken"}`)
	a.call("storage", args{"action": "get", "key": "draft"}).has(`"value":null`)
	a.call("network_log", args{"all": true, "clear": true})
	a.js("window.unsaved = 1")
	a.call("storage", args{"action": "save", "path": path}).has(`"cookies":2`).lacks("s3cret")
	a.js("unsaved").is("1")
	a.call("inspector_pages", nil).lacks(`"index":1`)
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}

	fresh := ownPhone(t)
	fresh.call("storage", args{"action": "load", "path": path})
	fresh.open(site.url + "/home").js("atStart").is(`"tö\"ken,d"`)
	fresh.fetched("/auth/refresh")
	if home, refresh := site.request("localhost/home").Get("Cookie"), site.request("localhost/auth/refresh").Get("Cookie"); home != "session=s3cret" || !strings.Contains(refresh, "refresh=r") {
		t.Errorf("the server got the cookies %q and %q", home, refresh)
	}
	fresh.call("storage", args{"action": "clear"})
	fresh.call("storage", args{"action": "load", "path": path}).has("loaded again")
	fresh.js("atStart").has("ken")
	fresh.open(otherSite(site.url)).js("JSON.parse(localStorage.theme).dark").is("true")

	if err := os.WriteFile(path, []byte(`{"name": "my-app"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	a.fails("storage", args{"action": "save", "path": path}, "is not a saved login")
	a.fails("storage", args{"action": "load", "path": path}, `neither "cookies" nor "origins"`)
}
