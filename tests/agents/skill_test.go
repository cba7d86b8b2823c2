package agents

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// serveShop is the app that the skill's examples speak of.
func serveShop(t *testing.T) string {
	const style = `<style>input, button { font-size: 16px }</style>`
	site := http.NewServeMux()
	site.Handle("GET /login", HTMLPage(style+`<form method=post><label>Email <input name=email type=email></label>
		<label>Password <input name=password type=password></label><button>Sign in</button></form>`))
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: r.FormValue("email") + "/" + r.FormValue("password"), HttpOnly: true})
		http.Redirect(w, r, "/account", http.StatusSeeOther)
	})
	site.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "session=ann@example.com/secret" {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		HTMLPage(style+`<h1>Welcome</h1><input type=search aria-label=Search><p id=orders></p><button onclick="fetch('/api/orders')
			.then(async (r) => orders.textContent = r.ok ? await r.text() : 'Could not load')">Load orders</button>`)(w, r)
	})
	site.HandleFunc("/api/orders", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "3 orders") })
	return Serve(t, site)
}

func TestEveryCommandOfTheInstalledSkillSucceeds_Slow(t *testing.T) {
	name, second := NewPhoneName(), NewPhoneName()
	sh := NewShell(t, name)
	t.Cleanup(func() {
		sh.Run(0, "stop")
		sh.Run(0, "stop", "--name", second)
	})
	installer := Shell{T: t, Dir: sh.Dir, Env: []string{"HOME=" + sh.Dir}}
	installer.Run(0, "setup", "--skill", "--client", "claude-code", "--yes")
	skill := FileText(t, filepath.Join(sh.Dir, ".claude/skills/ios-safari/SKILL.md")).Has("name: ios-safari\ndescription: ", "write `"+Binary+"`")

	ours := strings.NewReplacer("localhost:3000", strings.TrimPrefix(serveShop(t), "http://"), "--name second", "--name "+second)
	for _, example := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(skill.Text, -1) {
		script := exec.Command("sh", "-exc", ours.Replace(example[1]))
		script.Dir, script.Env = sh.Dir, append(slices.Clone(sh.Env), "PATH="+filepath.Dir(Binary)+":"+os.Getenv("PATH"))
		if out, err := script.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
	}
	for _, made := range []string{"report/report.html", "screen.png", "login.json"} {
		if _, err := os.Stat(filepath.Join(sh.Dir, made)); err != nil {
			t.Error(err)
		}
	}
}
