// Package xvfb runs a private X server, and looks at and touches its screen.
package xvfb

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/proc"
)

const authProtocol = "MIT-MAGIC-COOKIE-1"

// Server is a running Xvfb that admits only those who can read its cookie.
type Server struct {
	*proc.Process
	number    string
	authority string
	cookie    [16]byte
}

// Start runs an X server with a screen of the given size in pixels. Its cookie is kept in dir.
func Start(ctx context.Context, dir string, size image.Point, log io.Writer) (*Server, error) {
	s := &Server{authority: filepath.Join(dir, "xauthority")}
	_, _ = rand.Read(s.cookie[:]) // it never fails
	if err := os.WriteFile(s.authority, s.authorityEntry(), 0o600); err != nil {
		return nil, err
	}
	// The socket in /tmp/.X11-unix must stay: WebKit's sandbox has no network, and so no abstract sockets.
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-auth", s.authority, "-nolisten", "tcp", "-nocursor", "-noreset", "-s", "0", "-dpi", "96")
	cmd.Env = append(os.Environ(), OwnVariables()...)
	var err error
	if s.Process, s.number, err = proc.StartReady(ctx, "Xvfb", cmd, log); err != nil {
		return nil, err
	}
	return s, nil
}

// authorityEntry is a record of an Xauthority file that fits any address and display.
func (s *Server) authorityEntry() []byte {
	entry := []byte{0xff, 0xff}
	for _, field := range []string{"", "", authProtocol, string(s.cookie[:])} {
		entry = append(binary.BigEndian.AppendUint16(entry, uint16(len(field))), field...)
	}
	return entry
}

// Environment is what a program needs to use the server.
func (s *Server) Environment() []string {
	return append(OwnVariables(), "DISPLAY=:"+s.number, "XAUTHORITY="+s.authority)
}

// OwnPrefix marks a variable that only the server and its programs get, without the prefix. The Nix package names its
// libraries so, since they would break the user's browser and ffmpeg, which this program also starts.
const OwnPrefix = "IOS_SAFARI_SIM_"

// OwnVariables are those, as they are to be set.
func OwnVariables() (own []string) {
	for _, variable := range os.Environ() {
		if rest, found := strings.CutPrefix(variable, OwnPrefix); found {
			own = append(own, rest)
		}
	}
	return own
}
