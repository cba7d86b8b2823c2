package rules

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// breaches gives the selectors of the elements that break each rule.
func breaches(r Answer) map[string][]string {
	r.T.Helper()
	found := map[string][]string{}
	for _, rule := range Decode[struct {
		Violations []struct {
			ID    string
			Nodes []struct{ Selector string }
		}
	}](r).Violations {
		found[rule.ID] = []string{}
		for _, node := range rule.Nodes {
			found[rule.ID] = append(found[rule.ID], node.Selector)
		}
	}
	return found
}

func TestAccessibilityAuditUnderAStrictCSP(t *testing.T) {
	a := SharedPhone(t)
	pages := map[string]string{
		"/": `<html lang="en"><title>Shop</title><main><h1>Shop</h1><img id="logo" src="data:,">
			<section><button id="mute"></button><input id="pin" type="password" value="hunter2"></section>
			<iframe title="Offer" src="OTHER/inner"></iframe><iframe title="Sealed" sandbox src="/inner"></iframe></main>`,
		"/inner": `<html lang="en"><title>Offer</title><img id="deep" src="data:,">`,
		"/sound": `<html lang="en"><title>Fine</title><main><h1>Fine</h1><a href="/">Buy</a></main>`,
	}
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-src *; img-src data:")
		HTMLPage(pages[r.URL.Path])(w, r)
	}))
	a.Open(site + "/").JS(`window.axe = "the page's own"`)
	whole := breaches(a.Call("audit", Args{"kind": "a11y"}).Has(`"unread_frames":1`).Lacks("hunter2"))
	if len(whole["image-alt"]) != 2 || !slices.Equal(whole["button-name"], []string{"#mute"}) {
		t.Errorf("the whole page: %v", whole)
	}
	for _, selector := range whole["image-alt"] {
		a.Call("dom", Args{"selector": selector}).Has(`"tag":"img"`)
	}
	a.JS(`axe`).Is(`"the page's own"`)
	a.Call("audit", Args{"selector": "section"}).Has("button-name").Lacks("image-alt")
	a.Call("audit", Args{"tags": []string{"Cat.Text-Alternatives"}}).Has("image-alt").Lacks("button-name")
	a.Call("audit", Args{"selector": "iframe >>> #deep"}).Has(">>> #deep").Lacks("#logo")
	a.Fails("audit", Args{"tags": []string{"wcag9"}}, `no tag "wcag9"`, "wcag2aa")
	a.Fails("audit", Args{"selector": "#nothing"}, "no element matches")

	shell := NewShell(t, a.Name)
	shell.Run(1, "call", "audit").Has(`"ok":true`, "image-alt")
	a.Open(site + "/sound")
	shell.Run(0, "call", "audit").Has(`"violations":[]`)
	if err := os.WriteFile(filepath.Join(shell.Dir, "notes.txt"), []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	shell.Run(2, "call", "audit", "--axe-path", "notes.txt").Has("is not axe.min.js")
}

func TestVitalsNameWhatTheyCannotMeasure(t *testing.T) {
	a := SharedPhone(t).Show(`<h1>Quick</h1><img src="/picture">`)
	var vitals struct {
		Measured    map[string]float64
		Unavailable map[string]string
	}
	Eventually(t, func() bool {
		vitals = Decode[struct {
			Measured    map[string]float64
			Unavailable map[string]string
		}](a.Call("audit", Args{"kind": "vitals"}).Has("/picture", `"device"`))
		return vitals.Measured["fcp_ms"] > 0
	})
	if vitals.Measured["load_ms"] < vitals.Measured["ttfb_ms"] || vitals.Measured["load_ms"] == 0 {
		t.Errorf("measured: %v", vitals.Measured)
	}
	for _, name := range []string{"lcp_ms", "cls", "inp_ms"} {
		if _, measured := vitals.Measured[name]; measured == (vitals.Unavailable[name] != "") {
			t.Errorf("%s must be either measured or explained: %+v", name, vitals)
		}
	}
}
