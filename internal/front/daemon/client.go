package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/base/unixsock"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

// maxLaunches is how many daemons one call may start. It takes more than one only when other
// clients stop or replace them in between.
const maxLaunches = 5

var (
	errNotTaken = errors.New("no daemon took the call")
	errFrozen   = errors.New("the daemon has stopped answering: end it with `ios-safari stop`")
)

// Client is the tools.Caller for a shared phone. It starts the daemon when a call needs one.
// It is safe for concurrent use.
type Client struct {
	dir       string
	idle      time.Duration
	launching chan struct{}

	mu   sync.Mutex
	self request // the part that every request has
	// spare is the last call's line. It serves the next call, and keeps the daemon from going idle.
	spare *line
}

// NewClient is for the phone that given describes, with the defaults not yet filled in: a setting
// that it leaves out may be whatever the running phone has.
// A daemon that this client starts exits after idle with no client; 0 is never.
func NewClient(given device.Settings, idle time.Duration) (*Client, error) {
	settings, err := given.Resolve()
	if err != nil {
		return nil, err
	}
	self := request{
		Build: version.Build(), Age: version.OwnAge(), Started: time.Now(), Settings: settings, Stated: statedIn(given, settings),
	}
	return &Client{dir: settings.PhoneDir(), idle: idle, launching: make(chan struct{}, 1), self: self}, nil
}

// Call runs a tool in the daemon. It never runs it twice. When the phone turns out to have other
// settings than this client's, the result says so, and they are the client's from then on.
func (c *Client) Call(ctx context.Context, call tools.Request, progress func(string)) (tools.Result, error) {
	c.mu.Lock()
	req := c.self
	c.mu.Unlock()
	before := choicesOf(req.Settings)
	req.Call = call
	result, err := c.deliver(ctx, &req, progress)
	if maps.Equal(choicesOf(req.Settings), before) {
		return result, err
	}

	c.mu.Lock()
	c.self.Settings = req.Settings
	c.mu.Unlock()
	notice := fmt.Sprintf("The phone %q was already running with %s.", req.Settings.Name, choicesOf(req.Settings))
	if err != nil {
		return result, fmt.Errorf("%w (%s)", err, notice)
	}
	result.Notice = strings.TrimSpace(notice + "\n" + result.Notice)
	return result, nil
}

// deliver finds or starts a daemon that takes req, whose settings it changes to the phone's.
func (c *Client) deliver(ctx context.Context, req *request, progress func(string)) (tools.Result, error) {
	for launches := 0; ; launches++ {
		last, err := c.ask(ctx, req, progress)
		switch {
		case last.Result != nil:
			return *last.Result, nil
		case last.Failure != "":
			return tools.Result{}, failure(last)
		case err != nil && !errors.Is(err, errNotTaken):
			return tools.Result{}, err
		case launches == maxLaunches:
			return tools.Result{}, fmt.Errorf("started %d daemons and none took the call: see %s", launches, logPath(c.dir))
		}
		if err := c.launch(ctx, req.Settings); err != nil {
			return tools.Result{}, err
		}
	}
}

// Close tells the daemon that this client has gone.
func (c *Client) Close() error {
	c.keep(nil)
	return nil
}

// ask sends one request, and returns the reply that ends it.
func (c *Client) ask(ctx context.Context, req *request, progress func(string)) (reply, error) {
	if ctx.Err() != nil {
		return reply{}, context.Cause(ctx)
	}
	l := c.swapSpare(nil)
	if l == nil {
		conn, err := unixsock.Dial(socketPath(c.dir))
		if err != nil {
			return reply{}, errNotTaken // starting a daemon shows what is wrong with the folder
		}
		l = newLine(conn)
	}
	disarm := context.AfterFunc(ctx, func() { l.Close() })
	last, err := c.exchange(l, req, progress)
	if disarm() && err == nil && !last.Retiring {
		c.keep(l)
		return last, nil
	}
	if ctx.Err() != nil {
		c.redial()
		last, err = reply{}, context.Cause(ctx)
	}
	l.Close()
	return last, err
}

func (c *Client) exchange(l *line, req *request, progress func(string)) (reply, error) {
	_ = l.SetDeadline(time.Now().Add(silenceLimit))
	err := l.out.Encode(req)
	taken := false
	for err == nil {
		var next reply
		if err = l.in.Decode(&next); err != nil {
			break
		}
		if next.Joined != nil {
			req.Settings = *next.Joined
		}
		if next.isLast() {
			return next, nil
		}
		taken = true
		if next.Progress != "" && progress != nil {
			progress(next.Progress)
		}
		_ = l.SetDeadline(time.Now().Add(silenceLimit))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return reply{}, errFrozen
	case !taken:
		return reply{}, errNotTaken
	}
	return reply{}, fmt.Errorf("the daemon died during the call, which may have had its effect; "+
		"the next call starts another. Its log is %s", logPath(c.dir))
}

func (c *Client) swapSpare(l *line) *line {
	c.mu.Lock()
	defer c.mu.Unlock()
	l, c.spare = c.spare, l
	return l
}

// keep makes l the spare line, and hangs up the one before.
func (c *Client) keep(l *line) {
	if previous := c.swapSpare(l); previous != nil {
		previous.Close()
	}
}

// redial keeps the client present after it has hung up to cancel a call.
func (c *Client) redial() {
	if conn, err := unixsock.Dial(socketPath(c.dir)); err == nil {
		c.keep(newLine(conn))
	}
}
