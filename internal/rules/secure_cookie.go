package rules

import (
	"net/http"
	"time"
)

// A `Secure` cookie is set over plain HTTP on `localhost`. This hurts only development, where it looks like a login that
// loops.
//
// Level: note.
//
// Fix: Serve over HTTPS, or leave out `Secure` on loopback.
//
// Silent for: a cookie that is being deleted.
var _ = define(Rule{
	ID: "secure-cookie", Topic: IPhone, Rank: 400,
	Title: "A Secure cookie is dropped on localhost",
	Why:   "Chrome keeps a Secure cookie from http://localhost, and Safari does not.",
	At:    []Moment{InUse},
	Judge: secureCookie,
})

func secureCookie(v View) (findings []Finding) {
	if !v.Document.PlainLoopback {
		return nil // elsewhere every browser drops it
	}
	for _, set := range reading[[]Mishap](v, "secureCookie") {
		cookie, err := http.ParseSetCookie(set.Text)
		if err != nil || !cookie.Secure || cookie.Value == "" || cookie.MaxAge < 0 {
			continue
		}
		if !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()) {
			continue
		}
		findings = append(findings, v.finding(Note, Box{Selector: cookie.Name},
			fix{words: "Serve the site over HTTPS in development, or leave out Secure on loopback."},
			"The cookie %s is Secure and is set over plain HTTP, so Safari drops it. A login that needs it fails here.", cookie.Name))
	}
	return findings
}
