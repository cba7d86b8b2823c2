package tests

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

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
	fill := func(selector, value string) args { return args{"fill": args{"selector": selector, "value": value}} }
	press := func(name string) args { return args{"tap_element": `role=button[name="` + name + `"]`} }
	await := func(text string) args { return args{"wait": args{"text": text}} }

	a := ownPhone(t, "--allow-hosts", "127.0.0.1")
	a.call("batch", args{"steps": []args{
		{"open_url": server.URL + "/user/sign_up"},
		{"type_text": args{"selector": "label=Username", "text": "zoe"}},
		fill("label=Email Address", "zoe@example.com"), fill("label=Password", gitea.Password), fill("label=Confirm Password", gitea.Password),
		press("Register Account"), await("Account was successfully created"),

		{"open_url": server.URL + "/repo/create"},
		fill("label=Repository Name", "app"), {"tap_element": "label=Make repository private"}, press("Create Repository"), await("Quick Guide"),

		{"open_url": server.URL + "/zoe/app/issues/new"},
		fill("placeholder=Title", "It crashes"), fill("placeholder=Leave a comment", "See the log."),
		{"upload": args{"selector": "text=Drop files or click here to upload", "paths": []string{attachment}}}, await("Copy link"),
		press("Create Issue"), {"wait": args{"url": "/issues/1", "text": "crash log.zip"}},
		{"storage": args{"action": "save", "path": login}},
	}}).lacks(gitea.Password)

	fresh := ownPhone(t, "--allow-hosts", "127.0.0.1")
	fresh.call("storage", args{"action": "load", "path": login})
	fresh.call("open_url", args{"url": server.URL + "/zoe/app/issues/1"}).has("It crashes", `"status":200`)
	fresh.tap("text=crash log.zip")
	saved := decode[[]struct{ Name, Path string }](fresh.call("downloads", nil))
	if len(saved) != 1 || saved[0].Name != "crash log.zip" {
		t.Fatalf("the downloads are %v", saved)
	}
	if got, err := os.ReadFile(saved[0].Path); err != nil || !bytes.Equal(got, attached) {
		t.Errorf("%d bytes came back of %d: %v", len(got), len(attached), err)
	}
	// It was the login that let it in.
	fresh.open(server.URL).call("cookies", args{"action": "clear"})
	fresh.call("open_url", args{"url": server.URL + "/zoe/app/issues/1"}).has(`"status":404`)
}
