// Package webinspector carries the inspector protocol in the envelope of webinspectord, the service on an iPhone that
// stands between a cable and the apps.
package webinspector

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"sync"

	"golang.org/x/sync/semaphore"
	"howett.net/plist"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

const (
	// Service is its name for lockdown.
	Service = "com.apple.webinspector"
	// MaxMessage bounds a frame. Messages come whole, and a picture of a page is the largest.
	MaxMessage = 64 << 20
)

// Transport is an inspector.Transport to Safari. It asks no other app for its pages.
type Transport struct {
	conn       net.Conn
	connection string
	writing    *semaphore.Weighted
	broke      func(error) error
	closed     context.Context
	close      context.CancelFunc

	mu   sync.Mutex
	apps apps
}

// Open takes over a stream to the service, and returns once the phone has answered on it. broke is told if the stream
// later ends of itself, and gives the error to report.
func Open(ctx context.Context, conn net.Conn, broke func(error) error) (*Transport, error) {
	t := &Transport{conn: conn, connection: newUUID(), writing: semaphore.NewWeighted(1), broke: broke}
	t.closed, t.close = context.WithCancel(context.Background())
	err := plists.Exchange(ctx, conn, func() error {
		if err := t.send(ctx, "_rpc_reportIdentifier:", plists.Dict{}); err != nil {
			return err
		}
		if err := t.send(ctx, "_rpc_getConnectedApplications:", plists.Dict{}); err != nil {
			return err
		}
		for !t.apps.listed {
			message, err := t.read()
			if err != nil {
				return err
			}
			t.apps.take(message) // RequestPages brings whatever this would have told
		}
		return nil
	})
	if err != nil {
		_ = t.Close() // it is broken already
		return nil, err
	}
	return t, nil
}

func newUUID() string {
	id := make([]byte, 16)
	rand.Read(id)
	return fmt.Sprintf("%X-%X-%X-%X-%X", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// Connection is as inspector.Transport has it.
func (t *Transport) Connection() string { return t.connection }

// Close is as inspector.Transport has it.
func (t *Transport) Close() error {
	t.close()
	return t.conn.Close()
}

// RequestPages is as inspector.Transport has it.
func (t *Transport) RequestPages(ctx context.Context) error {
	t.mu.Lock()
	names := t.apps.names()
	t.mu.Unlock()
	for _, name := range names {
		if err := t.send(ctx, "_rpc_forwardGetListing:", plists.Dict{"WIRApplicationIdentifierKey": name}); err != nil {
			return err
		}
	}
	return nil
}

// Attach asks for no chunks and no pause, as the clients do that are known to work with iOS 26.
// See issue 497 of appium/appium-remote-debugger.
func (t *Transport) Attach(ctx context.Context, page inspector.Page, sender string) error {
	return t.tell(ctx, page, sender, "_rpc_forwardSocketSetup:", plists.Dict{"WIRMessageDataTypeChunkSupportedKey": false})
}

// Send is as inspector.Transport has it.
func (t *Transport) Send(ctx context.Context, page inspector.Page, sender string, message []byte) error {
	if len(message) > MaxMessage {
		return fmt.Errorf("a message of %d bytes is over the limit of %d MiB", len(message), MaxMessage>>20)
	}
	return t.tell(ctx, page, sender, "_rpc_forwardSocketData:", plists.Dict{"WIRSocketDataKey": message})
}

// Detach can free a page only from this connection.
func (t *Transport) Detach(ctx context.Context, page inspector.Page, sender string) error {
	return t.tell(ctx, page, sender, "_rpc_forwardDidClose:", plists.Dict{})
}

func (t *Transport) tell(ctx context.Context, page inspector.Page, sender, selector string, argument plists.Dict) error {
	t.mu.Lock()
	app := t.apps.nameOf(page.Peer)
	t.mu.Unlock()
	argument["WIRApplicationIdentifierKey"], argument["WIRPageIdentifierKey"], argument["WIRSenderKey"] = app, page.ID, sender
	return t.send(ctx, selector, argument)
}

// send lets a frame that has begun go out whole, even if ctx ends: half of one would cost the connection.
func (t *Transport) send(ctx context.Context, selector string, argument plists.Dict) error {
	if t.writing.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	argument["WIRConnectionIdentifierKey"] = t.connection
	sent := make(chan error, 1)
	go func() {
		defer t.writing.Release(1)
		sent <- plists.Write(t.conn, plists.Dict{"__selector": selector, "__argument": argument}, plist.BinaryFormat)
	}()
	select {
	case err := <-sent:
		if err != nil {
			return fmt.Errorf("%w: %w", inspector.ErrLinkDown, err)
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// read passes over a frame that is whole but unreadable, since any app on the phone may be its source.
func (t *Transport) read() (plists.Dict, error) {
	for {
		if message, err := plists.Read(t.conn, MaxMessage); !errors.Is(err, plists.ErrUnreadable) {
			return message, err
		}
	}
}

// Receive is as inspector.Transport has it.
func (t *Transport) Receive() (inspector.Update, error) {
	for {
		message, err := t.read()
		if err != nil {
			if t.closed.Err() == nil {
				err = t.broke(err)
			}
			return inspector.Update{}, err
		}
		t.mu.Lock()
		update, arrived := t.apps.take(message)
		t.mu.Unlock()
		if arrived {
			// The reader must not wait on a write. If this one fails, so does the next read.
			go func() { _ = t.RequestPages(t.closed) }()
		}
		if update != nil {
			return *update, nil
		}
	}
}
