package secret

import (
	"fmt"
	"testing"
)

func TestSecretsAreMaskedInEverySpelling(t *testing.T) {
	var m Masker
	m.Add(`p&ss "w/rd"`, "${PASS}")
	m.Add("80", "${PORT}")
	for _, typed := range []string{"ann:bare@x.test", "http://ann:a/b#c@x.test/", "localhost:3000/@ann", "http://x.test/a:b@c"} {
		m.AddAddress(typed)
	}
	for text, want := range map[string]string{
		`holds p&ss "w/rd".`:               "holds ${PASS}.",
		`holds "p&ss \"w/rd\""`:            `holds "${PASS}"`,
		"/login?p=p%26ss+%22w%2Frd%22":     "/login?p=${PASS}",
		"/login?p=p%26ss%20%22w%2Frd%22":   "/login?p=${PASS}",
		"localhost:80 at 180 px":           "localhost:${PORT} at 180 px",
		"see http://ann:s3@cret@x.test/a":  "see http://ann:***@x.test/a",
		"ann:bare@x.test failed":           "ann:***@x.test failed",
		"http://ann:a/b#c@x.test/":         "http://ann:***@x.test/",
		"localhost:3000/@ann":              "localhost:3000/@ann",
		"http://x.test:81/a:b@c ann@x.org": "http://x.test:81/a:b@c ann@x.org",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestEveryFieldOfAResultIsMasked(t *testing.T) {
	type level string
	type inner struct{ Name string }
	value := struct {
		Level  level
		Rule   string
		List   []inner
		Names  map[string]inner
		Absent *inner
		Bytes  []byte
	}{"error", "error", []inner{{"an error"}}, map[string]inner{"#error": {"error"}}, nil, []byte{1}}
	var m Masker
	m.Add("error", Hidden)
	m.Fields(&value, "Rule")
	if got, want := fmt.Sprint(value), "{error error [{an ***}] map[#***:{***}] <nil> [1]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
