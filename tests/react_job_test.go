package tests

import (
	"fmt"
	"net/http"
	"testing"
)

// The agent knows nothing of the page but what the tools tell it, and runs no script in it.
func TestAnAgentSeesAFailureHandledAndSearchesAReactApp_Slow(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir(libraryPages(t))))
	site.HandleFunc("/api/rooms", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "[%q]", "Attic in "+r.FormValue("town")+" for "+r.FormValue("price"))
	})
	a := ownPhone(t).open(serve(t, site) + "/booking.html")
	a.call("wait", args{"text": "Rooms in"})
	seen := a.call("snapshot", nil).lacks("covered")
	search := seen.ref(`button "Search"`)

	a.call("route", args{"url": "**/api/rooms*", "status": 500})
	a.tap(search).has(`"role":"alert","name":"The search failed with 500. Try again."`, "price=100: 500")
	a.call("route", args{"url": "**/api/rooms*", "remove": true})

	a.call("gesture", args{"kind": "drag", "selector": seen.ref(`slider "Highest price"`), "direction": "right", "distance": 150}).
		has(`"from":"100","to":"250"`)
	a.tap(seen.ref(`button "Basel Town"`)).has(`"role":"option","name":"Granada"`)
	a.tap("role=option[name=Granada]").has(`"to":"Rooms in Granada"`)
	a.tap(search).has("Attic in Granada for 250", `"kind":"removed","role":"alert"`).lacks("failed_requests")
}
