package rules

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/rules"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestFindingsNameTheirLinesInEachFramework(t *testing.T) {
	onlyWithFrameworks(t)
	for _, c := range []struct {
		app, program, arguments string
		paths, want             []string
		lacked                  string // the place of what the compat audit finds
	}{
		{"vite", "vite", "--host 127.0.0.1 --port 0", []string{"/"}, []string{
			"#plain index.html:8 index.html:6",
			"#react src/Form.jsx:6 src/form.css:5",
			"#svelte src/Form.svelte:2 src/Form.svelte:6",
			"#vue src/Form.vue:3 src/Form.vue:8",
			"requestIdleCallback src/main.tsx:15 none",
		}, "src/main.tsx:15"},
		{"next", "next", "dev --hostname 127.0.0.1 --port 0", []string{"/", "/account"}, []string{
			"#city app/page.jsx:9 app/globals.css:5",
			"#coupon app/Coupon.jsx:17 app/coupon.module.css:5",
			"#coupon app/Coupon.jsx:17 none",
			"#floor app/Field.jsx:4 none",
			"#street pages/account.jsx:4 none",
			"vibrate app/Coupon.jsx:9 none",
		}, "app/Coupon.jsx:16"},
	} {
		t.Run(c.app, func(t *testing.T) {
			app := copyOfApp(t, "frameworks", c.app)
			site := devServer(t, app, c.program, strings.Fields(c.arguments)...)
			// Next.js compiles a page when it is first asked for, which can take longer than the check waits.
			for _, path := range c.paths {
				answer, err := http.Get(site + path)
				must(t, err)
				_, err = io.Copy(io.Discard, answer.Body)
				must(t, errors.Join(err, answer.Body.Close()))
			}
			place := func(line *rules.Line) string {
				if line == nil {
					return "none"
				}
				_, inApp, _ := strings.Cut("/"+line.String(), "/copy-")
				if _, file, isWhole := strings.Cut(inApp, "/"); isWhole {
					return file
				}
				return line.String()
			}
			var found []string
			for _, checked := range CheckPaths(t, Problems, site, c.paths, "--quick", "--no-fixes") {
				found = append(found, placesIn(checked, place)...)
			}
			if slices.Sort(found); !slices.Equal(found, c.want) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(found, "\n"), strings.Join(c.want, "\n"))
			}
			audited := Decode[page.Compatibility](SharedPhone(t).Open(site).Call("audit", Args{"kind": "compat"}))
			if len(audited.Findings) == 0 || place(audited.Findings[0].Source) != c.lacked {
				t.Errorf("the audit found %+v", audited.Findings)
			}
		})
	}
}

func placesIn(checked check.Page, place func(*rules.Line) string) (places []string) {
	for _, f := range checked.Findings {
		if f.IsProblem() {
			places = append(places, fmt.Sprint(f.Element, " ", place(f.Source), " ", place(f.Style)))
		}
	}
	return places
}
