package address

import (
	"context"
	"net"
	"strings"
)

// Dial connects as a browser does: it takes app.localhost for this machine, which name servers may not.
func Dial(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(hostAndPort); err == nil && strings.HasSuffix(host, ".localhost") {
		hostAndPort = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, hostAndPort)
}
