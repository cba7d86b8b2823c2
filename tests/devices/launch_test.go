package devices

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

// springBoard refuses addresses as iOS may while it registers its apps, which the simulator has no need to do.
type springBoard struct {
	device.Opener
	gestures device.Gestures

	mu      sync.Mutex
	refuses func(*springBoard) bool
	asked   []string
	touched []keyboard.Point
}

func (s *springBoard) OpenURL(ctx context.Context, url string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked = append(s.asked, url); s.refuses(s) {
		return errors.New("no app takes that scheme")
	}
	return s.Opener.OpenURL(ctx, url)
}

func (s *springBoard) Drag(ctx context.Context, from, to keyboard.Point, over time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.touched = append(s.touched, from)
	return s.gestures.Drag(ctx, from, to, over)
}

func (s *springBoard) Forward(context.Context, int) error { return nil }

func coldPhone(t *testing.T, ownNetwork bool, refuses func(*springBoard) bool) (InProcess, *springBoard) {
	board := &springBoard{refuses: refuses}
	phone := WithDevice(t, keyboard.IPhoneX(), func(d device.Device) device.Device {
		return &Altered{Device: d, ChangeSpec: func(*device.Spec) {}, ChangeRun: func(run *device.Run) {
			board.mu.Lock()
			defer board.mu.Unlock()
			board.gestures, run.Gestures = run.Gestures, board
			run.Connector = AlteredLinks{Connector: run.Connector, Change: func(link *device.Link) {
				if board.Opener, link.Opener = link.Opener, board; ownNetwork {
					link.Forwarder = board
				}
			}}
		}}
	})
	phone.Call("inspector_pages", nil).Is("[]")
	return phone, board
}

func TestSafariIsAskedAgainForTheCallersAddressWhileAppsRegister(t *testing.T) {
	phone, board := coldPhone(t, true, func(s *springBoard) bool { return len(s.asked) < 3 })
	url := ServePage(t, "<title>First</title>")
	phone.Call("safari_ready", Args{"url": url}).At(url, 200)
	if !slices.Equal(board.asked, []string{url, url, url}) || board.touched != nil {
		t.Errorf("asked for %q, and touched %v", board.asked, board.touched)
	}
}

func TestAReadGetsABlankTabFromAnAddressOnThisMachine(t *testing.T) {
	phone, board := coldPhone(t, true, func(*springBoard) bool { return false })
	phone.Call("snapshot", nil).Has("about:blank")
	phone.Call("network_log", nil).Is("[]")
	if len(board.asked) != 1 || !strings.HasPrefix(board.asked[0], "http://localhost:") {
		t.Errorf("asked for %q", board.asked)
	}
}

func TestOnlyAnActionFallsBackToTheDock(t *testing.T) {
	phone, board := coldPhone(t, false, func(s *springBoard) bool { return s.touched == nil })
	phone.Try("assert", Args{"text": "anything", "timeout": 2}).Has("no tab was opened", "no app takes that scheme")
	if board.touched != nil {
		t.Fatalf("a read touched %v", board.touched)
	}
	phone.Call("safari_ready", Args{"timeout": 30}).At("about:blank", 0) // the dock has its turn after 10 s
	if !slices.Equal(board.touched, []keyboard.Point{{X: 144, Y: 754}}) {
		t.Errorf("touched %v", board.touched)
	}
}
