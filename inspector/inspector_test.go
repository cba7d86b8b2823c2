package inspector_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/sim"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

// phone is real WebKit behind the real relay. The tests take turns on it.
var phone *sim.Sim

var emptyPage string

func openFirstTab() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	link := must(relay.Dial(ctx, phone.RelayAddr(), phone.Token()))
	client := inspector.NewClient(inspector.RelayTransport(link))
	defer client.Close()
	openTab(ctx, client, link, emptyPage+"/first")
}

// openTab waits for the title, since a tab is listed before its page has loaded.
func openTab(ctx context.Context, client *inspector.Client, link *relay.Client, url string) {
	must(0, link.OpenURL(ctx, url))
	must(client.WaitPages(ctx, func(pages []inspector.Page) bool {
		return slices.ContainsFunc(pages, func(p inspector.Page) bool { return p.URL == url && p.Title != "" })
	}))
}

func TestMain(m *testing.M) {
	sim.RunIfChild()
	dir, err := os.MkdirTemp("", "inspector")
	if err == nil {
		phone, err = sim.Start(context.Background(), sim.Config{Dir: dir, CacheDir: filepath.Join(dir, "cache"), Handset: keyboard.IPhoneX()})
	}
	if err != nil {
		panic(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<title>Empty</title>") }))
	emptyPage = site.URL
	openFirstTab()
	status := m.Run()
	site.Close()
	if err := errors.Join(phone.Close(), os.RemoveAll(dir)); err != nil {
		panic(err)
	}
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func connect(t *testing.T) (*inspector.Client, *relay.Client) {
	link := must(relay.Dial(patient(t), phone.RelayAddr(), phone.Token()))
	client := inspector.NewClient(inspector.RelayTransport(link))
	t.Cleanup(func() { _ = client.Close() })
	return client, link
}

func tabs(t *testing.T, client *inspector.Client, count int) []inspector.Page {
	return must(client.WaitPages(patient(t), func(pages []inspector.Page) bool { return len(pages) >= count }))
}

// attach attaches to the newest tab, and leaves it held, as a frontend that dies would.
func attach(t *testing.T, options inspector.Options) (*inspector.Session, *relay.Client) {
	client, link := connect(t)
	listed := tabs(t, client, 1)
	return must(client.Attach(patient(t), listed[len(listed)-1], options)), link
}

func evaluate(t *testing.T, session *inspector.Session, source string) string {
	t.Helper()
	value, err := session.Evaluate(patient(t), inspector.Script{Source: source})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return string(value.JSON)
}

func TestAPageHeldByADeadFrontendIsFreedAndAttached(t *testing.T) {
	for n := range 3 {
		session, link := attach(t, inspector.Options{})
		if got := evaluate(t, session, "window.visits = (window.visits ?? 0) + 1"); got != fmt.Sprint(n+1) {
			t.Fatalf("visit %d read %s", n+1, got)
		}
		_ = link.Close()
	}
}

func TestAnswersGoToTheirOwnCallAndTab(t *testing.T) {
	client, link := connect(t)
	openTab(patient(t), client, link, emptyPage+"/second")
	var calls sync.WaitGroup
	for tab, listed := range tabs(t, client, 2) {
		session := must(client.Attach(patient(t), listed, inspector.Options{}))
		evaluate(t, session, fmt.Sprintf("window.tab = %d", tab))
		for n := range 50 {
			calls.Go(func() {
				value, err := session.Evaluate(patient(t), inspector.Script{Source: fmt.Sprintf("tab * 100 + %d", n)})
				if err != nil || string(value.JSON) != fmt.Sprint(tab*100+n) {
					t.Errorf("call %d on tab %d got %s, %v", n, tab, value.JSON, err)
				}
			})
		}
	}
	calls.Wait()
}

func TestSetupReachesANewProcessBeforeItsFirstScript(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><script>console.log('saw ' + window.early)</script>")
	}))
	defer site.Close()
	var swaps atomic.Int32
	logged := make(chan string, 10)
	session, _ := attach(t, inspector.Options{
		Setup: func() []inspector.Command {
			return []inspector.Command{
				{Method: "Page.enable"}, {Method: "Console.enable"},
				{Method: "Page.setBootstrapScript", Params: inspector.Params{"source": "window.early = 'setup'"}},
			}
		},
		OnEvent: func(event inspector.Event) {
			if event.Method == "Target.didCommitProvisionalTarget" {
				swaps.Add(1)
			}
			if strings.Contains(string(event.Params), `"text":"saw `) {
				logged <- string(event.Params)
			}
		},
	})
	for _, url := range []string{site.URL, strings.Replace(site.URL, "127.0.0.1", "localhost", 1)} {
		// A newer WebKit has no Page.navigate.
		leave := inspector.Params{"expression": fmt.Sprintf("void setTimeout(() => { location = %q })", url)}
		if err := session.Call(patient(t), "Runtime.evaluate", leave, nil); err != nil {
			t.Fatal(err)
		}
		select {
		case line := <-logged:
			if !strings.Contains(line, "saw setup") {
				t.Errorf("%s logged %s", url, line)
			}
		case <-patient(t).Done():
			t.Fatalf("%s logged nothing", url)
		}
	}
	if got := evaluate(t, session, "location.hostname"); got != `"localhost"` || swaps.Load() == 0 {
		t.Errorf("ended on %s after %d process swaps", got, swaps.Load())
	}
}

func TestAChunkedAnswerIsJoinedBeforeItIsDecoded(t *testing.T) {
	session, _ := attach(t, inspector.Options{})
	got := must(session.Evaluate(patient(t), inspector.Script{Source: "'abc'.repeat(2e6)"}))
	if string(got.JSON) != `"`+strings.Repeat("abc", 2e6)+`"` {
		t.Errorf("got %d bytes", len(got.JSON))
	}
}

func TestPromisesThrowsAndRefusals(t *testing.T) {
	session, _ := attach(t, inspector.Options{})
	await := func(source string) (inspector.Value, error) {
		return session.Await(patient(t), must(session.Evaluate(patient(t), inspector.Script{Source: source})))
	}
	if value := must(await("new Promise(done => setTimeout(done, 10, [1]))")); string(value.JSON) != "[1]" {
		t.Errorf("got %s", value.JSON)
	}
	_, err := await("Promise.reject(new TypeError('no'))")
	if thrown, ok := errors.AsType[*inspector.ScriptError](err); !ok || thrown.Description != "TypeError: no" {
		t.Errorf("a rejection gave %v", err)
	}
	err = session.Call(patient(t), "Input.dispatchTouchEvent", nil, nil)
	if refused, ok := errors.AsType[*inspector.CommandError](err); !ok || refused.Code != -32601 {
		t.Errorf("an unknown command gave %v", err)
	}
}

func TestAWaitingCallEndsAtItsDeadlineOrWithTheLink(t *testing.T) {
	session, link := attach(t, inspector.Options{})
	never := must(session.Evaluate(patient(t), inspector.Script{Source: "new Promise(() => {})"}))
	briefly, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := session.Await(briefly, never); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("at the deadline got %v", err)
	}
	time.AfterFunc(50*time.Millisecond, func() { _ = link.Close() })
	if _, err := session.Await(patient(t), never); !errors.Is(err, inspector.ErrLinkDown) {
		t.Errorf("with the link cut got %v", err)
	}
}

func Example() {
	ctx := context.Background()
	// phone is a simulator here. A guest's relay is reached in the same way.
	link, err := relay.Dial(ctx, phone.RelayAddr(), phone.Token())
	if err != nil {
		panic(err)
	}
	client := inspector.NewClient(inspector.RelayTransport(link))
	defer client.Close()

	pages, err := client.WaitPages(ctx, func(pages []inspector.Page) bool { return len(pages) > 0 })
	if err != nil {
		panic(err)
	}
	session, err := client.Attach(ctx, pages[0], inspector.Options{})
	if err != nil {
		panic(err)
	}
	defer session.Close()

	value, err := session.Evaluate(ctx, inspector.Script{Source: "screen.width + 'x' + screen.height"})
	fmt.Println(string(value.JSON), err)
	// Output: "375x812" <nil>
}
