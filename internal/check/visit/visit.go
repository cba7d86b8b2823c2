// Package visit is what happens on a phone around the check of one page: the login that it starts from, the headers
// that go with it, the steps that reach its screen, and the links that lead on.
package visit

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/phone/login"
	"github.com/iossafari/ios-safari/internal/phone/traffic"
)

// maxSaved bounds the addresses whose cookies are read after a setup.
const maxSaved = 200

// Start is how much of what earlier pages have stored a page may find.
type Start int

const (
	// AsItStands is for a phone that is not the check's own.
	AsItStands Start = iota
	// Unvisited is for a host that the phone has not been to, which needs no cleaning.
	Unvisited
	// Clean leaves only the login.
	Clean
)

// Job is a page to check, or the steps of a setup. It may cross to the process that owns the phone.
type Job struct {
	check.Job
	Steps []steps.Step
	// Setup takes the steps, checks nothing, and saves what they log in to: also for these addresses.
	Setup    bool
	SaveAlso []string
	// Copy checks nothing either, and reads the login, the routes and the emulation of a phone that is in use.
	Copy bool

	Login     storagestate.State
	Traffic   *traffic.Copy // of the phone that this one stands in for
	LoadLogin bool          // the phone does not have those two yet
	Start     Start
	Headers   login.Headers
	Links     bool
}

// Outcome is what a Job found.
type Outcome struct {
	check.Outcome
	Links   Links
	Login   storagestate.State // after a setup or a copy
	Traffic *traffic.Copy      // after a copy
	// Secrets are those that the phone has seen. Whoever reports the page masks it by them.
	Secrets []secret.Known
}

// Links are the ways out of a page.
type Links struct {
	Links []Link
	Text  string // some of the page's own, to tell its language by
}

// Link is a way out of a page.
type Link struct {
	URL   string
	Words []string // its text, label and title
	Looks string   // the class names of it and its icons
	// Acts is set for one that a script turns into a form, or asks about first.
	Acts, Download bool
	InNavigation   bool
	Language       string // as the page declares it
	OwnLanguage    bool   // that is declared for a part of the page, and not for all of it
}

// Visitor does jobs on a phone whose lease it has.
type Visitor struct {
	check.Driver
	Traffic *traffic.Control
	// Take calls a tool within that lease.
	Take func(context.Context, steps.Step) error
}

// Do fails only for a setup. What keeps a page from being checked is part of its outcome.
func (v Visitor) Do(ctx context.Context, job Job) (outcome Outcome, err error) {
	if job.Copy {
		return v.copyPhone(ctx, job.SaveAlso)
	}
	courier, err := v.prepare(ctx, job)
	if courier != nil {
		defer courier.Stop()
	}
	switch {
	case job.Setup && err == nil:
		outcome.Login, err = v.setUp(ctx, job)
		return outcome, err
	case job.Setup:
		return outcome, err
	case err != nil:
		outcome.Page = check.Page{URL: job.URL, Error: err.Error()}
		return outcome, nil
	}
	if len(job.Steps) > 0 {
		v.Steps = func(ctx context.Context) error { return v.takeAll(ctx, job.Steps) }
	}
	if job.Links {
		v.Loaded = func(ctx context.Context, tab *page.Tab) error {
			return tab.Main().Call(ctx, js.ListLinks, nil, &outcome.Links)
		}
	}
	if job.Start != AsItStands {
		v.Leaving = func(ctx context.Context) { v.dropCookies(ctx, job.Login) }
	}
	v.Login = job.Login
	mark := v.Phone.Journal.Mark()
	outcome.Outcome = v.Page(ctx, job.Job)
	events, _ := v.Phone.Journal.Events(mark)
	outcome.Page.Caveats = journal.Caveats(events)
	if courier != nil && outcome.Page.Error != "" && courier.Failure(job.URL) != nil {
		outcome.Page.Error = fmt.Sprintf("%s failed to load: %v", job.Name, courier.Failure(job.URL))
	}
	return outcome, nil
}

// dropCookies is for the end of a page, since only then can those of its other hosts be seen. A page that no longer
// answers keeps them.
func (v Visitor) dropCookies(ctx context.Context, kept storagestate.State) {
	if store, err := v.store(ctx); err == nil {
		_, _ = store.DropCookies(ctx, kept)
	}
}

// copyPhone reads what another phone needs to stand in for this one.
func (v Visitor) copyPhone(ctx context.Context, addresses []string) (outcome Outcome, err error) {
	store, err := v.store(ctx)
	if err != nil {
		return outcome, err
	}
	outcome.Source.Pose = v.Phone.Screen.Pose()
	err = v.Phone.Tabs.Configure(ctx, func(settings *page.Settings) { outcome.Traffic = new(v.Traffic.Copy(settings)) })
	if err == nil {
		outcome.Login, err = store.Capture(ctx, phone.Visit{Hands: v.Hands}, addresses[:min(len(addresses), maxSaved)]...)
	}
	return outcome, err
}

func (v Visitor) takeOver(ctx context.Context, copied traffic.Copy) (refused error) {
	err := v.Phone.Tabs.Configure(ctx, func(settings *page.Settings) { refused = v.Traffic.TakeOver(copied, settings) })
	return errors.Join(refused, err)
}

func (v Visitor) store(ctx context.Context) (login.Store, error) {
	tab, err := v.Phone.Tabs.Front(ctx)
	return login.Store{Phone: v.Phone, Tab: tab}, err
}

func (v Visitor) prepare(ctx context.Context, job Job) (*login.Courier, error) {
	store, err := v.store(ctx)
	if err == nil && job.LoadLogin {
		err = store.Load(ctx, job.Login)
	}
	if err == nil && job.LoadLogin && job.Traffic != nil {
		err = v.takeOver(ctx, *job.Traffic)
	}
	carries := len(job.Headers.Values) > 0 && len(job.Headers.Origins) > 0
	// An address that cannot be read is for the check to refuse.
	switch at, unreadable := address.Parse(job.URL); {
	case err != nil || unreadable != nil:
	case job.Start == Clean:
		err = store.Reset(ctx, at, job.Login)
	case carries || len(job.Login.Cookies) > 0 || job.Start == AsItStands:
		// A load that starts from another site goes without the cookies that are SameSite=Strict.
		err = store.Enter(ctx, at)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing the phone's cookies and storage: %w", err)
	}
	if !carries {
		return nil, nil
	}
	return login.Carry(ctx, store.Tab, job.Headers)
}

func (v Visitor) takeAll(ctx context.Context, all []steps.Step) error {
	for _, step := range all {
		v.Progress(fmt.Sprintf("the step on %s, %s", step.Place(), step.Tool))
		if err := v.Take(ctx, step); err != nil {
			return fmt.Errorf("the step on %s, %s, failed: %w", step.Place(), step.Tool, err)
		}
	}
	return nil
}

func (v Visitor) setUp(ctx context.Context, job Job) (state storagestate.State, err error) {
	if err := v.takeAll(ctx, job.Steps); err != nil {
		return state, err
	}
	store, err := v.store(ctx)
	if err != nil {
		return state, err
	}
	if err := v.awaitAnswers(ctx, store.Tab); err != nil {
		return state, err
	}
	if job.Start == AsItStands {
		return state, nil
	}
	addresses := slices.Clone(job.SaveAlso[:min(len(job.SaveAlso), maxSaved)])
	requests, _ := v.Phone.Journal.Requests(phone.IDOf(store.Tab), false)
	for _, request := range requests {
		if slices.Contains([]string{"Document", "XHR", "Fetch"}, request.Type) && len(addresses) < 2*maxSaved {
			addresses = append(addresses, request.URL)
		}
	}
	return store.Save(ctx, addresses)
}

// awaitAnswers lets the last step's form be sent and answered. A page that never falls quiet has had its answer too,
// unless that is what it is waiting for.
func (v Visitor) awaitAnswers(ctx context.Context, tab *page.Tab) error {
	spec, began := v.Phone.Spec, time.Now()
	sends := func(r journal.Request) bool { return r.Type == "Document" || r.Method != http.MethodGet }
	look := func(context.Context) (phone.Progress, error) {
		switch waited := time.Since(began); {
		case waited <= spec.Grace(): // a page may take a moment to send anything at all
			return phone.Working, nil
		case waited > spec.React && len(v.Phone.InFlight(tab, 0, sends)) == 0:
			return phone.Finished, nil
		}
		return phone.Idle, nil
	}
	settled, err := v.Phone.Settle(ctx, tab, phone.Budget{Limit: spec.Load, Calm: spec.Idle(), Look: look, Every: spec.Quiet})
	if err == nil && !settled.InTime {
		err = fmt.Errorf("gave up after %s", spec.Load)
	}
	if err != nil {
		return fmt.Errorf("after its last step, %s: %w", v.Phone.Network.Busy(tab), err)
	}
	return nil
}
