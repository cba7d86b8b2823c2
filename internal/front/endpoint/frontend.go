package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

// We keep these domains enabled, so a client's enable and disable only say which events it wants.
var sharedDomains = []string{"Page", "Runtime", "Console", "Network"}

// A frontend is one client on one tab. To the client it is Safari. It is a [page.Borrower].
type frontend struct {
	server   *Server
	phone    *phone.Phone
	tab      *page.Tab
	out      *outbox
	requests *interception
	stop     func() // listening to the tab
	acting   sync.WaitGroup
	typedIn  page.Element // the field that last got keys; guarded by the phone's turn

	mu            sync.Mutex
	processes     map[string]*process // that the client has been told of, by target
	pausesOnStart bool
	script        string
	overrides     map[string]inspector.Command // by method, and by the name of a preference
	setHeaders    bool
}

type process struct {
	enabled map[string]bool // domains
	resume  func()
	resumed <-chan struct{}
}

func newFrontend(s *Server, ph *phone.Phone, tab *page.Tab, out *outbox) *frontend {
	f := &frontend{server: s, phone: ph, tab: tab, out: out, processes: map[string]*process{}, overrides: map[string]inspector.Command{}}
	f.requests = &interception{frontend: f, patterns: map[string]func(){}, held: map[[2]string]chan bool{}}
	return f
}

type targetInfo struct {
	ID          string `json:"targetId"`
	Type        string `json:"type"`
	Provisional bool   `json:"isProvisional,omitempty"`
	Paused      bool   `json:"isPaused,omitempty"`
}

// announce tells of the page's process. A client cannot follow a move to another one that has begun without it.
func (f *frontend) announce(ctx context.Context) error {
	f.stop = f.tab.Listen(f.pass)
	ctx, cancel := deadline.Within(ctx, f.phone.Spec.Load)
	defer cancel()
	err := deadline.Poll(ctx, f.phone.Spec.Poll, func() (bool, error) {
		f.mu.Lock()
		defer f.mu.Unlock()
		id, settled := f.tab.Sharing.Target()
		if settled {
			f.add(targetInfo{ID: id, Type: "page"})
		}
		return settled, f.tab.Err()
	})
	if err != nil {
		f.leave()
	}
	return err
}

func (f *frontend) add(info targetInfo) {
	if f.processes[info.ID] != nil {
		return
	}
	resumed := make(chan struct{})
	p := &process{map[string]bool{}, sync.OnceFunc(func() { close(resumed) }), resumed}
	f.processes[info.ID] = p
	info.Paused = info.Paused && f.pausesOnStart
	if !info.Paused {
		p.resume()
	}
	f.out.send(event("Target.targetCreated", map[string]any{"targetInfo": info}))
}

// pass gives the client the events that it has asked for. It runs on the link's reader.
func (f *frontend) pass(e inspector.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	domain, _, _ := strings.Cut(e.Method, ".")
	p := f.processes[e.Target]
	switch {
	case len(f.processes) == 0:
	case domain == "Target":
		f.passTargetEvent(e)
	case p == nil || strings.HasPrefix(e.Method, "signal:") || e.Method == "Network.requestIntercepted":
	case p.enabled[domain] || !slices.Contains(sharedDomains, domain):
		f.out.sendFrom(e.Target, message{Method: e.Method, Params: e.Params})
	}
}

func (f *frontend) passTargetEvent(e inspector.Event) {
	var params struct {
		TargetInfo            targetInfo
		TargetID, OldTargetID string
	}
	_ = json.Unmarshal(e.Params, &params) // the session has read it already
	switch {
	case e.Method == "Target.targetCreated" && params.TargetInfo.Type == "page":
		f.add(params.TargetInfo)
	case f.processes[params.TargetID+params.OldTargetID] != nil:
		f.out.send(message{Method: e.Method, Params: e.Params})
		if len(f.processes) > 1 {
			delete(f.processes, params.TargetID)
		}
	}
}

// Script is the client's bootstrap script.
func (f *frontend) Script() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.script
}

// Overrides are the client's settings of the page.
func (f *frontend) Overrides() []inspector.Command {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.overrides))
}

// AwaitReady holds a new process for the client, but not for ever: the tools need the tab too.
func (f *frontend) AwaitReady(ctx context.Context, target string) {
	if p := f.process(target); p != nil {
		ctx, cancel := context.WithTimeout(ctx, f.phone.Spec.React)
		defer cancel()
		select {
		case <-p.resumed:
		case <-ctx.Done():
		}
	}
}

func (f *frontend) process(target string) *process {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.processes[target]
}

// command reads a message that must be one. Its parameters stay as they were written.
func command(data []byte) (id int64, c inspector.Command, refusal *message) {
	var m struct {
		ID     int64
		Method string
		Params map[string]json.RawMessage
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return 0, c, new(failure(m.ID, notJSON, fmt.Errorf("the message is not a command in JSON: %w", err)))
	}
	if m.ID == 0 || m.Method == "" {
		return 0, c, new(failure(m.ID, notCommand, errors.New("a command needs an id and a method")))
	}
	c = inspector.Command{Method: m.Method, Params: inspector.Params{}}
	for name, value := range m.Params {
		c.Params[name] = value
	}
	return m.ID, c, nil
}

// param is the zero value for one that is missing or of another type.
func param[T any](c inspector.Command, name string) (value T) {
	raw, _ := c.Params[name].(json.RawMessage)
	_ = json.Unmarshal(raw, &value)
	return value
}

// receive takes what the client sends to Safari itself.
func (f *frontend) receive(ctx context.Context, data []byte) {
	id, c, refusal := command(data)
	if refusal != nil {
		f.out.send(*refusal)
		return
	}
	target := param[string](c, "targetId")
	p := f.process(target)
	switch {
	case strings.HasPrefix(c.Method, "Phone."):
		// A touch can wait for a dialog or a request, which the client answers meanwhile.
		f.acting.Go(func() { f.out.send(f.act(ctx, id, c)) })
	case c.Method == "Target.setPauseOnStart":
		f.mu.Lock()
		f.pausesOnStart = param[bool](c, "pauseOnStart")
		f.mu.Unlock()
		f.out.send(success(id))
	case c.Method != "Target.resume" && c.Method != "Target.sendMessageToTarget":
		f.out.send(failure(id, notCommand, fmt.Errorf("%.80s is not for Safari itself: wrap it in Target.sendMessageToTarget", c.Method)))
	case p == nil:
		f.out.send(failure(id, failed, errors.New("Missing target for given targetId"))) //nolint:staticcheck // Safari's words.
	case c.Method == "Target.resume":
		p.resume()
		f.out.send(success(id))
	default:
		f.out.send(success(id))
		f.receiveFor(ctx, target, p, []byte(param[string](c, "message")))
	}
}

// receiveFor takes what the client sends to a page's process.
func (f *frontend) receiveFor(ctx context.Context, target string, p *process, data []byte) {
	id, c, refusal := command(data)
	if refusal != nil {
		f.out.sendFrom(target, *refusal)
		return
	}
	if c.Method == "Page.setCookie" {
		safely := inspector.Command{Method: "Phone.setCookies", Params: inspector.Params{"cookies": []any{c.Params["cookie"]}}}
		f.acting.Go(func() { f.out.sendFrom(target, f.act(ctx, id, safely)) })
		return
	}
	c, err := f.translate(ctx, target, p, c)
	if err == nil && c.Method == "" {
		f.out.sendFrom(target, success(id))
		return
	}
	if err == nil {
		err = f.tab.Sharing.Forward(ctx, target, c, func(result json.RawMessage, refused *inspector.CommandError) {
			answer := message{ID: id, Result: result}
			if refused != nil {
				answer.Error = &messageError{refused.Code, refused.Message}
			}
			f.out.sendFrom(target, answer)
		})
	}
	if err != nil {
		f.out.sendFrom(target, failure(id, failed, err))
	}
}

// translate gives what to send in a command's place. That has no method if nothing is to be sent.
func (f *frontend) translate(ctx context.Context, target string, p *process, c inspector.Command) (none inspector.Command, err error) {
	domain, verb, _ := strings.Cut(c.Method, ".")
	switch {
	case verb == "enable" || verb == "disable":
		f.enable(target, p, domain, verb == "enable")
		if slices.Contains(sharedDomains, domain) {
			return none, nil
		}
	case c.Method == "Page.setBootstrapScript":
		err := f.setScript(param[string](c, "source"))
		return f.tab.Sharing.Bootstrap(), err
	case domain == "Network" && strings.Contains(strings.ToLower(verb), "intercept"):
		return f.requests.translate(ctx, target, c)
	}
	f.remember(c)
	return c, nil
}

func (f *frontend) enable(target string, p *process, domain string, on bool) {
	f.tab.Sharing.WithContexts(target, func(byFrame map[string]int) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if domain == "Runtime" && on && !p.enabled[domain] {
			for frame, id := range byFrame {
				described := map[string]any{"id": id, "type": "normal", "name": "", "frameId": frame}
				f.out.sendFrom(target, event("Runtime.executionContextCreated", map[string]any{"context": described}))
			}
		}
		p.enabled[domain] = on
	})
}

// setScript refuses one that does not parse, since it would take the page scripts with it.
func (f *frontend) setScript(source string) error {
	if source == f.Script() {
		return nil
	}
	if mistakes := api.Transform(source, api.TransformOptions{}).Errors; len(mistakes) > 0 {
		return fmt.Errorf("the script does not parse: %s", mistakes[0].Text)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.script = source
	return nil
}

// undoings have the parameters that take back each command which changes the page for good.
var undoings = map[string]inspector.Params{
	"Page.overrideUserAgent":             {},
	"Page.overrideUserPreference":        {},
	"Page.overrideSetting":               {},
	"Page.setEmulatedMedia":              {"media": ""},
	"Network.setResourceCachingDisabled": {"disabled": false},
}

func (f *frontend) remember(c inspector.Command) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if undoings[c.Method] != nil {
		f.overrides[c.Method+param[string](c, "name")+param[string](c, "setting")] = c
	}
	if c.Method == "Network.setExtraHTTPHeaders" && len(param[map[string]string](c, "headers")) > 0 {
		f.setHeaders = true
	}
}

// leave takes back all that the client has set, however it has gone.
func (f *frontend) leave() {
	f.stop()
	f.mu.Lock()
	var undo []inspector.Command
	for _, c := range f.overrides {
		params := inspector.Params{"name": c.Params["name"], "setting": c.Params["setting"]}
		maps.Copy(params, undoings[c.Method])
		undo = append(undo, inspector.Command{Method: c.Method, Params: params})
	}
	for _, p := range f.processes {
		p.resume()
		for domain, on := range p.enabled {
			if on && !slices.Contains(sharedDomains, domain) {
				undo = append(undo, inspector.Command{Method: domain + ".disable"}) // a debugger may have paused the page
			}
		}
	}
	setHeaders := f.setHeaders
	f.mu.Unlock()
	f.requests.release()
	f.acting.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), f.phone.Spec.Answer)
	defer cancel()
	// WebKit forgets extra headers only with the attachment (InspectorNetworkAgent::disable). The next call makes another.
	if err := f.tab.Sharing.TakeBack(ctx, undo); err != nil || setHeaders {
		f.tab.Detach()
	}
}
