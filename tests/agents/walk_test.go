package agents

import (
	"net/http"
	"regexp"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// TestTheManualsWorkedExample is docs/agents.md, step by step. It acts only on refs that a result has shown.
func TestTheManualsWorkedExample_Slow(t *testing.T) {
	a := SharedPhone(t).Open(Serve(t, http.FileServer(http.Dir(LibraryPages(t)))) + "/team.html")
	named := func(got Answer, name string) string {
		t.Helper()
		found := regexp.MustCompile(regexp.QuoteMeta(`"`+name+`"`) + `(?: |,"ref":")(@e\d+)`).FindStringSubmatch(got.Text)
		if found == nil {
			t.Fatalf("no ref for %q in: %s", name, got.Text)
		}
		return found[1]
	}
	tap := func(ref string) Answer { return a.Call("tap_element", Args{"selector": ref}) }
	diffID := func(got Answer) string { return Decode[struct{ Diff struct{ ID string } }](got).Diff.ID }

	a.Call("wait", Args{"text": "Team of 400"})
	page := a.Call("snapshot", nil).Has(`heading "Team of 400"`, "Left out: 3").Lacks("clickable", "Tove Yew")
	opened := tap(named(page, "Invite")).Has(`"kind":"added","role":"dialog","name":"Invite someone"`)
	a.TypeIn(named(opened, "Name"), "Zoe Ash")
	a.TypeIn(named(opened, "Email"), "zoe@example.com").Has(`"keys":"email"`)
	a.Call("fill", Args{"selector": named(opened, "Role"), "value": "Editor"})
	a.Fails("tap_element", Args{"selector": named(opened, "Send invitation")}, "is disabled")

	a.Call("wait", Args{"text": "I accept the terms"})
	dialog := a.Call("snapshot", nil).Has("keyboard up", "behind the dialog").Lacks("Alder")
	tap(named(dialog, "I accept the terms")).Has(`"name":"Send invitation"`, `"from":"disabled"`)
	sent := tap(named(opened, "Send invitation"))
	a.Call("assert", Args{"diff_id": diffID(sent), "text": "Invited zoe@example.com", "must_include": []Args{
		{"kind": "removed", "role": "dialog"}, {"kind": "added", "name": "Zoe Ash, Editor"},
	}})
	a.Fails("fill", Args{"selector": named(opened, "Email"), "value": "x"}, "stale")

	far := named(a.Call("snapshot", Args{"query": "Tove Yew"}).Has("[off screen]"), "Remove Tove Yew")
	a.Call("assert", Args{"diff_id": diffID(tap(far)), "must_include": []Args{{"kind": "removed", "name": "Remove Tove Yew"}}})
	a.Call("assert", Args{"text": "Team of 400"})
}

func TestATapOnAnIframeIsConfirmedInsideIt(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/outer": `<iframe src="OTHER/inner"></iframe>`,
		"/inner": `<button style="position: fixed; inset: 0; width: 100%" onclick="this.textContent++">0</button>`,
	})
	SharedPhone(t).Open(site+"/outer").Tap("iframe").Has(`"tapped":"iframe >>> button"`, `"to":"1"`)
}
