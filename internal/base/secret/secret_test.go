package secret

import (
	"fmt"
	"strings"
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

func expect(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if want == "" {
			want = text
		}
		if got := mask(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestAnAddressNamesItsOwnSecrets(t *testing.T) {
	var m Masker
	expect(t, m.Text, map[string]string{
		"at /a?x=1&access_token=abc.":         "at /a?x=1&access_token=***.",
		"/cb#id_token=abc&state=1":            "/cb#id_token=***&state=1",
		"/go?next=%2Fa%3Ftoken%3Dabc%26b%3D1": "/go?next=%2Fa%3Ftoken%3D***%26b%3D1",
		"/go?next=/a?pwd=abc":                 "/go?next=/a?pwd=***",
		"/a?code=4f9a77c1&key=price":          "/a?code=***&key=price",
		"sent Bearer abc123def456":            "sent Bearer ***",
		"/a?code=US&token=&q=token":           "",
		"/a?token=${TOKEN}":                   "",
	})
}

func TestTokensAreLearntAndOrdinaryValuesAreNot(t *testing.T) {
	var m Masker
	m.AddFrom("http://x.test/?access_token=URL%2Btoken123&page=second-page")
	m.AddFrom(`{"refreshToken":"r3fresh-me","token_type":"Bearer","password":"Enter your password"}`)
	m.AddHeader("X-Session-Id", "SESSIONhdr123")
	m.AddHeader("Authorization", "Token header-secret")
	m.AddHeader("Access-Control-Allow-Credentials", "true")
	m.AddStored("_app", "9f86d081884c7d65")
	m.AddStored("last", "iphone-15-pro")
	m.Add("open sesame", "${PASS}")
	m.AddFrom("password=open+sesame")
	expect(t, m.Text, map[string]string{
		"URL+token123 r3fresh-me SESSIONhdr123 header-secret 9f86d081884c7d65": "*** *** *** *** ***",
		"For open sesame": "For ${PASS}",
		"cut 9f86d081…":   "cut ***…",
		"second-page Bearer Enter your password true iphone-15-pro": "",
	})
}

func TestWhatWasTypedIsMaskedAndTheWordsOnTheWayAreNot(t *testing.T) {
	var m Masker
	typeIn := func(field, text string) {
		for i := range len(text) {
			m.Edit(field, Known{Value: text[:i+1], StandIn: Hidden}, false)
		}
	}
	typeIn("a", "formatted1")
	typeIn("b", "password")
	typeIn("card", "4242 4242 4242 4241")
	typeIn("cvc", "375")
	m.Edit("pin", Known{Value: "7391", StandIn: Hidden}, true)
	m.Edit("pin", Known{Value: "73915", StandIn: Hidden}, false)
	expect(t, m.Text, map[string]string{
		"formatted1 4242424242424241 7391 73915": "*** *** *** ***",
		"#password got password=password":        "#password got password=***",
		"for a form, format 3750":                "",
	})
	expect(t, func(text string) string { return m.JSON(text, "type") }, map[string]string{
		`{"width":375,"password":"375","type":"password","pin":7391,"formatted1":1}`: `{"width":375,"password":"***","type":"password","pin":"***","***":1}`,
	})
}

func TestAFloodOfTokensPushesOutNoPassword(t *testing.T) {
	var m Masker
	m.Edit("field", Known{Value: "hunter2", StandIn: Hidden}, true)
	for i := range 2 * maxKnown {
		m.AddNamed("token", fmt.Sprintf("%08d-token", i))
	}
	if got := m.Text("hunter2 00009999-token"); got != "*** ***" || len(m.All()) != maxKnown {
		t.Errorf("got %s, and %d secrets", got, len(m.All()))
	}
}

func BenchmarkMaskingALog(b *testing.B) {
	var m Masker
	for i := range 200 {
		m.AddNamed("token", fmt.Sprintf("%x-token", i*7919*7919))
	}
	log := strings.Repeat(`{"url":"http://localhost:3000/assets/index.js?v=12&q=a%20b","text":"said \"hello\""}`, 1000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		m.JSON(log)
	}
}
