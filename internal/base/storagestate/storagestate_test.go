package storagestate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesAreReadOrRefusedWithoutShowingAValue(t *testing.T) {
	for text, want := range map[string]string{
		`{"cookies": [{"name": "a", "value": "hush", "domain": ".x.test", "path": "/p", "expires": 2e9, "httpOnly": true, "secure": true,
			"sameSite": "None", "partitionKey": "k"}], "origins": []}`: "{a hush .x.test /p 2e+09 true true None }",
		"\ufeff{\"cookies\":\r\n[{\"name\": \"a\", \"url\": \"http://X.test:1/p/q\", \"sameSite\": \"strict\"}]}": "{a  x.test /p/ -1 false false Strict }",
		`{"origins": [{"origin": "HTTP://X.test:80/", "localStorage": [{"name": "k", "value": "v"}]}]}`:           "{http://x.test [{k v}] [] []}",
		`{"session": "hush"}`:                                           "has neither",
		`[{"name": "a", "value": "hush"}]`:                              "line 1: the file cannot be a JSON array",
		"{\"cookies\": [\n{\"value\": \"hush\",}]}":                     "line 2: this is not JSON",
		`{"cookies": [{"name": "a", "value": "hush"}]}`:                 "cookie 1 (a) needs a domain",
		`{"cookies": [{"name": "a", "domain": "localhost:3000"}]}`:      "no scheme or port",
		`{"cookies": [{"name": "a", "domain": "x", "sameSite": "no"}]}`: "not Strict, Lax or None",
		`{"origins": [{"localStorage": []}]}`:                           "origin 1 must be an address",
	} {
		path := filepath.Join(t.TempDir(), "state.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		state, err := Read(path)
		got := fmt.Sprint(state)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || err != nil && strings.Contains(got, "hush") {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}
