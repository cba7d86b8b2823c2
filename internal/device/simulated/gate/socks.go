package gate

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"
)

// The numbers of RFC 1928.
const (
	version, noAuthentication, connect = 5, 0, 1
	byIPv4, byName, byIPv6             = 1, 3, 4
	succeeded, failed                  = 0, 1
)

// readGreeting gives the host and the port that a SOCKS5 client asks for.
func readGreeting(client io.ReadWriter) (host, port string, err error) {
	read := func(count byte) []byte {
		data := make([]byte, count)
		if err == nil {
			_, err = io.ReadFull(client, data)
		}
		return data
	}
	greeting := read(2)
	if greeting[0] != version {
		return "", "", errors.New("not SOCKS5")
	}
	read(greeting[1])
	if err == nil {
		_, err = client.Write([]byte{version, noAuthentication})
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

// answerGreeting drops a failure, since a client that has gone shows in the next read.
func answerGreeting(client io.Writer, code byte) {
	_, _ = client.Write([]byte{version, code, 0, byIPv4, 0, 0, 0, 0, 0, 0})
}
