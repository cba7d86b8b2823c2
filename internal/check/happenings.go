package check

import (
	"net/http"
	"strings"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/rules"
)

// documentMark is the journal's mark from just before the tab's document was asked for.
func (c Checker) documentMark() journal.Mark {
	if requests := documentRequests(c.Phone, c.Tab); len(requests) > 0 {
		return requests[0].Added() - 1
	}
	return c.Phone.Journal.Mark()
}

// inUse is the step for all that a tab's pages have done since a mark, whoever tapped them.
func inUse(ph *phone.Phone, tab *page.Tab, since journal.Mark) rules.Step {
	activity := ph.Journal.Since(since, phone.IDOf(tab))
	scene := MishapsOf(activity.Events)
	requests, _ := ph.Journal.Requests(phone.IDOf(tab), false)
	scene.Add("errors", thrownIn(activity, requests)...)
	for _, request := range requests {
		if request.Added() > since && strings.HasPrefix(request.URL, "http:") {
			for _, cookie := range journal.SetCookies(request.Detail.ResponseHeaders.Get("Set-Cookie")) {
				scene.Add("secureCookie", rules.Mishap{Text: withoutValue(*cookie)})
			}
		}
	}
	return rules.Step{Moment: rules.InUse, Scene: scene}
}

// MishapsOf is the scene of what the page scripts have signalled among these events.
func MishapsOf(events []journal.Event) (scene rules.Scene) {
	for _, mishap := range journal.Only[journal.Mishap](events) {
		scene.Add(mishap.Kind, mishap.Details)
	}
	return scene
}

func thrownIn(activity journal.Activity, requests []journal.Request) (thrown []any) {
	for _, message := range activity.Errors {
		caught := message.Source == "console-api"
		at := rules.Place{URL: message.URL, Line: message.Line, Column: message.Column}
		// The message's own place is then only that of the logging.
		if caught || message.Thrown.Line > 0 {
			at = rules.Place(message.Thrown)
			at.URL = wholeAddress(at.URL, requests)
		}
		thrown = append(thrown, rules.Thrown{Text: message.Text, Caught: caught, At: at})
	}
	return thrown
}

// wholeAddress gives the one address among the requests that fits one with its middle cut out, or "".
func wholeAddress(cut string, requests []journal.Request) (whole string) {
	start, end, isCut := strings.Cut(cut, "…")
	if !isCut {
		return cut
	}
	for _, request := range requests {
		if request.URL == whole || !strings.HasPrefix(request.URL, start) || !strings.HasSuffix(request.URL, end) {
			continue
		}
		if whole != "" {
			return ""
		}
		whole = request.URL
	}
	return whole
}

func withoutValue(cookie http.Cookie) string {
	if cookie.Value != "" {
		cookie.Value = "x"
	}
	return cookie.String()
}
