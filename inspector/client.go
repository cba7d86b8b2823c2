// Package inspector speaks WebKit's remote inspector protocol to iOS Safari: it follows the listings of pages,
// attaches to them, and carries commands and events across Safari's process swaps.
package inspector

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// ErrLinkDown is in the error of every call that fails because the transport ended.
var ErrLinkDown = errors.New("the link to the phone is down")

// Client is the inspector's end of one transport. It is safe for concurrent use.
type Client struct {
	transport  Transport
	alive      context.Context
	end        context.CancelCauseFunc
	readerDone chan struct{}

	mu       sync.Mutex
	listings map[uint32][]Page   // by peer
	changed  chan struct{}       // closed and replaced when listings changes
	sessions map[string]*Session // by sender
}

// NewClient takes over a transport and starts reading it.
func NewClient(transport Transport) *Client {
	c := &Client{
		transport:  transport,
		readerDone: make(chan struct{}),
		listings:   map[uint32][]Page{},
		changed:    make(chan struct{}),
		sessions:   map[string]*Session{},
	}
	c.alive, c.end = context.WithCancelCause(context.Background())
	go c.read()
	return c
}

// Err is nil while the link is up, and afterwards says why it ended.
func (c *Client) Err() error { return context.Cause(c.alive) }

// Close ends the link and fails every waiting call.
func (c *Client) Close() error {
	c.end(fmt.Errorf("%w: it was closed", ErrLinkDown))
	err := c.transport.Close()
	<-c.readerDone
	return err
}

func (c *Client) read() {
	defer close(c.readerDone)
	for {
		update, err := c.transport.Receive()
		switch {
		case err != nil:
			c.end(fmt.Errorf("%w: %w", ErrLinkDown, err))
			return
		case update.Sender != "":
			c.deliver(update)
		case update.Gone:
			c.setListing(update.Peer, nil, errPeerGone)
		default:
			c.setListing(update.Peer, update.Pages, errTabClosed)
		}
	}
}

func (c *Client) deliver(update Update) {
	c.mu.Lock()
	session := c.sessions[update.Sender]
	c.mu.Unlock()
	if session != nil {
		session.receive(update.Message, update.More)
	}
}
