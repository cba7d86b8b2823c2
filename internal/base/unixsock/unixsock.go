// Package unixsock reaches Unix sockets at paths longer than the 107 bytes that an address holds.
package unixsock

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// WithShortPath names a socket through a descriptor of its folder, for as long as use runs.
func WithShortPath(path string, use func(short string) error) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), filepath.Base(path)))
}

// Dial connects to the socket at path.
func Dial(path string) (conn *net.UnixConn, err error) {
	err = WithShortPath(path, func(short string) error {
		conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: short})
		return err
	})
	return conn, err
}

// Listen replaces whatever is at path with a socket that only its owner may use.
// Closing the listener leaves the file.
func Listen(path string) (listener *net.UnixListener, err error) {
	_ = os.Remove(path) // binding reports a file that is still in the way
	err = WithShortPath(path, func(short string) error {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: short})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("listen at %s: %w", path, err)
	}
	// By then the short name may lead into another folder.
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}
