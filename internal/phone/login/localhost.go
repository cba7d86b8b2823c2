package login

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
)

var errOutsider = errors.New("only a page on localhost may make requests to it")

// localhost is a courier for a phone that cannot reach this machine.
type localhost struct {
	*Courier
	alive context.Context
	end   context.CancelFunc
}

// Localhost gives a fetcher that takes the settings of h for its requests.
func (h Headers) Localhost(tab *page.Tab) phone.Fetcher {
	l := localhost{Courier: NewCourier(tab, h)}
	l.carries = isLocal
	l.alive, l.end = context.WithCancel(context.Background())
	return l
}

func isLocal(url string) bool {
	_, loopback := address.LoopbackPort(url)
	return loopback && page.Localhost.MatchString(url+"/")
}

// Fetch turns other sites away, since WebKit sends no preflight for a request that is held. They may still navigate.
func (l localhost) Fetch(_ context.Context, request page.Held) error {
	origin := request.Header("Origin")
	if !isLocal(request.URL) || !request.IsTop && (!isLocal(request.PageURL) || origin != "" && !isLocal(origin)) {
		return errOutsider
	}
	return l.carry(l.alive, request)
}

func (l localhost) Stop() {
	l.end()
	l.Courier.Stop()
}
