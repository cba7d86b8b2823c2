// Package relaypeer joins the Linux relay's Unix socket, as a browser process
// on iOS joins the relay's XPC service.
package relaypeer

import (
	"bufio"
	"fmt"
	"net"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/wire"
)

// Kind says what a frame on the socket holds.
type Kind byte

const (
	// Message is a bplist15 message, in either direction.
	Message Kind = 0
	// OpenURL asks the peer to open the URL in the data and to call AnswerOpen.
	// The relay asks the peer that has been connected longest, one URL at a time.
	OpenURL Kind = 1
)

// Peer is one connection to the relay. One goroutine may receive while any number send.
type Peer struct {
	conn    net.Conn
	reader  *bufio.Reader
	writing sync.Mutex
}

// Dial connects to the socket that the relay was given as --peers.
func Dial(socket string) (*Peer, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, fmt.Errorf("join the relay: %w", err)
	}
	return &Peer{conn: conn, reader: bufio.NewReader(conn)}, nil
}

// Send passes a bplist15 message to the host.
func (p *Peer) Send(data []byte) error { return p.write(Message, data) }

// AnswerOpen reports the outcome of the last OpenURL request.
func (p *Peer) AnswerOpen(failure error) error {
	answer := "ok"
	if failure != nil {
		answer = "error " + failure.Error()
	}
	return p.write(OpenURL, []byte(answer))
}

func (p *Peer) write(kind Kind, data []byte) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := wire.Write(p.conn, []byte{byte(kind)}, data)
	return err
}

// Receive blocks until the relay sends something. It fails once the relay is gone.
func (p *Peer) Receive() (Kind, []byte, error) {
	var header [1]byte
	data, err := wire.Read(p.reader, header[:])
	return Kind(header[0]), data, err
}

// Close leaves the relay, which tells the host that this peer is gone.
func (p *Peer) Close() error { return p.conn.Close() }
