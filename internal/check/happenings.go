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
	scene.Add("errors", thrownIn(activity)...)
	requests, _ := ph.Journal.Requests(phone.IDOf(tab), false)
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

func thrownIn(activity journal.Activity) (thrown []any) {
	for _, message := range activity.Errors {
		at := rules.Place{URL: message.URL, Line: message.Line, Column: message.Column}
		thrown = append(thrown, rules.Thrown{Text: message.Text, Caught: message.Source == "console-api", At: at})
	}
	return thrown
}

func withoutValue(cookie http.Cookie) string {
	if cookie.Value != "" {
		cookie.Value = "x"
	}
	return cookie.String()
}
