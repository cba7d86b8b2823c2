package tests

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
)

// serveShop is the app that the skill's examples speak of.
func serveShop(t *testing.T) string {
	const style = `<style>input, button { font-size: 16px }</style>`
	site := http.NewServeMux()
	site.Handle("GET /login", htmlPage(style+`<form method=post><label>Email <input name=email type=email></label>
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
		htmlPage(style+`<h1>Welcome</h1><input type=search aria-label=Search><p id=orders></p><button onclick="fetch('/api/orders')
			.then(async (r) => orders.textContent = r.ok ? await r.text() : 'Could not load')">Load orders</button>`)(w, r)
	})
	site.HandleFunc("/api/orders", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "3 orders") })
	return serve(t, site)
}

func TestEveryCommandOfTheInstalledSkillSucceeds_Slow(t *testing.T) {
	name, second := newPhoneName(), newPhoneName()
	sh := newShell(t, name)
	t.Cleanup(func() {
		sh.run(0, "stop")
		sh.run(0, "stop", "--name", second)
	})
	installer := shell{t, sh.dir, []string{"HOME=" + sh.dir}}
	installer.run(0, "setup", "--skill", "--client", "claude-code", "--yes")
	skill := fileText(t, filepath.Join(sh.dir, ".claude/skills/ios-safari/SKILL.md")).has("name: ios-safari\ndescription: ", "write `"+binary+"`")

	ours := strings.NewReplacer("localhost:3000", strings.TrimPrefix(serveShop(t), "http://"), "--name second", "--name "+second)
	for _, example := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(skill.text, -1) {
		script := exec.Command("sh", "-exc", ours.Replace(example[1]))
		script.Dir, script.Env = sh.dir, append(slices.Clone(sh.env), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
		if out, err := script.CombinedOutput(); err != nil {
			t.Fatalf("%v:\n%s", err, out)
		}
	}
	for _, made := range []string{"report/report.html", "screen.png", "login.json"} {
		if _, err := os.Stat(filepath.Join(sh.dir, made)); err != nil {
			t.Error(err)
		}
	}
}
