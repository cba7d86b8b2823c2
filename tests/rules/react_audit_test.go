package rules

import (
	"net/http"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestReactAuditReadsTheCommittedTree_Slow(t *testing.T) {
	a := SharedPhone(t).Open(Serve(t, http.FileServer(http.Dir(LibraryPages(t)))) + "/audit.html")
	a.Call("fill", Args{"selector": "#word", "value": "hunter2"})
	a.Call("audit", Args{"kind": "react"}).Lacks("hunter2").Has(
		`{"name":"App"`, `"name":"Counter","element":"#count","props":{"step":5},"state":[0]`, `"state":{"ticks":7}`,
		`"name":"Row","key":"0"`, `"props":{"item":{"id":0,"label":"Row 0"}}`, `"more":283`, "283 components are left out")
	// React keeps two fibers for each component and swaps them at each render.
	for _, want := range []string{`"state":[5]`, `"state":[10]`} {
		a.JS(`count.click()`)
		a.Call("audit", Args{"kind": "react", "selector": "#count"}).Has(want).Lacks("App")
	}
	a.Call("audit", Args{"kind": "react", "max_chars": 1000}).Has("App", "left out").Lacks("truncated")
	a.Fails("audit", Args{"kind": "react", "selector": "title"}, "not rendered by React")
	a.Show(`plain`).Fails("audit", Args{"kind": "react"}, "no React")
}

func TestRendersAreCountedWithTheirCauses_Slow(t *testing.T) {
	site := Serve(t, http.FileServer(http.Dir(LibraryPages(t))))
	a := SharedPhone(t).Open(site + "/audit.html")
	renders := func(options Args) Answer {
		options["kind"] = "renders"
		return a.Call("audit", options)
	}
	a.Call("wait", Args{"selector": "#count"})
	a.Tap("#count")
	a.Tap("#count")
	renders(Args{}).Has(`{"commits":3,"components":[{"name":"Counter","renders":3,"causes":{"mount":1,"state 0":2}},`,
		`{"name":"Row","renders":300,"causes":{"mount":300}}`, `{"name":"App","renders":1,`)
	renders(Args{"selector": "#word", "reset": true}).Has("Login").Lacks("Counter")
	renders(Args{}).Is(`{"commits":0,"components":[]}`)

	a.Open(site+"/booking.html").Call("wait", Args{"text": "Search"})
	renders(Args{"reset": true, "max_chars": 1000}).Has("left out").Lacks("truncated")
	a.Call("fill", Args{"selector": "select", "value": "Cardiff"})
	renders(Args{"max_chars": 25000}).Lacks("Logo").Has(`{"name":"Booking","renders":1,"causes":{"state 0":1}}`,
		`{"name":"Heading","renders":1,"causes":{"context Town":1}}`, `{"name":"SmallPrint","renders":1,"causes":{"parent":1}}`, `"prop selectedKey":1`)

	a.Show(`<div id="root"></div><script>__REACT_DEVTOOLS_GLOBAL_HOOK__.isDisabled = true</script><script src="` + site + `/audit.js"></script>`)
	a.Call("wait", Args{"selector": "#count"})
	a.Fails("audit", Args{"kind": "renders"}, "developer tools off")
	a.Show(`plain`).Fails("audit", Args{"kind": "renders"}, "no React")
	a.Fails("audit", Args{"kind": "react", "reset": true}, "for the kind renders")
}
