package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

func logTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "console_messages", Effect: Reads, writes: true, Core: true, outOfTurn: true, phone: mayUsePhone,
			Description: "The tab's console across navigations, with uncaught errors and their stacks.",
			Details:     "Oldest first. If entries were dropped or cut, the list starts with one of level note that says how many.",
		}, consoleMessages),
		define(Tool{
			Name: "network_log", Effect: Reads, writes: true, Core: true, outOfTurn: true, phone: mayUsePhone,
			Description: "The tab's requests across navigations. id gives one with headers, body or WebSocket frames.",
			Details: "Oldest first, with each step of a redirect. If entries were dropped or cut, the list starts with one of " +
				"level note that says how many. WebKit keeps bodies only until the tab navigates.",
		}, networkLog),
		keyboardEventsTool(),
		dialogTool(),
		auditTool(),
	}
}

type consoleArgs struct {
	Level string `json:"level" enum:"debug,log,warning,error" doc:"The least level to list."`
	Text  string `json:"text" doc:"Only messages that contain this, in any case."`
	logArgs
}

func consoleMessages(ctx context.Context, c *call, args consoleArgs) (any, error) {
	tab, err := journalTab(ctx, c, args.logArgs)
	if err != nil {
		return nil, err
	}
	severity := map[string]int{"log": 1, "info": 1, "warning": 2, "error": 3}
	messages, dropped := c.keeper.Journal.Messages(tab, args.Clear)
	messages = slices.DeleteFunc(messages, func(m journal.Message) bool {
		return severity[m.Level] < severity[args.Level] || !containsFold(m.Text, args.Text)
	})
	return list(c, messages, args.Limit, dropped)
}

type networkArgs struct {
	URL     string `json:"url" doc:"Only addresses that contain this, in any case."`
	Type    string `json:"type" doc:"Only this type: Document, Script, StyleSheet, Image, Font, Fetch, XHR, WebSocket and so on."`
	Method  string `json:"method" doc:"Only this HTTP method."`
	Failed  bool   `json:"failed" doc:"Only requests that failed or got a status of 400 or more."`
	ID      int    `json:"id" min:"1" doc:"One request in full, in place of the list."`
	HAR     string `json:"har" help:"Write a HAR file to this path" doc:"It holds every request that the filters pass, whatever the limit."`
	Bodies  bool   `json:"bodies" doc:"Put into the HAR file the bodies that WebKit still has."`
	Secrets bool   `json:"secrets" doc:"With id or har, do not redact cookies, authorization headers, passwords and tokens."`
	logArgs
}

func (a networkArgs) passes(r journal.Request) bool {
	is := func(value, wanted string) bool {
		return wanted == "" || strings.EqualFold(value, strings.TrimSpace(wanted))
	}
	return containsFold(r.URL, a.URL) && is(r.Type, a.Type) && is(r.Method, a.Method) && (!a.Failed || r.Bad())
}

func networkLog(ctx context.Context, c *call, args networkArgs) (any, error) {
	if args.ID != 0 {
		c.wantsSecrets = args.Secrets
		return oneRequest(ctx, c, args)
	}
	tab, err := journalTab(ctx, c, args.logArgs)
	if err != nil {
		return nil, err
	}
	requests, dropped := c.keeper.Journal.Requests(tab, args.Clear && args.HAR == "")
	requests = slices.DeleteFunc(requests, func(r journal.Request) bool { return !args.passes(r) })
	if args.HAR == "" {
		return list(c, requests, args.Limit, dropped)
	}
	path := c.path(args.HAR)
	bodies, err := writeHAR(ctx, c, path, requests, args)
	if err == nil && args.Clear {
		c.keeper.Journal.Requests(tab, true)
	}
	return map[string]any{"path": path, "entries": len(requests), "bodies": bodies, "dropped": dropped, "redacted": !args.Secrets}, err
}

func writeHAR(ctx context.Context, c *call, path string, requests []journal.Request, args networkArgs) (bodyCount int, err error) {
	const maxBodiesBytes = 32 << 20
	bodies, room := map[int]journal.Body{}, maxBodiesBytes
	for _, request := range slices.Backward(requests) {
		if !args.Bodies || request.Bytes > room {
			continue
		}
		body, err := bodyOf(ctx, c.phone, request)
		if err == nil {
			bodies[request.ID] = body
			room -= len(body.Text)
		}
		// A stuck page would cost a wait for each.
		args.Bodies = !errors.Is(err, context.DeadlineExceeded)
	}
	data, err := jsontext.Compact(c.keeper.Journal.HAR(requests, bodies, args.Secrets, "ios-safari", version.String()))
	if err != nil {
		return 0, err
	}
	return len(bodies), outfile.HAR.Write(path, data)
}

// bodyOf is kept by the phone alone, though the log of requests outlives it.
func bodyOf(ctx context.Context, ph *phone.Phone, request journal.Request) (journal.Body, error) {
	if ph == nil {
		return journal.Body{}, device.ErrNotRunning
	}
	return ph.Network.Body(ctx, request)
}

type requestInFull struct {
	journal.Request
	journal.Detail
	Body     *string `json:"body,omitempty"`
	Base64   bool    `json:"base64,omitempty"`
	BodyNote string  `json:"body_note,omitempty"`
}

func oneRequest(ctx context.Context, c *call, args networkArgs) (any, error) {
	requests, _ := c.keeper.Journal.Requests(journal.EveryTab, false)
	at := slices.IndexFunc(requests, func(r journal.Request) bool { return r.ID == args.ID })
	if at < 0 {
		return nil, fmt.Errorf("the log has no request %d: it may have been dropped or cleared. List the log for the ids", args.ID)
	}
	request := requests[at].WithSecrets()
	var body journal.Body
	var err error
	if request.Type != "WebSocket" {
		body, err = bodyOf(ctx, c.phone, request)
	}
	if !args.Secrets {
		body = c.keeper.Journal.RedactBody(body)
		request = c.keeper.Journal.Redact(requests[at])
	}
	full := requestInFull{Request: request, Detail: request.Detail}
	if request.Type == "WebSocket" {
		for len(full.LastFrames) > 1 && !c.fits(full) {
			full.LastFrames = full.LastFrames[1:]
		}
		return full, nil
	}
	if err != nil {
		full.BodyNote = "There is no body to show: " + err.Error()
		return full, nil
	}
	whole := len(body.Text)
	full.Body, full.Base64 = &body.Text, body.Base64
	for keep := min(whole, c.room()); keep > 0; keep = keep * 9 / 10 {
		if keep < whole {
			// Base64 stays valid when it is cut at a multiple of four.
			body.Text = strings.ToValidUTF8(body.Text[:min(keep&^3, len(body.Text))], "")
			full.BodyNote = fmt.Sprintf("Cut: the whole body has %d characters. Raise max_chars, or write a HAR file with bodies.", whole)
		}
		if c.fits(full) {
			break
		}
	}
	return full, nil
}
