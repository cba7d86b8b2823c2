package daemon

import (
	"errors"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/tools"
)

// A conversation is the daemon's replies to one request.
type conversation struct {
	line *line

	mu       sync.Mutex
	pulse    *time.Timer
	finished bool
}

// begin sends the first reply, and then a sign of life every heartbeat until finish.
func (c *conversation) begin(first reply) {
	c.mu.Lock()
	c.pulse = time.AfterFunc(heartbeat, func() { c.send(reply{}) })
	c.mu.Unlock()
	c.send(first)
}

func (c *conversation) finish(result tools.Result, err error) {
	if err == nil {
		c.send(reply{Result: &result})
		return
	}
	failed := reply{Failure: err.Error()}
	for _, cause := range knownCauses {
		if errors.Is(err, cause) {
			failed.Causes = append(failed.Causes, cause.Error())
		}
	}
	c.send(failed)
}

func (c *conversation) send(r reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.finished {
		return
	}
	// A suspended client must not hold the phone: closing its connection cancels its call.
	_ = c.line.SetWriteDeadline(time.Now().Add(silenceLimit))
	err := c.line.out.Encode(r)
	if err != nil {
		c.line.Close()
	}
	c.finished = err != nil || r.isLast()
	if !c.finished {
		c.pulse.Reset(heartbeat)
	}
}
