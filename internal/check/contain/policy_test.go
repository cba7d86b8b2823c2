package contain

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/device"
)

func TestOnlyWhatReadsOrIsAllowedGoesOut(t *testing.T) {
	policy, err := Allowing([]string{"**/api/find", "ws://localhost:3000/live"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		method, path, body string
		held               bool
	}{
		{"GET", "/api/orders?sort=date", "", false},
		{"GET", "/assets/DeleteDialog-1a2b.js", "", false},
		{"GET", "/graphql?query={towns}", "", false},
		{"OPTIONS", "/api/notes", "", false},
		{"POST", "/api/find?q=a", "", false},
		{"POST", "/graphql", `{"query": "# mutation\nquery Towns($q: String) { towns(q: $q, note: \"mutation\") { id } }", "variables": {}}`, false},
		{"POST", "/graphql", ` [{"query": "{a}"}, {"query": "fragment F on T {a} query {...F}"}]`, false},
		{"POST", "/graphql", `{"query": "query A {a} mutation B {b}", "operationName": "A"}`, false},

		{"GET", "/logout", "", true},
		{"GET", "/notes?action=delete&id=7", "", true},
		{"GET", "/graphql?query=mutation{save}", "", true},
		{"POST", "/api/search", `{"query": "shoes"}`, true},
		{"POST", "/api/queries/7", `{"query": "{a}", "name": "Saved"}`, true},
		{"PUT", "/api/queries/7", `{"query": "{a}"}`, true},
		{"POST", "/graphql", `{"query": "query A {a} mutation B {b}", "operationName": "B"}`, true},
		{"POST", "/graphql", `{"query": "query A {a} mutation B {b}"}`, true},
		{"POST", "/graphql", `[{"query": "{a}"}, {"query": "mutation {b}"}]`, true},
		{"POST", "/graphql", `{"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}`, true},
		{"POST", "/graphql", `{"query": "{a"}`, true},
		{"POST", "/graphql", `[]`, true},
		{"POST", "/api/finder", "", true},
		{device.SocketMessage, "/socket", "", true},
	} {
		if got := policy.Holds(device.Outgoing{Method: c.method, URL: "http://localhost:3000" + c.path, Body: c.body}); got != c.held {
			t.Errorf("%s %s %s: held is %t", c.method, c.path, c.body, got)
		}
	}
	if policy.Holds(device.Outgoing{Method: device.SocketMessage, URL: "ws://localhost:3000/live"}) {
		t.Error("the socket that was allowed is held")
	}
}
