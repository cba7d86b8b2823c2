package check

import "testing"

func TestWhatCountsAsAnotherPage(t *testing.T) {
	for _, c := range []struct {
		asked, now string
		signIn     bool
		elsewhere  bool
	}{
		{asked: "/settings", now: "/settings/"},
		{asked: "/settings", now: "/settings?tab=1#top"},
		{asked: "/settings", now: "/de/settings"},
		{asked: "/en/settings", now: "/pt-BR/settings"},
		{asked: "/settings.html", now: "/settings"},
		{asked: "/docs/index.html", now: "/docs/"},
		{asked: "/", now: "/inbox"},
		{asked: "/app", now: "/app#/inbox"},
		{asked: "/login", now: "/login/", signIn: true},
		{asked: "/settings", now: "/home", elsewhere: true},
		{asked: "/settings", now: "/", elsewhere: true},
		{asked: "/settings", now: "/ui/settings", elsewhere: true},
		{asked: "/", now: "/welcome", signIn: true, elsewhere: true},
		{asked: "/", now: "/sign-in", elsewhere: true},
		{asked: "/app#/settings", now: "/app#/login", elsewhere: true},
	} {
		const origin = "http://localhost:3000"
		if got := wentElsewhere(origin+c.asked, drawing{URL: origin + c.now, Fields: 1, SignIn: c.signIn}); got != c.elsewhere {
			t.Errorf("from %s to %s: %v", c.asked, c.now, got)
		}
	}
}
