// Package ownuser keeps the other users of this machine from a server on loopback, which any of them can reach.
package ownuser

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Only hangs up on each connection that a process of another user has made. Root, who needs no server, is let in.
func Only(listener net.Listener) net.Listener { return filtered{listener} }

type filtered struct{ net.Listener }

func (f filtered) Accept() (net.Conn, error) {
	for {
		conn, err := f.Listener.Accept()
		if err != nil || !isAnothers(conn) {
			return conn, err
		}
		conn.Close()
	}
}

// isAnothers looks up the other end in Linux's tables. One that is not in them is outside Linux, as a browser under WSL is.
func isAnothers(conn net.Conn) bool {
	from, to := conn.RemoteAddr().(*net.TCPAddr), conn.LocalAddr().(*net.TCPAddr)
	for _, table := range []struct {
		path  string
		spell func(net.IP) net.IP
	}{{"/proc/net/tcp", net.IP.To4}, {"/proc/net/tcp6", net.IP.To16}} {
		rows, _ := os.ReadFile(table.path) // a kernel without IPv6 has no table for it
		ends := fmt.Sprintf(" %s:%04X %s:%04X ", hexWords(table.spell(from.IP)), from.Port, hexWords(table.spell(to.IP)), to.Port)
		_, row, found := strings.Cut(string(rows), ends)
		row, _, _ = strings.Cut(row, "\n")
		if columns := strings.Fields(row); found && len(columns) > 6 {
			// A socket that has been closed has no inode, and is listed as root's.
			uid, inode := columns[4], columns[6]
			return inode == "0" || uid != "0" && uid != strconv.Itoa(os.Geteuid())
		}
	}
	return false
}

// hexWords is an address as the tables print it.
func hexWords(ip net.IP) (text string) {
	for word := range slices.Chunk(ip, 4) {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(word))
	}
	return text
}
