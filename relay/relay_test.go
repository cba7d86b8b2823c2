package relay

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"

	"github.com/iossafari/ios-safari/internal/base/wire"
	"github.com/iossafari/ios-safari/internal/sim/relaypeer"
)

// onBothHalves runs a test against the Linux relay and the iOS one, whose system is faked.
func onBothHalves(t *testing.T, test func(t *testing.T, g *guest)) {
	t.Run("linux", func(t *testing.T) { test(t, startRelay(t, linuxRelay)) })
	t.Run("darwin", func(t *testing.T) { test(t, startRelay(t, darwinRelay)) })
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestMessagesReachTheRightParty(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		host := g.host()
		first, one := g.peer(host)
		second, two := g.peer(host)
		if one != 1 || two != 2 {
			t.Fatalf("the peers are numbered %d and %d", one, two)
		}
		check(t, host.Send(t.Context(), Frame{Peer: 99, Data: []byte("nobody")}))
		roundTrip(t, host, second, two, []byte("second only"))
		check(t, host.Send(t.Context(), Frame{Data: []byte("all")}))
		peerGets(t, first, relaypeer.Message, []byte("all"))
		peerGets(t, second, relaypeer.Message, []byte("all"))

		check(t, second.Send(nil)) // must not be taken for its leaving
		roundTrip(t, host, second, two, []byte("still here"))
		check(t, first.Close())
		hostGets(t, host, one, nil)
		if _, three := g.peer(host); three != 3 {
			t.Fatalf("the third peer is number %d", three)
		}
	})
}

func TestMessagesOfUpTo64MiBPass(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		host := g.host()
		peer, number := g.peer(host)
		data := noise(wire.MaxData + 1)
		wantError(t, host.Send(t.Context(), Frame{Peer: number, Data: data}), "up to 64 MiB")
		wantError(t, peer.Send(data), "up to 64 MiB")
		for _, size := range []int{1, 256<<10 - 8, 1 << 20, wire.MaxData, 2} {
			roundTrip(t, host, peer, number, data[:size])
		}
	})
}

func TestNewHostGetsEachPeersLastListing(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		old := g.host()
		peer, number := g.peer(old)
		quitter, quitterNumber := g.peer(old)
		listing := func(title string) []byte {
			return message(t, "WIRListingMessage", map[string]any{"pages": []any{title, 1.5, 70000, true, nil}})
		}
		lookalike := message(t, "WIRRawDataMessage", map[string]any{
			"messageName": "WIRListingMessage", "WIRRawDataKey": listing("inside a page's data"),
		})
		for _, data := range [][]byte{listing("first"), listing("last"), lookalike} {
			roundTrip(t, old, peer, number, data)
		}
		roundTrip(t, old, quitter, quitterNumber, listing("gone"))
		check(t, quitter.Close())
		hostGets(t, old, quitterNumber, nil)

		host := g.host()
		hostGets(t, host, number, listing("last"))
		roundTrip(t, host, peer, number, []byte("nothing else was replayed"))
		_, err := old.Receive()
		wantError(t, err, "the link to the relay is down")
	})
}

func TestPeerThatStopsReadingIsDroppedAndDelaysNobody(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		host := g.host()
		_, stuck := g.peer(host)
		lively, number := g.peer(host)
		data := make([]byte, 20<<20)
		for range 9 {
			check(t, host.Send(deadline(t), Frame{Peer: stuck, Data: data}))
			roundTrip(t, host, lively, number, []byte("ping"))
		}
		check(t, host.Send(deadline(t), Frame{Peer: stuck, Data: data}))
		hostGets(t, host, stuck, nil)
		roundTrip(t, host, lively, number, []byte("ping"))
	})
}

func openInBackground(ctx context.Context, c *Client, url string) <-chan error {
	outcome := make(chan error, 1)
	go func() { outcome <- c.OpenURL(ctx, url) }()
	return outcome
}

func TestOpenURL(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		host := g.host()
		peer, number := g.peer(host)
		const url = "HTTPS://example.test/é?q=a for b"
		slow := openInBackground(deadline(t), host, url)
		peerGets(t, peer, relaypeer.OpenURL, []byte(url))

		roundTrip(t, host, peer, number, []byte("messages pass meanwhile"))
		for _, bad := range []string{"tel:123", "file:///etc/passwd", "javascript:1", "", "about:", "http://a/\nb"} {
			wantError(t, host.OpenURL(deadline(t), bad), "only http, https and about")
		}
		wantError(t, host.OpenURL(deadline(t), "http://"+strings.Repeat("a", 64<<10)), "longer than 64 KiB")
		check(t, peer.AnswerOpen(nil))
		check(t, <-slow)

		failing := openInBackground(deadline(t), host, "about:blank")
		peerGets(t, peer, relaypeer.OpenURL, []byte("about:blank"))
		check(t, peer.AnswerOpen(errors.New("SpringBoard refused")))
		wantError(t, <-failing, "SpringBoard refused")
	})
}

func TestLateAnswerIsNotTakenForTheNextOne(t *testing.T) {
	for name, next := range map[string]func(*guest, *Client) *Client{
		"same host": func(_ *guest, c *Client) *Client { return c },
		"new host":  func(g *guest, _ *Client) *Client { return g.host() },
	} {
		t.Run(name, func(t *testing.T) {
			g := startRelay(t, linuxRelay)
			host := g.host()
			peer, _ := g.peer(host)
			ctx, giveUp := context.WithCancel(t.Context())
			abandoned := openInBackground(ctx, host, "about:blank")
			peerGets(t, peer, relaypeer.OpenURL, []byte("about:blank"))
			giveUp()
			wantError(t, <-abandoned, "canceled")

			second := openInBackground(deadline(t), next(g, host), "about:blank")
			check(t, peer.AnswerOpen(errors.New("late")))
			peerGets(t, peer, relaypeer.OpenURL, []byte("about:blank"))
			check(t, peer.AnswerOpen(nil))
			check(t, <-second)
		})
	}
}

func TestOpenURLWaitsForABrowserAndNoticesItQuit(t *testing.T) {
	g := startRelay(t, linuxRelay)
	host := g.host()
	outcome := openInBackground(deadline(t), host, "about:blank")
	wantError(t, host.command(deadline(t), "dance"), "unknown command")
	peer, _ := g.peer(host)
	peerGets(t, peer, relaypeer.OpenURL, []byte("about:blank"))
	check(t, peer.Close())
	wantError(t, <-outcome, "quit before it answered")
}

func TestNothingLeaks(t *testing.T) {
	onBothHalves(t, func(t *testing.T, g *guest) {
		host := g.host()
		browser, browserNumber := g.peer(host)
		for range 20 {
			host = g.host()
			peer, number := g.peer(host)
			roundTrip(t, host, peer, number, message(t, "WIRListingMessage", nil))
			opened := openInBackground(deadline(t), host, "about:blank")
			peerGets(t, browser, relaypeer.OpenURL, []byte("about:blank"))
			check(t, browser.AnswerOpen(nil))
			check(t, <-opened)
			check(t, peer.Close())
			hostGets(t, host, number, nil)
		}
		roundTrip(t, host, browser, browserNumber, []byte("all is handled"))
		check(t, g.process.Signal(syscall.SIGTERM))
		<-g.exited
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	g := startRelay(b, func() (string, error) { return Build(b.Context(), buildDir) })
	host := g.host()
	peer, number := g.peer(host)
	data := noise(400)
	for b.Loop() {
		roundTrip(b, host, peer, number, data)
	}
}
