package tests

import (
	"net/http"
	"testing"
)

func TestReactAuditReadsTheCommittedTree_Slow(t *testing.T) {
	a := sharedPhone(t).open(serve(t, http.FileServer(http.Dir(libraryPages(t)))) + "/audit.html")
	a.call("fill", args{"selector": "#word", "value": "hunter2"})
	a.call("audit", args{"kind": "react"}).lacks("hunter2").has(
		`{"name":"App"`, `"name":"Counter","element":"#count","props":{"step":5},"state":[0]`, `"state":{"ticks":7}`,
		`"name":"Row","key":"0"`, `"props":{"item":{"id":0,"label":"Row 0"}}`, `"more":283`, "283 components are left out")
	// React keeps two fibers for each component and swaps them at each render.
	for _, want := range []string{`"state":[5]`, `"state":[10]`} {
		a.js(`count.click()`)
		a.call("audit", args{"kind": "react", "selector": "#count"}).has(want).lacks("App")
	}
	a.call("audit", args{"kind": "react", "max_chars": 1000}).has("App", "left out").lacks("truncated")
	a.fails("audit", args{"kind": "react", "selector": "title"}, "not rendered by React")
	a.show(`plain`).fails("audit", args{"kind": "react"}, "no React")
}

func TestRendersAreCountedWithTheirCauses_Slow(t *testing.T) {
	site := serve(t, http.FileServer(http.Dir(libraryPages(t))))
	a := sharedPhone(t).open(site + "/audit.html")
	renders := func(options args) answer {
		options["kind"] = "renders"
		return a.call("audit", options)
	}
	a.call("wait", args{"selector": "#count"})
	a.tap("#count")
	a.tap("#count")
	renders(args{}).has(`{"commits":3,"components":[{"name":"Counter","renders":3,"causes":{"mount":1,"state 0":2}},`,
		`{"name":"Row","renders":300,"causes":{"mount":300}}`, `{"name":"App","renders":1,`)
	renders(args{"selector": "#word", "reset": true}).has("Login").lacks("Counter")
	renders(args{}).is(`{"commits":0,"components":[]}`)

	a.open(site+"/booking.html").call("wait", args{"text": "Search"})
	renders(args{"reset": true, "max_chars": 1000}).has("left out").lacks("truncated")
	a.call("fill", args{"selector": "select", "value": "Cardiff"})
	renders(args{"max_chars": 25000}).lacks("Logo").has(`{"name":"Booking","renders":1,"causes":{"state 0":1}}`,
		`{"name":"Heading","renders":1,"causes":{"context Town":1}}`, `{"name":"SmallPrint","renders":1,"causes":{"parent":1}}`, `"prop selectedKey":1`)

	a.show(`<div id="root"></div><script>__REACT_DEVTOOLS_GLOBAL_HOOK__.isDisabled = true</script><script src="` + site + `/audit.js"></script>`)
	a.call("wait", args{"selector": "#count"})
	a.fails("audit", args{"kind": "renders"}, "developer tools off")
	a.show(`plain`).fails("audit", args{"kind": "renders"}, "no React")
	a.fails("audit", args{"kind": "react", "reset": true}, "for the kind renders")
}
