package address

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"syscall"
)

// OuterHostVariable names the host to try when nothing listens on a port of loopback. The container image sets it.
const OuterHostVariable = "IOS_SAFARI_OUTER_HOST"

// Dial connects as a browser does: it takes app.localhost for this machine, which name servers may not.
func Dial(ctx context.Context, network, hostAndPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(host, ".localhost") {
		host = "localhost"
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(host, port))
	if errors.Is(err, syscall.ECONNREFUSED) && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return dialOuterHost(ctx, network, port, err)
	}
	return conn, err
}

// dialOuterHost lets a container's localhost go on to the machine around it, so that an app keeps the address for
// which its cookies, its allowed hosts and its secure context are made. If that fails too, the first refusal stands.
func dialOuterHost(ctx context.Context, network, port string, refusal error) (net.Conn, error) {
	outer := strings.TrimSpace(os.Getenv(OuterHostVariable))
	if outer == "" {
		return nil, refusal
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, net.JoinHostPort(outer, port))
	if err != nil {
		return nil, fmt.Errorf("%w, and outside the container: %w", refusal, err)
	}
	return conn, nil
}
