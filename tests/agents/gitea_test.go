package agents

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/gitea"
)

// A whole job on other people's software, with nothing but the tools.
func TestAnAgentSignsUpOnGiteaAndComesBackForItsAttachment_Slow(t *testing.T) {
	server, err := gitea.Start(t.Context(), "../.ci/tool", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	dir, attached := t.TempDir(), make([]byte, 300_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(attached)
	attachment, login := filepath.Join(dir, "crash log.zip"), filepath.Join(dir, "login.json")
	if err := os.WriteFile(attachment, attached, 0o600); err != nil {
		t.Fatal(err)
	}
	fill := func(selector, value string) Args { return Args{"fill": Args{"selector": selector, "value": value}} }
	press := func(name string) Args { return Args{"tap_element": `role=button[name="` + name + `"]`} }
	await := func(text string) Args { return Args{"wait": Args{"text": text}} }

	a := OwnPhone(t, "--allow-hosts", "127.0.0.1")
	a.Call("batch", Args{"steps": []Args{
		{"open_url": server.URL + "/user/sign_up"},
		{"type_text": Args{"selector": "label=Username", "text": "zoe"}},
		fill("label=Email Address", "zoe@example.com"), fill("label=Password", gitea.Password), fill("label=Confirm Password", gitea.Password),
		press("Register Account"), await("Account was successfully created"),

		{"open_url": server.URL + "/repo/create"},
		fill("label=Repository Name", "app"), {"tap_element": "label=Make repository private"}, press("Create Repository"), await("Quick Guide"),

		{"open_url": server.URL + "/zoe/app/issues/new"},
		fill("placeholder=Title", "It crashes"), fill("placeholder=Leave a comment", "See the log."),
		{"upload": Args{"selector": "text=Drop files or click here to upload", "paths": []string{attachment}}}, await("Copy link"),
		press("Create Issue"), {"wait": Args{"url": "/issues/1", "text": "crash log.zip"}},
		{"storage": Args{"action": "save", "path": login}},
	}}).Lacks(gitea.Password)

	fresh := OwnPhone(t, "--allow-hosts", "127.0.0.1")
	fresh.Call("storage", Args{"action": "load", "path": login})
	fresh.Call("open_url", Args{"url": server.URL + "/zoe/app/issues/1"}).Has("It crashes", `"status":200`)
	fresh.Tap("text=crash log.zip")
	saved := Decode[[]struct{ Name, Path string }](fresh.Call("downloads", nil))
	if len(saved) != 1 || saved[0].Name != "crash log.zip" {
		t.Fatalf("the downloads are %v", saved)
	}
	if got, err := os.ReadFile(saved[0].Path); err != nil || !bytes.Equal(got, attached) {
		t.Errorf("%d bytes came back of %d: %v", len(got), len(attached), err)
	}
	// It was the login that let it in.
	fresh.Open(server.URL).Call("cookies", Args{"action": "clear"})
	fresh.Call("open_url", Args{"url": server.URL + "/zoe/app/issues/1"}).Has(`"status":404`)
}
