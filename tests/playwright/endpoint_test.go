package playwright

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// A client speaks the inspector's protocol to one tab.
type client struct {
	t      *testing.T
	socket *websocket.Conn
	target string
	lastID int
	heard  strings.Builder
}

func connect(t *testing.T, address string) *client {
	t.Helper()
	socket, _, err := websocket.Dial(t.Context(), address, nil) //nolint:bodyclose // The socket has it.
	if err != nil {
		t.Fatal(err)
	}
	socket.SetReadLimit(-1)
	t.Cleanup(func() { _ = socket.CloseNow() })
	c := &client{t: t, socket: socket}
	c.target = Decode[struct {
		Params struct{ TargetInfo struct{ TargetID string } }
	}](c.await("Target.targetCreated")).Params.TargetInfo.TargetID
	return c
}

func (c *client) write(message string) *client {
	c.t.Helper()
	if err := c.socket.Write(c.t.Context(), websocket.MessageText, []byte(message)); err != nil {
		c.t.Fatal(err)
	}
	return c
}

func (c *client) await(phrase string) Answer {
	c.t.Helper()
	for {
		_, message, err := c.socket.Read(c.t.Context())
		if err != nil {
			c.t.Fatalf("waiting for %s: %v", phrase, err)
		}
		c.heard.Write(message)
		if strings.Contains(string(message), phrase) {
			return Answer{T: c.t, Text: string(message)}
		}
	}
}

func (c *client) call(method string, params Args) Answer {
	c.t.Helper()
	c.lastID++
	inner, _ := json.Marshal(Args{"id": c.lastID, "method": method, "params": params})
	outer, _ := json.Marshal(Args{"id": c.lastID, "method": "Target.sendMessageToTarget", "params": Args{"targetId": c.target, "message": string(inner)}})
	return c.write(string(outer)).await(fmt.Sprintf(`{\"id\":%d,`, c.lastID))
}

func get(t *testing.T, address string, headers map[string]string) (int, Answer) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	request.Host = headers["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.StatusCode, Answer{T: t, Text: string(body)}
}

func TestAClientSharesTheTabWithTheToolsAndLeavesItUsable(t *testing.T) {
	site := ServePages(t, map[string]string{"/{$}": `<button onclick="this.textContent = 'Tapped'; console.log('heard')">Go</button>`, "/api": "sent"})
	a := OwnPhone(t).Open(site)
	printed, _ := NewShell(t, a.Name).StartServer("endpoint")
	address, err := url.Parse(printed)
	if err != nil {
		t.Fatal(err)
	}
	list, bearer := "http://"+address.Host+"/json", "Bearer "+address.Query().Get("token")
	for name, headers := range map[string]map[string]string{
		"no token": {}, "a wrong token": {"Authorization": bearer + "x"},
		"another host":   {"Authorization": bearer, "Host": "site.test:" + address.Port()},
		"another origin": {"Authorization": bearer, "Origin": site},
	} {
		if status, _ := get(t, list, headers); status != http.StatusForbidden {
			t.Errorf("%s got %d", name, status)
		}
	}
	// Safari lists a tab's new address some time after the page has loaded.
	var listed Answer
	Eventually(t, func() bool {
		_, listed = get(t, list, map[string]string{"Authorization": bearer})
		return strings.Contains(listed.Text, site)
	})
	tab := Decode[[]struct{ URL, WebSocketDebuggerURL string }](listed.Has(site))[0].WebSocketDebuggerURL

	c := connect(t, tab)
	c.write("{").await("not a command in JSON")
	c.write(`{"id":900}`).await("needs an id and a method")
	c.write(strings.Repeat(" ", 81<<20)).await("larger than 80 MiB")
	c.call("No.such", nil).Has("error")
	c.call("Page.setBootstrapScript", Args{"source": "let ("}).Has("does not parse")
	c.call("Page.setBootstrapScript", Args{"source": "window.theirs = 1"})
	c.call("Page.overrideUserAgent", Args{"value": "Theirs"})
	c.call("Console.enable", nil)
	c.call("Runtime.enable", nil)
	a.Call("reload", nil)
	a.Tap("button").Has("Tapped")
	c.call("Runtime.evaluate", Args{"expression": "navigator.userAgent + theirs"}).Has("Theirs1")
	Answer{T: t, Text: c.heard.String()}.Has("executionContextCreated", "heard").Lacks("ios-safari touch")
	c.call("Console.disable", nil)
	a.JS("console.log('still')")
	a.Call("console_messages", nil).Has("heard", "still")
	if status, refusal := get(t, strings.Replace(tab, "ws", "http", 1), nil); status != http.StatusConflict {
		t.Errorf("a second client got %d: %s", status, refusal.Text)
	}

	// It dies with a request held.
	c.call("Network.setInterceptionEnabled", Args{"enabled": true})
	c.call("Network.addInterception", Args{"url": "api", "stage": "request", "isRegex": true})
	a.JS("void (window.asked = fetch('/api').then((r) => r.text()))")
	c.await("Network.requestIntercepted")
	_ = c.socket.CloseNow()
	a.JS("asked").Has("sent")
	connect(t, tab).call("Runtime.evaluate", Args{"expression": "6 * 7"}).Has("42")
	a.Call("reload", nil)
	a.JS("['theirs' in window, navigator.userAgent.includes('iPhone')]").Is("[false,true]")
}
