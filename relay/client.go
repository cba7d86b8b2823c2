// Package relay connects to the small C program that runs beside Safari in a
// guest and passes its inspector messages over TCP. It also builds that program,
// for Linux and for iOS, from the source that it embeds.
package relay

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/wire"
)

// GuestPort is the TCP port on which a guest's relay listens.
const GuestPort = 27753

// Two peer numbers address the relay itself.
const (
	tunnelChannel  = 0xFFFFFFFE
	controlChannel = 0xFFFFFFFF
)

// maxBacklog bounds the frames that have arrived and that Receive has not taken.
const maxBacklog = 3 * wire.MaxData

// Frame is a message from or for one browser process.
// A received frame with no data says that the process is gone.
type Frame struct {
	Peer uint32
	Data []byte
}

// Client is the host's end of the link. Its methods are safe for concurrent use.
type Client struct {
	conn    net.Conn
	writing chan struct{} // a lock that a context can give up on
	frames  *queue[Frame]

	link    context.Context // ends with the link; its cause says why
	dropped context.CancelCauseFunc
	workers sync.WaitGroup

	commands commands
	tunnels  tunnels
	forwards bool // the relay knows the forward command
}

// Dial connects to the relay at addr and returns once it has accepted the token.
// The relay drops the host that it had before. A relay that has no tokens, such as
// that of ios-safari-mcp, accepts any.
func Dial(ctx context.Context, addr, token string) (*Client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("connect to the relay: %w", err)
	}
	c := newClient(conn)
	if err := c.hello(ctx, token); err != nil {
		_ = c.Close()
		return nil, fmt.Errorf("relay at %s: %w", addr, err)
	}
	return c, nil
}

func newClient(conn net.Conn) *Client {
	c := &Client{conn: conn, writing: make(chan struct{}, 1), frames: newQueue[Frame](maxBacklog)}
	c.link, c.dropped = context.WithCancelCause(context.Background())
	c.tunnels.ports, c.tunnels.open, c.tunnels.dial = map[int]bool{}, map[uint32]*tunnel{}, dialLocalhost
	c.workers.Go(func() { c.drop(c.readFrames()) })
	return c
}

func (c *Client) hello(ctx context.Context, token string) error {
	err := c.command(ctx, "hello "+token)
	switch {
	case err == nil:
		c.forwards = true
		return nil
	case errors.Is(err, refusal("unknown command")):
		return nil
	case errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		// The relay tells strangers nothing, and QEMU accepts before the guest listens.
		return errors.New("it hung up without answering: the token is wrong, or the guest's relay has not started")
	}
	return fmt.Errorf("no answer to hello: %w", err)
}

// Send passes f to its peer, or to every peer if f.Peer is 0. Data may be up to 64 MiB.
// If ctx ends when part of the frame has been written, the link is dropped.
func (c *Client) Send(ctx context.Context, f Frame) error {
	if f.Peer >= tunnelChannel {
		return fmt.Errorf("peer number %#x is reserved for the relay", f.Peer)
	}
	return c.write(ctx, f.Peer, f.Data)
}

// Receive blocks until a peer sends something or goes. Once the link is down and
// the frames that came before have been taken, it returns the reason.
// A caller that falls 192 MiB behind loses the link.
func (c *Client) Receive() (Frame, error) {
	return c.frames.take(c.link)
}

// Close drops the link and every forwarded connection. The relay keeps running.
func (c *Client) Close() error {
	c.drop(net.ErrClosed)
	c.workers.Wait()
	return nil
}

func (c *Client) drop(cause error) {
	c.dropped(fmt.Errorf("the link to the relay is down: %w", cause))
	_ = c.conn.Close()
}

// readFrames never waits for a consumer, so one that is slow delays no other.
func (c *Client) readFrames() error {
	reader := bufio.NewReaderSize(c.conn, 64<<10)
	var header [4]byte
	for {
		data, err := wire.Read(reader, header[:])
		if err != nil {
			return err
		}
		switch peer := binary.BigEndian.Uint32(header[:]); peer {
		case controlChannel:
			c.commands.answer(string(data))
		case tunnelChannel:
			if err := c.receiveTunnel(data); err != nil {
				return err
			}
		default:
			const overhead = 64 // so that empty frames count too
			if !c.frames.put(Frame{Peer: peer, Data: data}, overhead+len(data)) {
				return fmt.Errorf("%d MiB of messages were left unread", maxBacklog>>20)
			}
		}
	}
}

func (c *Client) write(ctx context.Context, channel uint32, data []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
		defer func() { <-c.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	stop := c.interruptWrite(ctx)
	written, err := wire.Write(c.conn, binary.BigEndian.AppendUint32(nil, channel), data)
	stop()
	switch {
	case err == nil, errors.Is(err, wire.ErrTooLarge):
		return err
	case ctx.Err() == nil:
		c.drop(err)
	case written == 0:
		return ctx.Err()
	default:
		c.drop(fmt.Errorf("the relay stopped reading in the middle of a message: %w", ctx.Err()))
	}
	return context.Cause(c.link)
}

// interruptWrite makes the end of ctx fail a blocked write, until stop is called.
func (c *Client) interruptWrite(ctx context.Context) (stop func()) {
	interrupted := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		_ = c.conn.SetWriteDeadline(time.Now())
		close(interrupted)
	})
	return func() {
		if !cancel() {
			<-interrupted
			_ = c.conn.SetWriteDeadline(time.Time{})
		}
	}
}
