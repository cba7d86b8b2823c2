package tests

import (
	"net/http"
	"regexp"
	"testing"
)

// TestTheManualsWorkedExample is docs/agents.md, step by step. It acts only on refs that a result has shown.
func TestTheManualsWorkedExample_Slow(t *testing.T) {
	a := sharedPhone(t).open(serve(t, http.FileServer(http.Dir(libraryPages(t)))) + "/team.html")
	named := func(got answer, name string) string {
		t.Helper()
		found := regexp.MustCompile(regexp.QuoteMeta(`"`+name+`"`) + `(?: |,"ref":")(@e\d+)`).FindStringSubmatch(got.text)
		if found == nil {
			t.Fatalf("no ref for %q in: %s", name, got.text)
		}
		return found[1]
	}
	tap := func(ref string) answer { return a.call("tap_element", args{"selector": ref}) }
	diffID := func(got answer) string { return decode[struct{ Diff struct{ ID string } }](got).Diff.ID }

	a.call("wait", args{"text": "Team of 400"})
	page := a.call("snapshot", nil).has(`heading "Team of 400"`, "Left out: 3").lacks("clickable", "Tove Yew")
	opened := tap(named(page, "Invite")).has(`"kind":"added","role":"dialog","name":"Invite someone"`)
	a.typeIn(named(opened, "Name"), "Zoe Ash")
	a.typeIn(named(opened, "Email"), "zoe@example.com").has(`"keys":"email"`)
	a.call("fill", args{"selector": named(opened, "Role"), "value": "Editor"})
	a.fails("tap_element", args{"selector": named(opened, "Send invitation")}, "is disabled")

	a.call("wait", args{"text": "I accept the terms"})
	dialog := a.call("snapshot", nil).has("keyboard up", `"Remove Ben Alder"`, "[covered]").lacks("Max Alder")
	tap(named(dialog, "I accept the terms")).has(`"name":"Send invitation"`, `"from":"disabled"`)
	sent := tap(named(opened, "Send invitation"))
	a.call("assert", args{"diff_id": diffID(sent), "text": "Invited zoe@example.com", "must_include": []args{
		{"kind": "removed", "role": "dialog"}, {"kind": "added", "name": "Zoe Ash, Editor"},
	}})
	a.fails("fill", args{"selector": named(opened, "Email"), "value": "x"}, "stale")

	far := named(a.call("snapshot", args{"query": "Tove Yew"}).has("[off screen]"), "Remove Tove Yew")
	a.call("assert", args{"diff_id": diffID(tap(far)), "must_include": []args{{"kind": "removed", "name": "Remove Tove Yew"}}})
	a.call("assert", args{"text": "Team of 400"})
}

func TestATapOnAnIframeIsConfirmedInsideIt(t *testing.T) {
	site := servePages(t, map[string]string{
		"/outer": `<iframe src="OTHER/inner"></iframe>`,
		"/inner": `<button style="position: fixed; inset: 0; width: 100%" onclick="this.textContent++">0</button>`,
	})
	sharedPhone(t).open(site+"/outer").tap("iframe").has(`"tapped":"iframe >>> button"`, `"to":"1"`)
}
