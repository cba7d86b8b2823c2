package page

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// Settings is what the page scripts must know in every frame before the page's first line runs. All the tabs of a
// phone share one; after a change, each needs ApplySettings. The zero value is ready to use.
type Settings struct {
	// Stay is how long the scripts remain in a document that hears nothing from this program; 0 is for ever. It is set
	// before the first tab is attached.
	Stay time.Duration

	mu             sync.Mutex
	answer         *Answer
	dismissed      Question
	recordKeyboard bool
	checking       atomic.Bool
	environment    environment
	// changed is set once the environment has been other than plain, so that a page may have something to take back.
	changed bool
}

// Emulation is what has been set.
func (s *Settings) Emulation() Emulation { return s.surroundings().Emulation }

// SetEmulation replaces it.
func (s *Settings) SetEmulation(emulation Emulation) {
	s.changeEnvironment(func(e *environment) { e.Emulation = emulation })
}

// SetRules replaces the rules for every tab's requests.
func (s *Settings) SetRules(rules Rules) {
	s.changeEnvironment(func(e *environment) { e.rules = rules })
}

// SetOneWay says that the phone cannot connect to localhost.
func (s *Settings) SetOneWay() { s.changeEnvironment(func(e *environment) { e.oneWay = true }) }

// Intercepts reports whether a request must wait for the inspector.
func (s *Settings) Intercepts() bool { return !s.surroundings().isPlain() }

// Obstacle says why the rules keep an address from loading, and is "" if they do not.
func (s *Settings) Obstacle(url string) string {
	if rules := s.surroundings().rules; rules.Obstacle != nil {
		return rules.Obstacle(url)
	}
	return ""
}

func (s *Settings) changeEnvironment(change func(*environment)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.environment)
	s.changed = s.changed || !s.environment.isPlain()
}

func (s *Settings) surroundings() environment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.environment
}

func (s *Settings) environmentChanged() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

// Answer is what the next confirm or prompt is given.
type Answer struct {
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty"` // nil leaves a prompt's default
	// Only keeps the answer for one question. Any other is dismissed meanwhile.
	Only   *Question `json:"only,omitempty"`
	ticket int64
}

// Question is a confirm or a prompt, as one page asks it.
type Question struct {
	Type       string `json:"type"`
	Message    string `json:"message"`
	URL        string `json:"url"`
	Suggestion string `json:"-"` // a prompt's default text
	// Asked tells one asking from the next.
	Asked time.Time `json:"-"`
}

// Dismissed is the last question that was. Its Asked is zero if none has been.
func (s *Settings) Dismissed() Question {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dismissed
}

// SetAnswer holds for one dialog. Without an answer a dialog is dismissed.
func (s *Settings) SetAnswer(answer Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A page can outlive this program, so a counter could repeat a ticket that the page has used.
	answer.ticket = time.Now().UnixMicro() % 1e12
	s.answer = &answer
}

// Answer is the one that the next dialog will get.
func (s *Settings) Answer() Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answer == nil {
		return Answer{}
	}
	return *s.answer
}

// Spend forgets the answer if the event says that a dialog has taken it, and reports whether it did.
func (s *Settings) Spend(event inspector.Event) bool {
	var dialog struct {
		Question
		Suggestion string
		Ticket     int64
		Accepted   bool
	}
	if event.Method != "signal:dialog" || json.Unmarshal(event.Params, &dialog) != nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !dialog.Accepted {
		s.dismissed = dialog.Question
		s.dismissed.Suggestion, s.dismissed.Asked = dialog.Suggestion, time.Now()
	}
	spent := s.answer != nil && s.answer.ticket == dialog.Ticket
	if spent {
		s.answer = nil
	}
	return spent
}

// RecordKeyboard turns the signals for focus, key, input and viewport events on or off.
func (s *Settings) RecordKeyboard(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recordKeyboard = on
}

// RecordsKeyboard reports whether those signals are on.
func (s *Settings) RecordsKeyboard() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.recordKeyboard
}

// Checking has new documents watched from their first line, as the check of a whole page needs.
func (s *Settings) Checking(on bool) { s.checking.Store(on) }

// script hands the settings to the page scripts of the frame that it runs in.
func (s *Settings) script() string {
	answer := s.Answer()
	// Strings, numbers and booleans always encode.
	values, _ := json.Marshal(Args{
		"answer": answer, "ticket": answer.ticket, "recordKeyboard": s.RecordsKeyboard(), "checking": s.checking.Load(),
		"stayMs": s.Stay.Milliseconds(),
	})
	return js.Configure.Call(values)
}

// bootstrap is the script that starts every document. Without atStart it is for a document that is already there.
func (s *Settings) bootstrap(atStart bool) string {
	script, e := js.Install()+s.script(), s.surroundings()
	if !e.isPlain() || !atStart && s.environmentChanged() {
		script += e.script()
	}
	if atStart && e.InitScript != "" {
		script += asInitScript(e.InitScript)
	}
	return script
}

// setUpProcess is for each process that the tab moves to, which starts out plain.
func (tab *Tab) setUpProcess() []inspector.Command {
	// Page comes before Runtime, or the contexts that exist already are never reported. Console comes before it
	// too, so that the first context marks the end of the console's replay. See WebKit's PageRuntimeAgent.cpp.
	commands := []inspector.Command{
		{Method: "Page.enable"},
		tab.Sharing.Bootstrap(),
		{Method: "Console.enable"},
		{Method: "Runtime.enable"},
		{Method: "Network.enable"},
		{Method: "Network.setInterceptionEnabled", Params: inspector.Params{"enabled": true}},
		{Method: "Network.addInterception", Params: matching(tab.Requests.pattern())},
	}
	if e := tab.settings.surroundings(); !e.isPlain() {
		commands = append(commands, e.commands()...)
	}
	return commands
}

// ApplySettings sends the settings to every frame, and to documents yet to come. It does not wait for the page.
func (tab *Tab) ApplySettings(ctx context.Context) error {
	tab.applying.Lock()
	defer tab.applying.Unlock()
	ctx, cancel := deadline.Within(ctx, tab.timing.Answer)
	defer cancel()
	start := tab.Sharing.Bootstrap()
	if err := tab.session.Notify(ctx, start.Method, start.Params); err != nil {
		return err
	}
	if !tab.settings.environmentChanged() {
		return tab.notifyFrames(ctx, tab.settings.script())
	}
	e := tab.settings.surroundings()
	for _, command := range append(e.commands(), tab.Sharing.lentTo().Overrides()...) {
		if err := tab.session.Notify(ctx, command.Method, command.Params); err != nil {
			return err
		}
	}
	if err := tab.Requests.change(ctx, func() {}); err != nil {
		return err
	}
	return tab.notifyFrames(ctx, tab.settings.script()+e.script())
}

func (tab *Tab) notifyFrames(ctx context.Context, source string) error {
	tab.mu.Lock()
	windows := slices.Collect(maps.Values(tab.contexts))
	tab.mu.Unlock()
	for _, window := range windows {
		params := inspector.Params{"expression": source, "contextId": window.context}
		if err := tab.session.Notify(ctx, "Runtime.evaluate", params); err != nil {
			return err
		}
	}
	return nil
}
