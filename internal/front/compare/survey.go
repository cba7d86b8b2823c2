package compare

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/tests/pages"
)

//go:embed readings.html
var readingsPage []byte

// A Survey is what one device does on our own pages.
type Survey struct {
	check.Source
	Readings map[string]float64  `json:"readings"`
	Pages    map[string][]string `json:"pages"` // each one's findings, as "level rule element"
	// Facts has the answer to each, by what it says. FactsAsKnown counts those that are the answer known of iOS.
	Facts        map[string]string `json:"facts"`
	FactsAsKnown int               `json:"facts_as_known"`
	Safari       string            `json:"safari,omitempty"` // the nearest choice of --safari
	// Failed lists what could not be done. Why is left out of the file, as an error can name a phone, a tab or a folder.
	Failed []string `json:"failed,omitempty"`
	why    []error
}

// surveyor takes a Survey.
type surveyor struct {
	tools.PageChecker
	Survey
	site string
}

type args = map[string]any

// serve gives the address of our pages on this machine.
func serve(ctx context.Context) (site string, stop func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("serving the pages to compare: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("/keyboard/", http.FileServerFS(pages.Keyboard))
	routes.HandleFunc("/readings", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(readingsPage) })
	server := &http.Server{Handler: routes}
	go func() { _ = server.Serve(listener) }() // until it is closed
	return fmt.Sprintf("http://localhost:%d", listener.Addr().(*net.TCPAddr).Port), server.Close, nil
}

// survey fails only if the device cannot show a page at all.
func survey(ctx context.Context, phone tools.PageChecker, site string, plan Plan) (Survey, error) {
	s := surveyor{phone, Survey{Readings: map[string]float64{}, Pages: map[string][]string{}}, site}
	s.Facts = map[string]string{}
	if err := s.Start(ctx); err != nil {
		return s.Survey, err
	}
	if err := s.Borrowed.Begin(ctx, s.Caller, s.Progress); err != nil {
		return s.Survey, err
	}
	if err := s.readAtRest(ctx); err != nil {
		return s.Survey, err
	}
	for _, field := range []struct{ selector, name string }{
		{"#text", "a text field"}, {"#digits", "a number pad"}, {"#bottom", "a field fixed to the bottom"}, {"#small", "a 14 px field"},
	} {
		s.note(field.name, s.readInUse(ctx, field.selector, field.name))
	}
	for _, rule := range plan.Rules {
		for _, name := range []string{rule + ".broken", rule + ".mended"} {
			if ctx.Err() != nil {
				return s.Survey, context.Cause(ctx)
			}
			s.note(name, s.checkPage(ctx, name))
		}
	}
	err := s.tryFacts(ctx, plan.Facts)
	return s.Survey, err
}

func (s *surveyor) note(what string, err error) {
	if err != nil {
		s.Failed, s.why = append(s.Failed, what), append(s.why, err)
	}
}

func (s *surveyor) call(ctx context.Context, tool string, arguments args) (string, error) {
	raw, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	result, err := s.Caller.Call(ctx, s.Borrowed.Within(tools.Request{Tool: tool, Args: raw}), s.Progress)
	return result.Text, err
}

// read keeps what a function of the readings' page gives.
func (s *surveyor) read(ctx context.Context, moment, function string) error {
	var values map[string]float64
	text, err := s.call(ctx, "js", args{"expression": function + "()"})
	if err == nil {
		err = json.Unmarshal([]byte(text), &values)
	}
	for name, value := range values {
		s.Readings[moment+": "+name] = math.Round(value*10) / 10
	}
	return err
}

func (s *surveyor) readAtRest(ctx context.Context) error {
	if _, err := s.call(ctx, "navigate", args{"url": s.site + "/readings"}); err != nil {
		return err
	}
	if err := s.readSafari(ctx); err != nil {
		return err
	}
	return s.read(ctx, atRest, "atRest")
}

func (s *surveyor) readInUse(ctx context.Context, selector, name string) error {
	s.Progress("the keyboard for " + name)
	if _, err := s.call(ctx, "keyboard_show", args{"selector": selector}); err != nil {
		return err
	}
	if err := s.read(ctx, name, "inUse"); err != nil {
		return err
	}
	if _, err := s.call(ctx, "keyboard_hide", args{}); err != nil {
		return err
	}
	return s.read(ctx, name+", afterwards", "inUse")
}

var opener = regexp.MustCompile(`<!-- check: --open (.*) -->`)

// checkPage is quick, since a phone without touches could not follow the others into a drag or Next.
func (s *surveyor) checkPage(ctx context.Context, name string) error {
	path := "keyboard/" + name + ".html"
	markup, err := fs.ReadFile(pages.Keyboard, path)
	if err != nil {
		return err
	}
	job := check.Job{URL: s.site + "/" + path, Name: name, Method: check.Method{Quick: true, NoFixes: true}}
	if said := opener.FindSubmatch(markup); said != nil {
		job.Openers = []string{string(said[1])}
	}
	outcome, err := s.Do(ctx, visit.Job{Job: job})
	if err != nil {
		return err
	}
	s.Source = outcome.Source
	page := outcome.Page
	page.Conclude()
	if page.Error != "" || len(page.Unchecked) > 0 || len(page.Fields) == 0 {
		reasons := []string{page.Error}
		for _, field := range page.Unchecked {
			reasons = append(reasons, field.Reason)
		}
		return fmt.Errorf("it was not checked whole: %s", strings.TrimSpace(strings.Join(reasons, " ")))
	}
	found := map[string]bool{}
	for _, f := range page.Findings {
		found[fmt.Sprint(f.Level, " ", f.Rule, " ", f.Element)] = true
	}
	s.Pages[name] = append([]string{}, slices.Sorted(maps.Keys(found))...)
	return nil
}
