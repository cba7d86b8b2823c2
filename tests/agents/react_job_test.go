package agents

import (
	"fmt"
	"net/http"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// The agent knows nothing of the page but what the tools tell it, and runs no script in it.
func TestAnAgentSeesAFailureHandledAndSearchesAReactApp_Slow(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir(LibraryPages(t))))
	site.HandleFunc("/api/rooms", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "[%q]", "Attic in "+r.FormValue("town")+" for "+r.FormValue("price"))
	})
	a := OwnPhone(t).Open(Serve(t, site) + "/booking.html")
	a.Call("wait", Args{"text": "Rooms in"})
	seen := a.Call("snapshot", nil).Lacks("covered")
	search := seen.Ref(`button "Search"`)

	a.Call("route", Args{"url": "**/api/rooms*", "status": 500})
	a.Tap(search).Has(`"role":"alert","name":"The search failed with 500. Try again."`, "price=100: 500")
	a.Call("route", Args{"url": "**/api/rooms*", "remove": true})

	a.Call("gesture", Args{"kind": "drag", "selector": seen.Ref(`slider "Highest price"`), "direction": "right", "distance": 150}).
		Has(`"from":"100","to":"250"`)
	a.Tap(seen.Ref(`button "Basel Town"`)).Has(`"role":"option","name":"Granada"`)
	a.Tap("role=option[name=Granada]").Has(`"to":"Rooms in Granada"`)
	a.Tap(search).Has("Attic in Granada for 250", `"kind":"removed","role":"alert"`).Lacks("failed_requests")
}
