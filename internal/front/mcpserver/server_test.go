package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/tools"
)

// No test here is parallel: mcp-go keeps its stdio session in a global variable.

type object = map[string]any

// script is a phone whose tools do what the protocol's corners need.
type script struct{ waiting, cancelled chan struct{} }

func (s script) Call(ctx context.Context, call tools.Request, progress func(string)) (tools.Result, error) {
	if progress == nil {
		progress = func(string) {}
	}
	switch call.Tool {
	case "wait_for":
		progress("waiting")
		s.waiting <- struct{}{}
		<-ctx.Done()
		progress("too late")
		s.cancelled <- struct{}{}
		return tools.Result{}, ctx.Err()
	case "navigate":
		return tools.Result{}, errors.New("no such host")
	case "keyboard_check":
		noise := image.NewRGBA(image.Rect(0, 0, 1125, 2000))
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
		png, err := picture.PNG(noise)
		return tools.Result{Text: "{}", PNG: png}, err
	case "screenshot":
		progress("one")
		progress("two")
		return tools.Result{Text: "{}", PNG: []byte("png")}, nil
	}
	return tools.Result{Text: string(call.Args)}, nil
}

// A wire is a client that writes and reads raw lines.
type wire struct {
	*testing.T
	script
	meta   object // what each request carries
	in     *os.File
	out    *bufio.Reader
	served chan error
}

func connect(t *testing.T, offered []tools.Tool) *wire {
	serverIn, in, errIn := os.Pipe()
	out, serverOut, errOut := os.Pipe()
	if err := errors.Join(errIn, errOut, out.SetReadDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	w := &wire{T: t, script: script{make(chan struct{}, 100), make(chan struct{}, 100)}, in: in, out: bufio.NewReader(out), served: make(chan error, 1)}
	go func() {
		w.served <- Serve(context.Background(), w.script, offered, "test", serverIn, serverOut)
		serverOut.Close()
	}()
	t.Cleanup(func() {
		in.Close()
		if rest, err := io.ReadAll(w.out); len(rest) > 0 || err != nil {
			t.Errorf("the server also sent %s, %v", rest, err)
		}
		if err := errors.Join(<-w.served, serverIn.Close(), out.Close()); err != nil {
			t.Error(err)
		}
	})
	return w
}

// inBothEras runs a test after each revision's way of starting.
func inBothEras(t *testing.T, offered []tools.Tool, test func(*wire)) {
	client := object{"name": "test", "version": "1"}
	t.Run("2025-11-25", func(t *testing.T) {
		w := connect(t, offered)
		w.send(0, "initialize", object{"protocolVersion": "2025-11-25", "capabilities": object{}, "clientInfo": client})
		w.expect(`"protocolVersion":"2025-11-25"`, "never an instruction")
		w.send(nil, "notifications/initialized", object{})
		test(w)
	})
	t.Run("2026-07-28", func(t *testing.T) {
		w := connect(t, offered)
		w.meta = object{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientCapabilities": object{},
			"io.modelcontextprotocol/clientInfo":         client,
		}
		w.send(0, "server/discover", object{})
		w.expect(`"2026-07-28"`, `"resultType"`, "never an instruction")
		test(w)
	})
}

func (w *wire) send(id any, method string, params object) {
	meta := object{}
	maps.Copy(meta, w.meta)
	if token, ok := params["progressToken"]; ok {
		delete(params, "progressToken")
		meta["progressToken"] = token
	}
	if len(meta) > 0 {
		params["_meta"] = meta
	}
	message := object{"jsonrpc": "2.0", "method": method, "params": params}
	if id != nil {
		message["id"] = id
	}
	if err := json.NewEncoder(w.in).Encode(message); err != nil {
		w.Fatal(err)
	}
}

// expect reads the next message, which must hold each of the parts.
func (w *wire) expect(parts ...string) string {
	w.Helper()
	line, err := w.out.ReadString('\n')
	for _, part := range parts {
		if !strings.Contains(line, part) {
			w.Fatalf("want %s in the next message, got %.500s %v", part, line, err)
		}
	}
	return line
}

func TestResultsAreTextAndPicturesAlone(t *testing.T) {
	inBothEras(t, tools.All(), func(w *wire) {
		w.send(1, "tools/call", object{"name": "screenshot"})
		if line := w.expect(`"type":"text"`, `"data":"cG5n"`, `"image/png"`); strings.Contains(line, "structuredContent") {
			w.Errorf("clients would drop the text of %s", line)
		}
		w.send(2, "tools/call", object{"name": "navigate"})
		w.expect(`"isError":true`, "no such host")
		w.send(3, "tools/call", object{"name": "js", "arguments": object{"n": int64(9007199254740993)}})
		w.expect("9007199254740993")
	})
}

func TestProgressRisesAndComesBeforeTheResult(t *testing.T) {
	inBothEras(t, tools.All(), func(w *wire) {
		for id := 1; id <= 20; id++ {
			w.send(id, "tools/call", object{"name": "screenshot", "progressToken": "mine"})
			w.expect("notifications/progress", `"progressToken":"mine"`, `"progress":1`, `"one"`)
			w.expect(`"progress":2`, `"two"`)
			w.expect(fmt.Sprintf(`"id":%d`, id))
		}
	})
}

func TestLargeNumbersComeBackAsTheyWereSent(t *testing.T) {
	w := connect(t, tools.All())
	const large = 1<<53 + 1
	w.send(large, "tools/call", object{"name": "screenshot", "progressToken": large + 2})
	w.expect(`"progressToken":9007199254740995`)
	w.expect(`"progressToken":9007199254740995`)
	w.expect(`"id":9007199254740993`)
}

func TestANoisyPictureKeepsItsSizeInAResultUnderAMegabyte(t *testing.T) {
	w := connect(t, tools.All())
	w.send(1, "tools/call", object{"name": "keyboard_check"})
	line := w.expect(`"image/jpeg"`)
	var answer struct {
		Result struct{ Content []struct{ Data []byte } }
	}
	if err := json.Unmarshal([]byte(line), &answer); err != nil {
		t.Fatal(err)
	}
	if got, err := jpeg.DecodeConfig(bytes.NewReader(answer.Result.Content[1].Data)); err != nil || got.Width != 1125 || len(line) > 1e6 {
		t.Errorf("got %d bytes, %+v, %v", len(line), got, err)
	}
}

func TestAQuietCallStillReportsProgress(t *testing.T) {
	w := connect(t, tools.All())
	w.send(1, "tools/call", object{"name": "wait_for", "progressToken": 7})
	w.expect(`"waiting"`)
	w.expect(`"progressToken":7`, `"progress":2`, "still running")
	w.send(nil, "notifications/cancelled", object{"requestId": 1})
}

func TestCancelledCallsEndInSilenceAndHoldNoOtherUp(t *testing.T) {
	inBothEras(t, tools.All(), func(w *wire) {
		ids := []any{"a", "1", 1, 2, 3, 4, 5, 6, 7, 8}
		for _, id := range ids {
			w.send(id, "tools/call", object{"name": "wait_for"})
			<-w.waiting
		}
		for _, id := range ids {
			w.send(nil, "notifications/cancelled", object{"requestId": id})
			<-w.cancelled
		}
		w.send(nil, "notifications/cancelled", object{"requestId": 100})
		w.send(100, "tools/call", object{"name": "js"})
		w.expect(`"id":100`)
	})
}

func TestTheEndOfInputAnswersEveryCallAndEndsTheServer(t *testing.T) {
	w := connect(t, tools.All())
	w.send(1, "tools/call", object{"name": "wait_for"})
	fmt.Fprint(w.in, "\r\n\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"js"}}`)
	w.in.Close()
	w.expect(`"id":2`, `"result"`)
	w.expect(`"id":1`, `"isError":true`, "input has ended")
}

func TestBadMessagesAreRefusedAndTheServerGoesOn(t *testing.T) {
	w := connect(t, tools.Core())
	fmt.Fprintln(w.in, "{oops")
	w.expect("-32700")
	fmt.Fprintln(w.in, strings.Repeat("x", maxMessageBytes+1))
	w.expect("-32600", "16 MB")
	w.send(1, "tools/call", object{"name": "inspector_raw"})
	w.expect(`"id":1`, "-32602")
	w.send(2, "ping", object{})
	w.expect(`"id":2`, `"result"`)
}

func TestTheListOfToolsStaysSmall(t *testing.T) {
	for _, set := range []struct {
		offered         []tools.Tool
		maxTools, bytes int
	}{{tools.All(), 64, 34_000}, {tools.Core(), 20, 12_200}} {
		inBothEras(t, set.offered, func(w *wire) {
			w.send(1, "tools/list", object{})
			list := w.expect(`"keyboard_state"`)
			count := strings.Count(list, `"inputSchema"`)
			w.Logf("%d tools in %d bytes", count, len(list))
			if count != len(set.offered) || count > set.maxTools || len(list) > set.bytes {
				w.Errorf("the limits are %d tools and %d bytes", set.maxTools, set.bytes)
			}
		})
	}
}

func TestEveryObjectInASchemaHasProperties(t *testing.T) {
	var walk func(tool string, node any)
	walk = func(tool string, node any) {
		schema, _ := node.(map[string]any)
		if schema["type"] == "object" && schema["properties"] == nil {
			t.Errorf("strict clients refuse %s for %v", tool, schema)
		}
		for _, inner := range schema {
			walk(tool, inner)
		}
	}
	for _, tool := range tools.All() {
		var schema any
		if err := json.Unmarshal(tool.Schema(), &schema); err != nil {
			t.Fatal(err)
		}
		walk(tool.Name, schema)
	}
}

func TestTextsFitWhatClientsKeep(t *testing.T) {
	const kept = 2048
	if len(instructions) > kept {
		t.Errorf("the instructions have %d characters", len(instructions))
	}
	for _, tool := range tools.All() {
		if len(tool.Description) == 0 || len(tool.Description) > kept {
			t.Errorf("the description of %s has %d characters", tool.Name, len(tool.Description))
		}
	}
}

func TestAnnotationsTellReadingFromActing(t *testing.T) {
	for name, want := range map[string]string{
		"snapshot":    `{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,`,
		"screenshot":  `{"readOnlyHint":false,`,
		"network_log": `{"readOnlyHint":false,`,
		"audit":       `{"readOnlyHint":false,`,
		"js":          `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,"openWorldHint":true}`,
		"vm_stop":     `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":true,"openWorldHint":false}`,
	} {
		tool, _ := tools.Find(name)
		if got, err := json.Marshal(describe(tool).Annotations); err != nil || !strings.HasPrefix(string(got), want) {
			t.Errorf("%s has %s, %v", name, got, err)
		}
	}
}
