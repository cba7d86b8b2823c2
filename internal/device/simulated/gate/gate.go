// Package gate is the SOCKS5 proxy through which a simulator's WebKit makes all its connections. So it has a say where
// the inspector has none: over redirects, workers, service workers and sockets.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/hosts"
)

const greetingLimit = time.Minute

// Gate connects the phone to the hosts of a list, and to no others.
type Gate struct {
	allowed  hosts.List
	listener net.Listener
	failures sync.Map // an error for each server, by host and port
	// carry takes over a connection that is allowed, and answers its greeting.
	carry func(client net.Conn, server string)
}

// Open starts a gate on loopback, which passes connections on unread.
func Open(ctx context.Context, allowed hosts.List) (*Gate, error) {
	g := &Gate{allowed: allowed}
	g.carry = g.tunnel
	return g, g.listen(ctx)
}

func (g *Gate) listen(ctx context.Context) (err error) {
	g.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listening for the phone's connections: %w", err)
	}
	go func() {
		for {
			switch client, err := g.listener.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(100 * time.Millisecond) // out of descriptors, until some connection ends
			default:
				go g.greet(client)
			}
		}
	}()
	return nil
}

// URL is the gate as a proxy's address.
func (g *Gate) URL() string { return "socks5://" + g.listener.Addr().String() }

// Close takes no more connections. Those that it has end with the phone.
func (g *Gate) Close() error { return g.listener.Close() }

// Failure is why the last connection to an address's server could not be made, which WebKit is not told.
func (g *Gate) Failure(url string) error {
	at, err := address.Parse(url)
	if err != nil {
		return nil //nolint:nilerr // No connection was tried for what is no address.
	}
	port := cmp.Or(at.Port(), map[string]string{"http": "80", "https": "443"}[at.Scheme])
	failure, _ := g.failures.Load(net.JoinHostPort(at.Hostname(), port))
	why, _ := failure.(error)
	return why
}

// note keeps the outcome of an attempt to reach a server, in a user's words.
func (g *Gate) note(server string, err error) {
	if err == nil {
		g.failures.Delete(server)
		return
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		err = fmt.Errorf("the name %s could not be resolved", lookup.Name)
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		err = fmt.Errorf("could not connect to %s: Connection refused", server)
	}
	g.failures.Store(server, err)
}

func (g *Gate) greet(client net.Conn) {
	// A connection that takes no deadline fails in the next read.
	_ = client.SetDeadline(time.Now().Add(greetingLimit))
	host, port, err := readGreeting(client)
	_ = client.SetDeadline(time.Time{})
	switch server := net.JoinHostPort(host, port); {
	case err != nil:
		_ = client.Close()
	case !g.allowed.Admits(host):
		g.refuse(client, server, g.allowed.Check("http://"+server))
	default:
		g.carry(client, server)
	}
}

func (g *Gate) refuse(client net.Conn, server string, why error) {
	g.note(server, why)
	answerGreeting(client, failed)
	_ = client.Close()
}

func (g *Gate) tunnel(client net.Conn, server string) {
	upstream, err := address.Dial(context.Background(), "tcp", server)
	if err != nil {
		g.refuse(client, server, err)
		return
	}
	defer client.Close()
	g.note(server, nil)
	answerGreeting(client, succeeded)
	// Either side may hang up.
	go func() {
		defer upstream.Close()
		_, _ = io.Copy(upstream, client)
	}()
	_, _ = io.Copy(client, upstream)
}
