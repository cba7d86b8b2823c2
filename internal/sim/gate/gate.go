// Package gate is a SOCKS5 proxy that connects only to the hosts of a list. The simulator's WebKit makes all its
// connections through it, so the list also holds where the inspector has no say: redirects, workers and sockets.
package gate

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"strconv"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/hosts"
)

// The numbers of RFC 1928.
const (
	version, noAuthentication, connect          = 5, 0, 1
	byIPv4, byName, byIPv6                      = 1, 3, 4
	succeeded, notAllowed, unreachable, refused = 0, 2, 4, 5
)

const greetingLimit = time.Minute

// Open starts a gate on loopback that lasts as long as the process, and gives its address as a proxy's URL.
func Open(allowed hosts.List) (string, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("listening for --allow-hosts: %w", err)
	}
	go func() {
		for {
			if client, err := listener.Accept(); err == nil {
				go serve(client, allowed)
			} else {
				time.Sleep(100 * time.Millisecond) // out of descriptors, until some connection ends
			}
		}
	}()
	return "socks5://" + listener.Addr().String(), nil
}

func serve(client net.Conn, allowed hosts.List) {
	defer client.Close()
	// A client that has gone shows in the next read.
	reply := func(code byte) { _, _ = client.Write([]byte{version, code, 0, byIPv4, 0, 0, 0, 0, 0, 0}) }
	_ = client.SetDeadline(time.Now().Add(greetingLimit))
	in := bufio.NewReader(client)
	host, port, err := readRequest(in, client)
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	if !allowed.Admits(host) {
		log.Printf("--allow-hosts refused a connection to %q", host)
		reply(notAllowed)
		return
	}
	server, err := address.Dial(context.Background(), "tcp", net.JoinHostPort(host, port))
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		reply(refused)
	case err != nil:
		reply(unreachable)
	default:
		reply(succeeded)
		go func() {
			defer server.Close()
			_, _ = io.Copy(server, in) // either side may hang up
		}()
		_, _ = io.Copy(client, server)
	}
}

func readRequest(in io.Reader, out io.Writer) (host, port string, err error) {
	read := func(count byte) []byte {
		data := make([]byte, count)
		if err == nil {
			_, err = io.ReadFull(in, data)
		}
		return data
	}
	greeting := read(2)
	if greeting[0] != version {
		return "", "", errors.New("not SOCKS5")
	}
	if read(greeting[1]); err == nil {
		_, err = out.Write([]byte{version, noAuthentication})
	}
	switch head := read(4); {
	case head[1] != connect:
		return "", "", errors.New("not a request to connect")
	case head[3] == byName:
		host = string(read(read(1)[0]))
	case head[3] == byIPv4:
		host = net.IP(read(net.IPv4len)).String()
	case head[3] == byIPv6:
		host = net.IP(read(net.IPv6len)).String()
	}
	port = strconv.Itoa(int(binary.BigEndian.Uint16(read(2))))
	return host, port, err
}
