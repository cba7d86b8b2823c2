// Package sim is the simulated phone: real WebKit shaped as an iPhone, with a model of the iOS keyboard. The host
// reaches it as it reaches iOS, through the relay and the screen alone.
//
// The simulator is this same program, started again. A guest that has its own X server, with no window manager and
// with the phone's screen at its top left, starts it with DISPLAY and with IOS_SAFARI_SIMULATOR set to the path of the
// relay's socket for peers. The X pointer is the finger.
package sim

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/iossafari/ios-safari/internal/base/proc"
	"github.com/iossafari/ios-safari/internal/sim/browser"
	"github.com/iossafari/ios-safari/internal/sim/inbox"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/internal/sim/xvfb"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

// Config says which phone to simulate and where its files go.
type Config struct {
	Dir        string           // an owner-only folder for this phone's log, sockets and secrets
	CacheDir   string           // where the relay and the scripts are built
	Handset    keyboard.Handset // the iPhone X if zero
	ProfileDir string           // keeps cookies and storage; with "" they end with the phone
	Safari     string           // the version to behave as; "" is the handset's
	Insecure   bool             // it accepts a certificate that it cannot verify
	Proxy      string           // the address of one that all its connections go through
	Landscape  bool             // how it is held at the start
	Standalone bool             // it shows pages as a home-screen app
}

// Both children run in Config.Dir and use this relative name, since a socket's path holds only 107 bytes.
const peersSocket = "peers.sock"

// WebKit's sandbox puts a socket below the runtime folder by its full path, and aborts if that is too long.
const longestRuntimeDir = 75

var errStopped = errors.New("the simulated phone was stopped")

// Sim is a running phone: an X server, the relay and the simulator.
type Sim struct {
	upright    view.Pose
	landscape  atomic.Bool
	flightMode atomic.Bool
	log        *os.File
	inbox      inbox.Folder
	scratch    string // a folder to remove, if one was needed
	storage    string // what pages have stored, unless a profile keeps it
	relayAddr  string
	token      string
	display    *xvfb.Server
	screen     *xvfb.Screen
	relay      *proc.Process
	simulator  *proc.Process

	life    context.Context
	end     context.CancelCauseFunc
	closing sync.Once
}

// Start returns once the phone shows its home screen. The context bounds the start, not the phone's life.
func Start(ctx context.Context, cfg Config) (*Sim, error) {
	if err := checkPackages(); err != nil {
		return nil, err
	}
	cfg, err := cfg.prepared()
	if err != nil {
		return nil, fmt.Errorf("make the simulated phone's folders: %w", err)
	}
	s := &Sim{token: rand.Text(), upright: view.Pose{Handset: cfg.Handset, Standalone: cfg.Standalone}}
	s.landscape.Store(cfg.Landscape)
	s.life, s.end = context.WithCancelCause(context.Background())
	if s.log, err = newLog(cfg.Dir); err != nil {
		return nil, err
	}
	if err := s.start(ctx, cfg); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("start the simulated phone: %w%s", err, lastWords(keepLog(s.LogPath())))
	}
	go s.watch()
	return s, nil
}

func (cfg Config) prepared() (Config, error) {
	if cfg.Handset.Name == "" {
		cfg.Handset = keyboard.IPhoneX()
	}
	for _, dir := range []*string{&cfg.Dir, &cfg.CacheDir, &cfg.ProfileDir} {
		if *dir == "" {
			continue
		}
		var err error
		if *dir, err = filepath.Abs(*dir); err != nil {
			return cfg, err
		}
		if err := os.MkdirAll(*dir, 0o700); err != nil {
			return cfg, err
		}
	}
	return cfg, nil
}

func (s *Sim) start(ctx context.Context, cfg Config) error {
	s.inbox = inbox.Folder(filepath.Join(cfg.Dir, "inbox"))
	if err := errors.Join(os.RemoveAll(string(s.inbox)), os.Mkdir(string(s.inbox), 0o700)); err != nil {
		return err
	}
	s.storage = filepath.Join(cfg.Dir, "storage")
	if err := errors.Join(os.RemoveAll(s.storage), os.Mkdir(s.storage, 0o700)); err != nil {
		return err
	}
	servers, serversCtx := errgroup.WithContext(ctx)
	settings := browser.Config{Pose: s.pose(), ProfileDir: cfg.ProfileDir, Safari: cfg.Safari, Insecure: cfg.Insecure, Composite: true}
	settings.Inbox, settings.Proxy, settings.CacheDir = s.inbox, cfg.Proxy, cfg.CacheDir
	settings.ScratchDir, settings.Failed = s.storage, keptEngine(cfg.CacheDir).Failed
	servers.Go(func() error { return s.startRelay(serversCtx, cfg) })
	servers.Go(func() error { return s.startDisplay(serversCtx, cfg) })
	if err := servers.Wait(); err != nil {
		return err
	}
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	runtimeDir := cfg.Dir
	if len(runtimeDir) > longestRuntimeDir {
		if s.scratch, err = os.MkdirTemp("/tmp", "ios-safari-"); err != nil {
			return err
		}
		runtimeDir = s.scratch
	}
	// This name still works after the program's file has been replaced by an upgrade.
	cmd := exec.Command("/proc/self/exe")
	cmd.Args, cmd.Dir = []string{"ios-safari-simulator"}, cfg.Dir
	cmd.Env = slices.Concat(os.Environ(), s.display.Environment(),
		[]string{socketVariable + "=" + peersSocket, settingsVariable + "=" + string(encoded), "XDG_RUNTIME_DIR=" + runtimeDir})
	var line string
	if s.simulator, line, err = proc.StartReady(ctx, "the simulator", cmd, s.log); err == nil && line != readyLine {
		return fmt.Errorf("the simulator printed %q when it should have been ready", line)
	}
	return err
}

func (s *Sim) startRelay(ctx context.Context, cfg Config) error {
	program, err := relay.Build(ctx, cfg.CacheDir)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(cfg.Dir, "token"), []byte(s.token), 0o600); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(cfg.Dir, peersSocket)) // left by a phone that was killed, if it exists
	cmd := exec.Command(program, "--listen", "127.0.0.1:0", "--peers", peersSocket, "--token-file", "token")
	cmd.Dir = cfg.Dir
	var line string
	s.relay, line, err = proc.StartReady(ctx, "the relay", cmd, s.log)
	s.relayAddr = net.JoinHostPort("127.0.0.1", strings.TrimPrefix(line, "listening "))
	return err
}

func (s *Sim) startDisplay(ctx context.Context, cfg Config) (err error) {
	size := image.Pt(int(cfg.Handset.Screen.Width), int(cfg.Handset.Screen.Height)).Mul(cfg.Handset.PixelRatio)
	if s.display, err = xvfb.Start(ctx, cfg.Dir, size, s.log); err != nil {
		return err
	}
	s.screen, err = s.display.Connect()
	return err
}

func (s *Sim) watch() {
	select {
	case <-s.life.Done():
		return
	case <-s.display.Done():
	case <-s.relay.Done():
	case <-s.simulator.Done():
	}
	s.end(fmt.Errorf("%w; see %s", s.culprit(), keepLog(s.LogPath())))
	_ = s.Close()
}

// culprit finds the part that died first. The simulator follows either server, and may be seen to end before it.
func (s *Sim) culprit() error {
	for _, part := range []*proc.Process{s.display.Process, s.relay} {
		if part.Ending() {
			<-part.Done()
			return part.Err()
		}
	}
	return s.simulator.Err()
}

// RelayAddr is where the relay listens.
func (s *Sim) RelayAddr() string { return s.relayAddr }

// Token is what the relay's hello asks for.
func (s *Sim) Token() string { return s.token }

// LogPath is the file with the output of all the phone's parts.
func (s *Sim) LogPath() string { return s.log.Name() }

// Done is closed when the phone has been closed or any part of it has died.
func (s *Sim) Done() <-chan struct{} { return s.life.Done() }

// Err says which part died and how, and is nil until Done is closed.
func (s *Sim) Err() error { return context.Cause(s.life) }

// Close ends every part and waits for it.
func (s *Sim) Close() error {
	var err error
	s.closing.Do(func() {
		s.end(errStopped)
		if s.screen != nil {
			s.screen.Close()
		}
		if s.simulator != nil {
			s.simulator.Stop()
		}
		if s.relay != nil {
			s.relay.Stop()
		}
		if s.display != nil {
			s.display.Stop()
		}
		err = errors.Join(s.log.Close(), os.RemoveAll(s.scratch), os.RemoveAll(s.storage))
	})
	return err
}
