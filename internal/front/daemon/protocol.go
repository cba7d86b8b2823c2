// Package daemon lets many clients share one phone. The first client starts a daemon, which
// owns the device; clients send it their calls over an owner-only socket.
package daemon

import (
	"context"
	"encoding/gob"
	"net"
	"path/filepath"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

func socketPath(dir string) string { return filepath.Join(dir, "daemon.sock") }
func lockPath(dir string) string   { return filepath.Join(dir, "daemon.lock") }
func logPath(dir string) string    { return filepath.Join(dir, "daemon.log") }

// heartbeat is how often a daemon says that it is still working on a request.
const heartbeat = time.Second

// silenceLimit is how long either side waits for the other before it counts as frozen.
var silenceLimit = 30 * time.Second

// A launch is what a new daemon reads on its standard input, which unlike its arguments is
// hidden from other users. It answers with one line once there is a daemon to call.
type launch struct {
	Settings device.Settings
	Idle     time.Duration
}

// A line is a connection, which carries one request at a time. It is kept for the next, because
// gob takes longer to describe its types than the rest of a call takes.
type line struct {
	net.Conn
	out *gob.Encoder
	in  *gob.Decoder
}

func newLine(conn net.Conn) *line { return &line{conn, gob.NewEncoder(conn), gob.NewDecoder(conn)} }

// A request is all that a client sends. It cancels one by hanging up.
//
// Requests and replies pass between releases, in gob, which skips the fields that it does not
// know. So add fields freely, and never change the name or type of one.
type request struct {
	Stop bool
	// Describe has any daemon take the call, whatever the settings and the build.
	Describe bool
	// Watch makes the rest of the line a Stream, once it has been answered with a Result.
	Watch bool

	Call tools.Request

	Build    string
	Age      version.Age // of the build
	Started  time.Time   // of the client
	Settings device.Settings
	Stated   []string // the flags that the client's user chose; the rest are defaults
}

// A reply with no field set says that the daemon has taken the request and is alive. It comes
// before any work, so a client that got no reply at all can safely send its request again.
type reply struct {
	Joined   *device.Settings // the phone's, for the client to take as its own
	Progress string

	// Each of these ends the request.
	Result   *tools.Result
	Failure  string
	Causes   []string // the texts of the knownCauses that the failure has
	Retiring bool     // the daemon did nothing, and makes way for one of the client's
}

func (r reply) isLast() bool { return r.Result != nil || r.Failure != "" || r.Retiring }

// knownCauses are the errors that errors.Is finds in a daemon's failure, as it would in one process.
var knownCauses = []error{phone.ErrPaused, device.ErrStopped, device.ErrNotRunning, page.ErrNoMatch, context.DeadlineExceeded}

// A failure is a reply that is an error.
type failure reply

func (f failure) Error() string        { return f.Failure }
func (f failure) Is(target error) bool { return slices.Contains(f.Causes, target.Error()) }
