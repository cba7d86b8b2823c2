package endpoint

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/login"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
)

type cookieParams struct {
	Cookies []page.Cookie // as the protocol has them
}

// setCookies stands in for Page.setCookie, with which a newer WebKit ends a tab that shows another site.
func (f *frontend) setCookies(ctx context.Context, p cookieParams) (any, error) {
	var elsewhere []page.Cookie
	for _, cookie := range p.Cookies {
		cookie.Expires /= 1000
		if cookie.Session {
			cookie.Expires = 0
		}
		switch err := f.tab.Cookies.Set(ctx, cookie); {
		case errors.Is(err, page.ErrOtherSite):
			elsewhere = append(elsewhere, cookie)
		case err != nil:
			return nil, err
		}
	}
	if elsewhere == nil {
		return nil, nil
	}
	do := func(ctx context.Context, turn tools.Turn) (tools.Result, error) {
		turn.Told.Step = &record.Step{} // its values are secrets, so it cannot be replayed
		store := login.Store{Phone: f.phone, Tab: f.tab}
		return tools.Result{}, store.SetElsewhere(ctx, phone.Visit{Hands: turn.Hands}, elsewhere)
	}
	action := tools.Action{Client: clientName, Tool: "cookies", Args: map[string]any{"action": "set"}, Do: do}
	return nil, f.server.session.ByHand(ctx, action, func(string) {})
}
