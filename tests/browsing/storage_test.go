package browsing

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestALoginIsSavedAndLoadedOnAnotherPhone(t *testing.T) {
	site := serveWitness(t, map[string]http.HandlerFunc{
		"/login": func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3cret", Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode, MaxAge: 3600})
			http.SetCookie(w, &http.Cookie{Name: "refresh", Value: "r", Path: "/auth/refresh", HttpOnly: true})
			http.Redirect(w, r, "/home", http.StatusFound)
		},
		"/home": HTMLPage(`<script>var atStart = [localStorage.token, sessionStorage.draft].join()</script>`),
	})
	path := filepath.Join(t.TempDir(), "login.json")
	a := OwnPhone(t)
	a.Fails("storage", Args{"action": "get"}, "open a site first")
	a.Fails("storage", Args{"action": "save", "path": path}, "nothing was saved")
	a.Open(OtherSite(site.url)).Call("storage", Args{"action": "set", "key": "theme", "value": Args{"dark": true}})
	fetched(a.Open(site.url+"/login"), "/auth/refresh")
	a.Open(site.url + "/home")
	a.Call("storage", Args{"action": "set", "key": "token", "value": "tö\"ken"})
	a.Call("storage", Args{"action": "set", "key": "gone", "value": ""})
	a.Call("storage", Args{"action": "set", "key": "draft", "value": "d", "area": "session"})
	a.Call("storage", Args{"action": "clear", "key": "gone"}).Has(`"cleared":1`)
	a.Call("storage", Args{"action": "get"}).Has(`"items":{"token":"tö\"ken"}`)
	a.Call("storage", Args{"action": "get", "key": "draft"}).Has(`"value":null`)
	a.Call("network_log", Args{"all": true, "clear": true})
	a.JS("window.unsaved = 1")
	a.Call("storage", Args{"action": "save", "path": path}).Has(`"cookies":2`).Lacks("s3cret")
	a.JS("unsaved").Is("1")
	a.Call("inspector_pages", nil).Lacks(`"index":1`)
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}

	fresh := OwnPhone(t)
	fresh.Call("storage", Args{"action": "load", "path": path})
	fresh.Open(site.url + "/home").JS("atStart").Is(`"tö\"ken,d"`)
	fetched(fresh, "/auth/refresh")
	if home, refresh := site.request("localhost/home").Get("Cookie"), site.request("localhost/auth/refresh").Get("Cookie"); home != "session=s3cret" || !strings.Contains(refresh, "refresh=r") {
		t.Errorf("the server got the cookies %q and %q", home, refresh)
	}
	fresh.Call("storage", Args{"action": "clear"})
	fresh.Call("storage", Args{"action": "load", "path": path}).Has("loaded again")
	fresh.JS("atStart").Has("ken")
	fresh.Open(OtherSite(site.url)).JS("JSON.parse(localStorage.theme).dark").Is("true")

	if err := os.WriteFile(path, []byte(`{"name": "my-app"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	a.Fails("storage", Args{"action": "save", "path": path}, "is not a saved login")
	a.Fails("storage", Args{"action": "load", "path": path}, `neither "cookies" nor "origins"`)
}
