package e2e

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// Args is a tool's arguments.
type Args = map[string]any

// Agent is an MCP client of the binary, bound to one test.
type Agent struct {
	T      testing.TB
	Client *client.Client
	Name   string // of its phone
}

var (
	shared     *Agent
	phoneCount atomic.Int32
)

// PhoneEnv is the environment that makes the binary use the phone of this name.
func PhoneEnv(name string) []string {
	return []string{"IOS_SAFARI_STATE=" + StateDir, "IOS_SAFARI_DEVICE=" + DeviceName, "IOS_SAFARI_NAME=" + name}
}

// NewPhoneName gives a name that no other test has.
func NewPhoneName() string { return fmt.Sprintf("e2e-%d-%d", os.Getpid(), phoneCount.Add(1)) }

// Connect starts a server for the phone of this name. The caller closes it.
func Connect(t testing.TB, name string, flags ...string) *Agent {
	t.Helper()
	c, err := client.NewStdioMCPClient(Binary, PhoneEnv(name), flags...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.Initialize(context.Background(), mcp.InitializeRequest{}); err != nil {
		t.Fatal(err)
	}
	return &Agent{t, c, name}
}

// End closes the server and stops its phone.
func (a *Agent) End() {
	_ = a.Client.Close()
	stop := exec.Command(Binary, "stop")
	stop.Env = append(os.Environ(), PhoneEnv(a.Name)...)
	if out, err := stop.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "stopping the phone %s: %v: %s", a.Name, err, out)
	}
}

// SharedPhone is the phone that tests take turns on. A test that uses it must not be parallel.
func SharedPhone(t testing.TB) *Agent {
	t.Helper()
	if shared == nil {
		shared = Connect(t, NewPhoneName())
		afterSuite = append(afterSuite, shared.End)
	}
	return &Agent{t, shared.Client, shared.Name}
}

// OwnPhone is a phone for one test, which may leave it in any state.
func OwnPhone(t testing.TB, flags ...string) *Agent {
	t.Helper()
	a := Connect(t, NewPhoneName(), flags...)
	t.Cleanup(a.End)
	return a
}

// Try calls a tool, which may fail.
func (a *Agent) Try(tool string, arguments Args) Answer {
	a.T.Helper()
	request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}}
	result, err := a.Client.CallTool(a.T.Context(), request)
	if err != nil {
		a.T.Fatalf("%s: %v", tool, err)
	}
	got := Answer{T: a.T, Text: mcp.GetTextFromContent(result.Content[0]), IsError: result.IsError}
	for _, block := range result.Content[1:] {
		picture, ok := mcp.AsImageContent(block)
		if !ok {
			got.Notice = mcp.GetTextFromContent(block)
			continue
		}
		got.PNG, err = base64.StdEncoding.DecodeString(picture.Data)
		if err != nil {
			a.T.Fatal(err)
		}
	}
	return got
}

// Call calls a tool that must succeed.
func (a *Agent) Call(tool string, arguments Args) Answer {
	a.T.Helper()
	got := a.Try(tool, arguments)
	if got.IsError {
		a.T.Fatalf("%s %v failed: %s", tool, arguments, got.Text)
	}
	return got
}

// Fails calls a tool that must fail with a message that holds each of the phrases.
func (a *Agent) Fails(tool string, arguments Args, phrases ...string) Answer {
	a.T.Helper()
	got := a.Try(tool, arguments)
	if !got.IsError {
		a.T.Fatalf("%s %v should have failed, but gave %s", tool, arguments, got.Text)
	}
	return got.Has(phrases...)
}

// JS evaluates an expression in the page.
func (a *Agent) JS(expression string) Answer {
	a.T.Helper()
	return a.Call("js", Args{"expression": expression})
}

// Open loads an address.
func (a *Agent) Open(url string) *Agent {
	a.T.Helper()
	a.Call("open_url", Args{"url": url})
	return a
}

// Show loads a page made of this markup, with a doctype and a viewport tag before it.
func (a *Agent) Show(markup string) *Agent {
	a.T.Helper()
	return a.Open(ServePage(a.T, markup))
}

// Tap taps an element.
func (a *Agent) Tap(selector string) Answer {
	a.T.Helper()
	return a.Call("tap_element", Args{"selector": selector}).WithoutRefs()
}

// LoggedRequest is an entry of the network log.
type LoggedRequest struct {
	ID, Status, Bytes, Frames, Dropped        int
	URL, Method, MIME, Redirect, Cache, Error string
	Failed, Pending                           bool
	Ms                                        float64
}

// Request finds the last logged request whose address has this part.
func (a *Agent) Request(part string) LoggedRequest {
	a.T.Helper()
	found := Decode[[]LoggedRequest](a.Call("network_log", Args{"url": part}))
	if len(found) == 0 {
		a.T.Fatalf("no request for %s in %s", part, a.Call("network_log", nil).Text)
	}
	return found[len(found)-1]
}

// Navigate loads an address, and gives the tool's answer.
func (a *Agent) Navigate(url string) Answer {
	a.T.Helper()
	return a.Call("navigate", Args{"url": url})
}

// PersonHasIt is in the refusal of a phone that is paused.
const PersonHasIt = "a person has the phone"

// TypeIn types text into a field.
func (a *Agent) TypeIn(selector, text string) Answer {
	a.T.Helper()
	a.Call("keyboard_show", Args{"selector": selector})
	return a.Call("type_text", Args{"text": text})
}

// Comes waits until an expression, which must change nothing, has a value. A touch reaches a busy page some time after
// the screen has taken it.
func (a *Agent) Comes(expression, want string) {
	a.T.Helper()
	if !comesToHold(func() bool { return a.JS(expression).Text == want }) {
		a.JS(expression).Is(want)
	}
}
