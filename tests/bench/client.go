package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// running is a server with a page open.
type running struct {
	server
	client *client.Client
}

func (s server) start(ctx context.Context, url string) (*running, error) {
	c, err := client.NewStdioMCPClient(s.program, s.env, s.args...)
	if err != nil {
		return nil, err
	}
	r := &running{s, c}
	hello := mcp.InitializeParams{ProtocolVersion: "2025-11-25", ClientInfo: mcp.Implementation{Name: "bench", Version: "1"}}
	if _, err = c.Initialize(ctx, mcp.InitializeRequest{Params: hello}); err == nil {
		err = r.open(ctx, url)
	}
	if err != nil {
		return nil, errors.Join(err, r.stop(ctx))
	}
	return r, nil
}

func (r *running) stop(ctx context.Context) (err error) {
	if call, ok := r.calls[closeBrowser]; ok {
		_, err = r.call(ctx, call)
	}
	err = errors.Join(err, r.client.Close())
	if r.server.stop != nil {
		err = errors.Join(err, r.command(ctx, r.server.stop...).Run())
	}
	return err
}

func (r *running) open(ctx context.Context, url string) error {
	_, err := r.call(ctx, toolCall{r.calls[open].tool, args{"url": url}})
	return err
}

func (r *running) call(ctx context.Context, call toolCall) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if call.args == nil {
		call.args = args{}
	}
	result, err := r.client.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: call.tool, Arguments: call.args}})
	if err != nil {
		return "", err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", fmt.Errorf("%s: %.300s", call.tool, text)
	}
	return text, nil
}

// time gives the median of a row's calls, after one that is not counted.
func (r *running) time(ctx context.Context, measured row, site string) (time.Duration, error) {
	if err := r.open(ctx, site+measured.page); err != nil {
		return 0, err
	}
	var times []time.Duration
	for range measured.calls + 1 {
		began := time.Now()
		if _, err := r.call(ctx, r.calls[measured.step]); err != nil {
			return 0, err
		}
		times = append(times, time.Since(began))
	}
	if measured.step == click || measured.step == idleClick {
		text, err := r.call(ctx, r.calls[readClicks])
		if want := fmt.Sprint("clicks=", len(times)); err != nil || !strings.Contains(text, want) {
			return 0, errors.Join(fmt.Errorf("want %s, got %.200s", want, text), err)
		}
	}
	return median(times[1:]), nil
}
