package tests

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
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

func coldPhone(t *testing.T, ownNetwork bool, refuses func(*springBoard) bool) (inProcess, *springBoard) {
	board := &springBoard{refuses: refuses}
	phone := withDevice(t, keyboard.IPhoneX(), func(d device.Device) device.Device {
		return &altered{Device: d, spec: func(*device.Spec) {}, run: func(run *device.Run) {
			board.mu.Lock()
			defer board.mu.Unlock()
			board.gestures, run.Gestures = run.Gestures, board
			run.Connector = alteredLinks{run.Connector, func(link *device.Link) {
				if board.Opener, link.Opener = link.Opener, board; ownNetwork {
					link.Forwarder = board
				}
			}}
		}}
	})
	phone.call("inspector_pages", nil).is("[]")
	return phone, board
}

func TestSafariIsAskedAgainForTheCallersAddressWhileAppsRegister(t *testing.T) {
	phone, board := coldPhone(t, true, func(s *springBoard) bool { return len(s.asked) < 3 })
	url := servePage(t, "<title>First</title>")
	phone.call("safari_ready", args{"url": url}).at(url, 200)
	if !slices.Equal(board.asked, []string{url, url, url}) || board.touched != nil {
		t.Errorf("asked for %q, and touched %v", board.asked, board.touched)
	}
}

func TestAReadGetsABlankTabFromAnAddressOnThisMachine(t *testing.T) {
	phone, board := coldPhone(t, true, func(*springBoard) bool { return false })
	phone.call("snapshot", nil).has("about:blank")
	phone.call("network_log", nil).is("[]")
	if len(board.asked) != 1 || !strings.HasPrefix(board.asked[0], "http://localhost:") {
		t.Errorf("asked for %q", board.asked)
	}
}

func TestOnlyAnActionFallsBackToTheDock(t *testing.T) {
	phone, board := coldPhone(t, false, func(s *springBoard) bool { return s.touched == nil })
	phone.try("assert", args{"text": "anything", "timeout": 2}).has("no tab was opened", "no app takes that scheme")
	if board.touched != nil {
		t.Fatalf("a read touched %v", board.touched)
	}
	phone.call("safari_ready", args{"timeout": 30}).at("about:blank", 0) // the dock has its turn after 10 s
	if !slices.Equal(board.touched, []keyboard.Point{{X: 144, Y: 754}}) {
		t.Errorf("touched %v", board.touched)
	}
}
