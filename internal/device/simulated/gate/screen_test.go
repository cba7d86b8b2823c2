package gate

import (
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/iossafari/ios-safari/internal/device"
)

// phoneBehind is a client that, as the simulator does, accepts whatever certificate its screener shows.
func phoneBehind(t *testing.T, insecure bool) (*Screener, *http.Client) {
	screener, err := OpenScreener(t.Context(), "127.0.0.1", insecure)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = screener.Close() })
	proxy, _ := url.Parse(screener.URL())
	return screener, &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = io.WriteString(w, r.Method+" "+r.RequestURI+" "+string(body))
}

func post(client *http.Client, url, body string) string {
	response, err := client.Post(url, "text/plain", strings.NewReader(body))
	if err != nil {
		return "failed"
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func TestRequestsAreHeldOnlyWhileScreenedAlsoUnderTLS(t *testing.T) {
	for _, start := range []func(http.Handler) *httptest.Server{httptest.NewServer, httptest.NewTLSServer} {
		server := start(http.HandlerFunc(echo))
		defer server.Close()
		screener, phone := phoneBehind(t, true)
		stop := screener.Screen(func(out device.Outgoing) bool {
			return out == device.Outgoing{Method: "POST", URL: server.URL + "/a?b;c", Body: "write"}
		})
		got := []string{post(phone, server.URL+"/a?b;c", "write"), post(phone, server.URL+"/a?b;c", "read")}
		stop()
		got = append(got, post(phone, server.URL+"/a?b;c", "write"))
		if want := "|POST /a?b;c read|POST /a?b;c write"; strings.Join(got, "|") != want {
			t.Errorf("%s answered %q", server.URL, got)
		}
	}
}

func TestAServerThatCannotBeReachedOrTrustedHasItsCause(t *testing.T) {
	untrusted, dead := httptest.NewTLSServer(http.HandlerFunc(echo)), httptest.NewServer(nil)
	defer untrusted.Close()
	dead.Close()
	screener, phone := phoneBehind(t, false)
	notAllowed := strings.Replace(dead.URL, "127.0.0.1", "localhost", 1)
	for url, cause := range map[string]string{untrusted.URL: "TLS certificate", dead.URL: "Connection refused", notAllowed: "--allow-hosts"} {
		if got := post(phone, url, ""); got != "failed" {
			t.Errorf("%s answered %q", url, got)
		}
		if why := screener.Failure(url + "/page"); why == nil || !strings.Contains(why.Error(), cause) {
			t.Errorf("%s failed with %v", url, why)
		}
	}
}

func TestASocketStaysOpenAndSaysNothingMoreOnceAMessageIsHeld(t *testing.T) {
	heard := make(chan int, 4)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer close(heard)
		socket, _ := websocket.Accept(w, r, nil)
		socket.SetReadLimit(-1)
		for {
			_, message, err := socket.Read(r.Context())
			if err != nil {
				return
			}
			heard <- len(message)
		}
	}))
	defer server.Close()
	screener, phone := phoneBehind(t, false)
	socket, _, err := websocket.Dial(t.Context(), server.URL, &websocket.DialOptions{HTTPClient: phone}) //nolint:bodyclose // The socket has it.
	if err != nil {
		t.Fatal(err)
	}
	ctx := socket.CloseRead(t.Context())
	// The answer to a ping shows that all before it has been through the gate.
	send := func(size int) {
		if socket.Write(ctx, websocket.MessageBinary, make([]byte, size)) != nil || socket.Ping(ctx) != nil {
			t.Fatal("the socket has closed")
		}
	}
	send(300)
	send(70_000)
	stop := screener.Screen(func(device.Outgoing) bool { return true })
	send(70_001)
	stop()
	send(5)
	_ = socket.Close(websocket.StatusNormalClosure, "")
	if first, second, third := <-heard, <-heard, <-heard; first != 300 || second != 70_000 || third != 0 {
		t.Errorf("the server heard %d, %d and %d bytes", first, second, third)
	}
}
