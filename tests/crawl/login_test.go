package crawl

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const phonePage = PageHead + SoundFields

// fieldsOf lists each page's fields, or its error.
func fieldsOf(run check.Run) string {
	var pages []string
	for _, page := range run.Pages {
		seen := []string{page.Error}
		for _, field := range page.Fields {
			seen = append(seen, field.Field.Selector)
		}
		pages = append(pages, strings.TrimSpace(strings.Join(seen, " ")))
	}
	return strings.Join(pages, " | ")
}

// storedFields draws a field for each place in which the page finds its login.
const storedFields = `<body><script>
	const draw = (id) => document.body.append(Object.assign(document.createElement('input'), {id}));
	if (localStorage.token === 'kept') draw('local');
	if (localStorage.visited || document.cookie.includes('visited')) draw('leftover');
	localStorage.visited = 1; document.cookie = 'visited=1';
</script>`

func TestCheckLogsInOnceForEveryScreen_Slow(t *testing.T) {
	var logins atomic.Int32
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch session, _ := r.Cookie("session"); {
		case r.Method == http.MethodPost && r.FormValue("password") == "open sesame":
			logins.Add(1)
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3ss10n-value", Path: "/app", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			fmt.Fprint(w, phonePage, `<script>localStorage.token = 'kept'; sessionStorage.tab = 'kept';
				const opening = indexedDB.open('auth');
				opening.onupgradeneeded = () => opening.result.createObjectStore('users').put({name: 'ann'}, 'me');</script>Welcome`)
		case r.URL.Path == "/login" || session == nil:
			fmt.Fprint(w, phonePage, `<form method="post" action="/login"><input id="password" name="password"></form>
				<script>setTimeout(() => document.forms[0].innerHTML += '<button>Go</button>', 0)</script>`)
		case r.URL.Path == "/app/sheet":
			fmt.Fprint(w, phonePage, `<input id="behind"><button id="edit" onclick="sheet.showModal()">Edit</button>
				<dialog id="sheet"><button>Close</button><input id="street" aria-label="For open sesame, s3ss10n-value" style="font-size: 13px"></dialog>`)
		default:
			fmt.Fprint(w, phonePage, storedFields, `<script>if (sessionStorage.tab) draw('session');
				indexedDB.open('auth').onsuccess = ({target}) => (target.result.transaction('users').objectStore('users').get('me').onsuccess =
					({target}) => draw(target.result.name));</script>`)
		}
	}))
	config := SaveFile(t, "screens.yaml", "\ufeff"+strings.ReplaceAll(`base: `+site+`
setup:
  - open_url: /login
  - fill: {selector: "#password", value: "${CHECK_PASSWORD}"}
  - tap_element: button
screens:
  - /app/one
  - url: /app/sheet
    name: The sheet
    steps: [tap_element: "#edit"]
    ignore: input-zoom
  - url: /app/sheet
    steps: [assert: {text: Nowhere}]
`, "\n", "\r\n"))
	CheckCLI(t, CouldNotRun, "--config", config).Has("screens.yaml, line 4", "CHECK_PASSWORD is not set")
	t.Setenv("CHECK_PASSWORD", "open sesame")
	report := CheckCLI(t, CouldNotRun, "--config", config, "/app/two", TwoJobs(), "--no-probe", "--json")
	run := Decode[check.Run](report.Has("For ${CHECK_PASSWORD}").Lacks("sesame"))
	pages := strings.Split(fieldsOf(run), " | ")
	if pages[0] != "#local #session #ann" || pages[1] != "#street" || !strings.Contains(pages[2], "the step on line 13, assert, failed") {
		t.Errorf("checked %q", pages)
	}
	if logins.Load() != 1 || run.Pages[1].Screen != "The sheet" || run.Pages[1].Verdict != check.OK {
		t.Errorf("%d logins, and the sheet is %+v", logins.Load(), run.Pages[1])
	}
	if DeviceName == "sim" && (pages[3] != pages[0] || strings.Contains(report.Text, "s3ss10n")) {
		t.Errorf("a later page had %s, or the session is in the report", pages[3])
	}
}

func TestCheckSendsAHeaderToItsOriginAndNoFurther(t *testing.T) {
	var mu sync.Mutex
	var third, own []string
	note := func(list *[]string, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		*list = append(*list, strings.TrimSpace(fmt.Sprint(r.Method, " ", r.URL.Path, r.Header["X-Key"], " ", string(body))))
	}
	other := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		note(&third, r)
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "*")
	}))
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		note(&own, r)
		switch {
		case r.Header.Get("X-Key") != "top-secret" || !strings.Contains(r.Header.Get("Cookie"), "session=saved"):
			http.Error(w, "who are you?", http.StatusForbidden)
		case r.URL.Path == "/app":
			http.SetCookie(w, &http.Cookie{Name: "hop", Value: "1"})
			http.Redirect(w, r, "/app/", http.StatusFound)
		case r.URL.Path == "/app/":
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprintf(w, `%s<script src="/old.js"></script><img src="%s/direct"><img src="/away/image"><iframe src="/away/frame" hidden></iframe>
				<script>fetch('/away/post', {method: 'POST', body: 'héllo'}).then(() => draw('posted'))</script>`, strings.Replace(phonePage, `<meta charset="utf-8">`, "", 1)+storedFields, other)
		case r.URL.Path == "/old.js":
			http.Redirect(w, r, "/new.js", http.StatusMovedPermanently)
		case r.URL.Path == "/new.js":
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `if (document.cookie.includes('hop=1')) draw('script')`)
		default:
			http.Redirect(w, r, other+r.URL.Path, http.StatusTemporaryRedirect)
		}
	}))
	storage := SaveFile(t, "state.json", fmt.Sprintf(`{"cookies": [{"name": "session", "value": "saved", "url": %q, "httpOnly": true}],
		"origins": [{"origin": %[1]q, "localStorage": [{"name": "token", "value": "kept"}]}]}`, site))
	run := Decode[check.Run](CheckCLI(t, Fine, site+"/app", "--header", "x-key: top-secret", "--storage", storage, "--no-probe", "--json"))
	if got := fieldsOf(run); got != "#local #script #posted" {
		t.Errorf("checked %s", got)
	}
	mu.Lock()
	defer mu.Unlock()
	slices.Sort(third)
	if want := []string{"GET /away/frame[]", "GET /away/image[]", "GET /direct[]", "POST /away/post[] héllo"}; !slices.Equal(slices.Compact(third), want) {
		t.Errorf("the other origin got %q, want %q", third, want)
	}
	if at := slices.IndexFunc(own, func(request string) bool { return !strings.Contains(request, "[top-secret]") }); at >= 0 {
		t.Errorf("%s had no header", own[at])
	}
}

func TestInsecureAcceptsACertificateOnlyWhenAsked_Slow(t *testing.T) {
	OnlyOnSim(t)
	server := httptest.NewUnstartedServer(HTMLPage(SoundFields + `<input>`))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	for _, flags := range [][]string{{"--no-probe"}, {"--header", "X-Key: 1"}} {
		CheckCLI(t, CouldNotRun, append(flags, server.URL)...).Has("certificate")
		CheckCLI(t, Fine, append(flags, server.URL, "--insecure")...)
	}
	CheckCLI(t, CouldNotRun, server.URL, "--insecure", "--device", "sim-vm").Has("--insecure is for the sim device")
}

func TestCheckUsesTheSharedPhoneAsItStands(t *testing.T) {
	phone := SharedPhone(t)
	site := ServePage(t, SoundFields+storedFields)
	phone.Open(site)
	phone.Call("js", Args{"expression": `localStorage.token = 'kept'; draw('walked')`})
	shell := NewShell(t, phone.Name)
	for want, arguments := range [][]string{{}, {site}} {
		run := Decode[check.Run](shell.Run(0, append([]string{"check", "--shared", "--json"}, arguments...)...))
		if got := fieldsOf(run); got != []string{"#walked", "#local #leftover"}[want] || run.Pages[0].URL != site {
			t.Errorf("with %q it checked %s at %s", arguments, got, run.Pages[0].URL)
		}
	}
}
