package relay

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/wire"
)

func framed(channel uint32, data string) string {
	var frame bytes.Buffer
	_, _ = wire.Write(&frame, binary.BigEndian.AppendUint32(nil, channel), []byte(data))
	return frame.String()
}

// scriptedRelay greets its one host, and answers each frame. An answer of "" hangs up.
func scriptedRelay(t *testing.T, greeting string, answer func(data string) string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	closeInTime(t, listener)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, greeting)
		for {
			data, err := wire.Read(conn, make([]byte, 4))
			if err != nil || answer(string(data)) == "" {
				return
			}
			_, _ = io.WriteString(conn, answer(string(data)))
		}
	}()
	return listener.Addr().String()
}

// The relay of ios-safari-mcp has no token, sends listings at once, and knows only open-url.
func TestClientDrivesARelayWithoutHello(t *testing.T) {
	addr := scriptedRelay(t, framed(3, "listing")+framed(5, "another"), func(data string) string {
		switch {
		case data == "open-url about:blank":
			return framed(controlChannel, "ok opened")
		case strings.HasPrefix(data, "open-url "):
			return framed(controlChannel, "error could not open")
		}
		return framed(controlChannel, "error unknown command")
	})
	host, err := Dial(deadline(t), addr, "")
	check(t, err)
	closeInTime(t, host)
	hostGets(t, host, 3, []byte("listing"))
	hostGets(t, host, 5, []byte("another"))
	check(t, host.OpenURL(deadline(t), "about:blank"))
	wantError(t, host.OpenURL(deadline(t), "http://a"), "could not open")
	wantError(t, host.Forward(deadline(t), 3000), "http://10.0.2.2:3000")
}

func TestClientDropsARelayThatMisbehaves(t *testing.T) {
	for want, sent := range map[string]string{
		"unexpected EOF":                  framed(1, "cut inside")[:10],
		`"HTTP" does not start a relay`:   "HTTP/1.1 400 Bad Request\r\n\r\n",
		"port 22, which is not forwarded": framed(tunnelChannel, "\x00\x00\x00\x00\x01\x00\x00\x00\x16"),
	} {
		addr := scriptedRelay(t, "", func(data string) string {
			return map[string]string{"hello t": framed(controlChannel, "ok"), "go on": framed(1, "whole") + sent}[data]
		})
		host, err := Dial(deadline(t), addr, "t")
		check(t, err)
		closeInTime(t, host)
		check(t, host.Send(t.Context(), Frame{Data: []byte("go on")}))
		hostGets(t, host, 1, []byte("whole"))
		_ = host.Send(t.Context(), Frame{Data: []byte("hang up")}) // the link may be down already
		_, err = host.Receive()
		wantError(t, err, want)
	}
}
