package xvfb

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math/bits"
	"net"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
	"golang.org/x/sys/unix"
)

func init() { xgb.Logger.SetOutput(io.Discard) }

const allPlanes = 0xffffffff

// Screen is a connection to the server, and memory shared with it for pictures.
type Screen struct {
	socket  net.Conn
	conn    *xgb.Conn
	root    xproto.Window
	size    image.Point
	segment shm.Seg
	pixels  []byte
	watches sync.Map // a *watch for each film, by its damage.Damage
	closed  chan struct{}

	// One is held for each request. Touches have their own, or a screenshot during a tap could make it a long press.
	looking, touching chan struct{}
	down              [256]bool // by button
}

// greeter sends our own opening request in place of xgb's, which takes its cookie only from the environment.
type greeter struct {
	net.Conn
	greeting []byte
}

func (g *greeter) Write(request []byte) (int, error) {
	if g.greeting == nil {
		return g.Conn.Write(request)
	}
	_, err := g.Conn.Write(g.greeting)
	g.greeting = nil
	return len(request), err
}

// xgb registers extensions in tables that all connections share.
var connecting sync.Mutex

// Connect opens the server's screen.
func (s *Server) Connect() (*Screen, error) {
	connecting.Lock()
	defer connecting.Unlock()
	socket, err := net.Dial("unix", "@/tmp/.X11-unix/X"+s.number)
	if err != nil {
		return nil, fmt.Errorf("connect to Xvfb: %w", err)
	}
	greeting := []byte{'l', 0, 11, 0, 0, 0, byte(len(authProtocol)), 0, byte(len(s.cookie)), 0, 0, 0}
	greeting = append(append(greeting, authProtocol+"\x00\x00"...), s.cookie[:]...)
	screen := &Screen{socket: socket, looking: make(chan struct{}, 1), touching: make(chan struct{}, 1), closed: make(chan struct{})}
	if screen.conn, err = xgb.NewConnNet(&greeter{socket, greeting}); err != nil {
		socket.Close()
		return nil, fmt.Errorf("connect to Xvfb: %w", err)
	}
	root := xproto.Setup(screen.conn).DefaultScreen(screen.conn)
	screen.root, screen.size = root.Root, image.Pt(int(root.WidthInPixels), int(root.HeightInPixels))
	if err = errors.Join(xtest.Init(screen.conn), shm.Init(screen.conn), damage.Init(screen.conn)); err == nil {
		_, err = damage.QueryVersion(screen.conn, 1, 1).Reply() // which the server wants first
		err = errors.Join(err, screen.shareMemory())
	}
	if err != nil {
		screen.Close()
		return nil, fmt.Errorf("share memory with Xvfb: %w", err)
	}
	go screen.handOutDamage()
	return screen, nil
}

func (s *Screen) shareMemory() error {
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4*s.size.X*s.size.Y, unix.IPC_CREAT|0o600)
	if err != nil {
		return err
	}
	s.pixels, err = unix.SysvShmAttach(id, 0, unix.SHM_RDONLY)
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil) // Linux frees it when the last user has gone
	if err != nil {
		return err
	}
	if s.segment, err = shm.NewSegId(s.conn); err != nil {
		return err
	}
	return shm.AttachChecked(s.conn, s.segment, uint32(id), false).Check()
}

// ask runs one request at a time, and gives up waiting when ctx ends, which xgb cannot do.
func (s *Screen) ask(ctx context.Context, turn chan struct{}, request func() error) error {
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	answered := make(chan error, 1)
	go func() {
		defer func() { <-turn }()
		if s.pixels == nil {
			answered <- net.ErrClosed
			return
		}
		answered <- request()
	}()
	select {
	case err := <-answered:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Grab returns the whole screen, upright or turned a quarter anticlockwise.
func (s *Screen) Grab(ctx context.Context, turned bool) (*image.RGBA, error) {
	size, copyPixels := s.size, copyAsRGBA
	if turned {
		size, copyPixels = image.Pt(size.Y, size.X), s.copyTurned
	}
	picture := image.NewRGBA(image.Rectangle{Max: size})
	err := s.ask(ctx, s.looking, func() error {
		_, err := shm.GetImage(s.conn, xproto.Drawable(s.root), 0, 0, uint16(s.size.X), uint16(s.size.Y),
			allPlanes, xproto.ImageFormatZPixmap, s.segment, 0).Reply()
		if err == nil {
			copyPixels(picture.Pix, s.pixels)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read Xvfb's screen: %w", err)
	}
	return picture, nil
}

func copyAsRGBA(to, bgrx []byte) {
	const firsts, greens, opaque = 0x0000_00ff_0000_00ff, 0x0000_ff00_0000_ff00, 0xff00_0000_ff00_0000
	for ; len(to) >= 8 && len(bgrx) >= 8; to, bgrx = to[8:], bgrx[8:] {
		pair := binary.LittleEndian.Uint64(bgrx)
		binary.LittleEndian.PutUint64(to, pair>>16&firsts|pair&greens|pair&firsts<<16|opaque)
	}
	if len(to) >= 4 && len(bgrx) >= 4 {
		binary.LittleEndian.PutUint32(to, bits.ReverseBytes32(binary.LittleEndian.Uint32(bgrx))>>8|0xff000000)
	}
}

func (s *Screen) copyTurned(to, bgrx []byte) {
	for x := s.size.X - 1; x >= 0; x-- {
		for y := range s.size.Y {
			copyAsRGBA(to[:4], bgrx[4*(y*s.size.X+x):])
			to = to[4:]
		}
	}
}

// Hold moves the pointer to a pixel, and then holds a button or lets it go.
func (s *Screen) Hold(ctx context.Context, at image.Point, button byte, down bool) error {
	x, y := min(max(at.X, 0), s.size.X-1), min(max(at.Y, 0), s.size.Y-1)
	err := s.ask(ctx, s.touching, func() error {
		sent := xtest.FakeInputChecked(s.conn, xproto.MotionNotify, 0, 0, s.root, int16(x), int16(y), 0)
		if down != s.down[button] {
			s.down[button] = down
			event := byte(xproto.ButtonRelease)
			if down {
				event = xproto.ButtonPress
			}
			sent = xtest.FakeInputChecked(s.conn, event, button, 0, s.root, 0, 0, 0)
		}
		return sent.Check()
	})
	if err != nil {
		return fmt.Errorf("touch Xvfb's screen: %w", err)
	}
	return nil
}

// Close ends the connection and frees the shared memory.
func (s *Screen) Close() {
	s.socket.Close() // xgb then fails the request in flight and ends its goroutines
	for _, turn := range []chan struct{}{s.looking, s.touching} {
		turn <- struct{}{}
		defer func() { <-turn }()
	}
	if s.pixels != nil {
		_ = unix.SysvShmDetach(s.pixels)
		s.pixels = nil
	}
}
