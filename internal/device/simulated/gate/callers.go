package gate

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"time"
)

// firstByteOfTLS is the record type of a handshake, from RFC 8446.
const firstByteOfTLS = 22

// A caller is one of the phone's connections, in plain text, with the server that it asked for.
type caller struct {
	net.Conn
	scheme, server string
}

type callerKey struct{}

func withCaller(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, callerKey{}, connection)
}

func callerOf(ctx context.Context) caller { return ctx.Value(callerKey{}).(caller) }

// callers is a net.Listener of the connections that have been through their SOCKS greeting.
type callers struct {
	waiting chan net.Conn
	open    context.Context
	close   context.CancelFunc
	tls     *tls.Config
}

func newCallers() (*callers, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{DNSNames: []string{"ios-safari.invalid"}, NotAfter: time.Now().AddDate(1, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	c := &callers{waiting: make(chan net.Conn)}
	c.tls = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	c.open, c.close = context.WithCancel(context.Background())
	return c, nil
}

// peeked is a connection of which some bytes have been read ahead.
type peeked struct {
	net.Conn
	ahead io.Reader
}

func (p peeked) Read(data []byte) (int, error) { return p.ahead.Read(data) }

func (c *callers) add(client net.Conn, server string) {
	answerGreeting(client, succeeded)
	ahead := bufio.NewReader(client)
	next := caller{peeked{client, ahead}, "http", server}
	if first, err := ahead.Peek(1); err == nil && first[0] == firstByteOfTLS {
		next = caller{tls.Server(next.Conn, c.tls), "https", server}
	}
	select {
	case c.waiting <- next:
	case <-c.open.Done():
		_ = client.Close()
	}
}

func (c *callers) Accept() (net.Conn, error) {
	select {
	case next := <-c.waiting:
		return next, nil
	case <-c.open.Done():
		return nil, net.ErrClosed
	}
}

func (c *callers) Close() error {
	c.close()
	return nil
}

func (c *callers) Addr() net.Addr { return &net.TCPAddr{} }
