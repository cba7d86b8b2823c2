package reading

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestJSReturnsAnyValueSensibly(t *testing.T) {
	phone := SharedPhone(t).Show(`<p id="p" class="a">Hello</p>`)
	for expression, want := range map[string]string{
		`1 + 1`:                         `2`,
		`0.1 + 0.2`:                     `0.30000000000000004`,
		`"</script>\u001b'🏠"`:           `"</script>\u001b'🏠"`,
		`null`:                          `null`,
		`undefined`:                     `"undefined"`,
		`[NaN, -Infinity, 12n]`:         `["NaN","-Infinity","12n"]`,
		`{a: 1, b: [true]}`:             `{"a":1,"b":[true]}`,
		`var o = {}; o.self = o; o`:     `{"self":"[Circular]"}`,
		`var x = {}; [x, x]`:            `[{},{}]`,
		`p`:                             `"<p id=\"p\" class=\"a\">Hello</p>"`,
		`new Map([[1, new Set([2])]])`:  `[[1,[2]]]`,
		`new Date(0)`:                   `"1970-01-01T00:00:00.000Z"`,
		`[window, function named() {}]`: `["[Window]","[Function named]"]`,
		`new DOMPoint(1, 2)`:            `{"x":1,"y":2,"z":0,"w":1}`,
		`({get bad() { throw 'no' }})`:  `{"bad":"[Threw no]"}`,
		`1 // a comment`:                `1`,
	} {
		phone.JS(expression).Is(want)
	}
	phone.JS(`new Promise(done => setTimeout(done, 20, {late: 1}))`).Is(`{"late":1}`)
	phone.Call("js", Args{"expression": `Promise.resolve(1)`, "await_promise": false}).Is(`"[Promise]"`)
}

func TestJSReportsAThrowWithItsStack(t *testing.T) {
	phone := SharedPhone(t).Show("<script>function explode() { throw new RangeError('too far') }</script>")
	phone.Fails("js", Args{"expression": "explode()"}, "RangeError: too far", "explode@http://localhost").Lacks("dispatch")
	phone.Fails("js", Args{"expression": "Promise.reject(new Error('later'))", "await_promise": true}, "Error: later")
	phone.Fails("js", Args{"expression": "throw {code: 7}"}, `{"code":7}`)
	phone.Fails("js", Args{"expression": "1 +"}, "SyntaxError")
	phone.Fails("js", Args{"expression": "new Promise(() => {})", "timeout": 0.3}, "did not answer", "300ms")
	phone.Fails("js", Args{"expression": "new Promise(() => location.reload())"}, "navigated away")
}

func TestJSCutsAHugeValueAndSaysSo(t *testing.T) {
	phone := SharedPhone(t).Show("")
	for _, huge := range []string{`'x'.repeat(50e6)`, `'"'.repeat(1e6)`, `new Array(1e8)`} {
		cut := phone.JS(huge).Has(`"truncated":true`, "max_chars")
		if len(cut.Text) > 25_000 {
			t.Errorf("%s gave %d characters", huge, len(cut.Text))
		}
	}
	// This is over the size at which Safari sends a message in chunks, and a chunk ends inside a character.
	whole := Decode[string](phone.Call("js", Args{"expression": `'€'.repeat(1e6)`, "max_chars": 4e6}))
	if whole != strings.Repeat("€", 1e6) {
		t.Errorf("got %d bytes", len(whole))
	}
}

func TestJSWorksUnderAStrictPolicy(t *testing.T) {
	phone := SharedPhone(t).Open(Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'")
		HTMLPage("<title>strict</title>")(w, r)
	})))
	phone.JS("document.title").Is(`"strict"`)
}

func TestInspectorTools(t *testing.T) {
	phone := SharedPhone(t).Show("<title>Listed</title><script>kept = 42</script>")
	phone.JS("navigator.userAgent").Has("iPhone OS", "Version/")
	Eventually(t, func() bool { return strings.Contains(phone.Call("inspector_pages", nil).Text, `"title":"Listed"`) })
	phone.Call("inspector_pages", nil).Has(`"index":0`, `"type":"WIRTypeWebPage"`, `"url":"http://localhost:`)
	phone.Call("inspector_raw", Args{"method": "Runtime.evaluate", "params": Args{"expression": "kept"}}).Has(`"value":42`)
	phone.Fails("inspector_raw", Args{"method": "Nothing.here"}, "Nothing.here")
	phone.Call("inspector_close", nil)
	phone.JS("kept").Is("42")
	phone.Fails("js", Args{"expression": "1", "page": 30, "wait": 0.1}, "no page 30")
}
