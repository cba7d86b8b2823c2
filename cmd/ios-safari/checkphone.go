package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/hosts"
	"github.com/iossafari/ios-safari/internal/base/memory"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check/contain"
	"github.com/iossafari/ios-safari/internal/check/localsite"
	"github.com/iossafari/ios-safari/internal/check/tour"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/tools"
)

const (
	phoneBytes     = 1 << 30 // a simulator with a heavy page
	maxDefaultJobs = 8       // more would flood a development server
	maxJobs        = 64
)

// phoneSource gives a check its phones. They are simulators of its own, but for a device that is too slow to start for
// that, and for the screen that the shared phone shows.
type phoneSource struct {
	phone     chosenPhone
	plan      *checkPlan
	useShared bool
	borrowed  *tools.BorrowedTab
}

// newPhoneSource also tells the plan's tour how many phones it has.
func newPhoneSource(flags *phoneFlags, plan *checkPlan) (*phoneSource, error) {
	phone, err := flags.choose()
	if err != nil {
		return nil, err
	}
	s := &phoneSource{phone: phone, plan: plan, useShared: !phone.spec.Disposable, borrowed: phone.borrowedTab()}
	t := &plan.tour
	t.NewPhone = func() (tour.Phone, error) { return s.open(s.useShared) }
	t.Headers.Insecure, t.Headers.Allowed = phone.Insecure.On(), phone.AllowHosts
	t.Jobs, t.Borrowed = plan.jobs, plan.shared || s.useShared || phone.Profile != ""
	switch {
	case plan.jobsGiven && (t.Jobs < 1 || t.Jobs > maxJobs):
		return nil, fmt.Errorf("--jobs takes 1 to %d, not %d", maxJobs, t.Jobs)
	case t.Borrowed && t.Jobs > 1:
		return nil, errors.New("--jobs needs phones of the check's own: it does not go with --shared, --profile, a VM or an iPhone")
	case t.Borrowed:
		t.Jobs = 1
	case !plan.jobsGiven:
		t.Jobs = max(min(runtime.GOMAXPROCS(0), int(memory.Available()/phoneBytes), maxDefaultJobs), 1)
	}
	return s, nil
}

// prepare is called once the plan has its pages.
func (s *phoneSource) prepare(ctx context.Context) error {
	addresses := s.plan.addresses()
	s.useShared = s.useShared || slices.Contains(addresses, "")
	if s.plan.shared && !s.useShared {
		if err := s.copyShared(ctx, addresses); err != nil {
			return fmt.Errorf("copying the shared phone's login: %w", err)
		}
	}
	servesFile := slices.ContainsFunc(addresses, func(address string) bool {
		file, _, _ := localsite.Locate(address, s.plan.root) // its page's check says what is wrong with it
		return file != ""
	})
	if servesFile && s.phone.AllowHosts != "" {
		s.phone.AllowHosts += hosts.List("," + localsite.Host)
	}
	return nil
}

// copyShared has the check's own phone stand in for the shared one, if that is running.
func (s *phoneSource) copyShared(ctx context.Context, addresses []string) error {
	running, status, err := daemon.Describe(ctx, s.phone.Settings)
	if errors.Is(err, device.ErrNotRunning) || err == nil && !status.Running {
		return nil
	} else if err != nil {
		return err
	}
	if running.Device != device.Sim {
		s.useShared = true
		return nil
	}
	shared, err := s.open(true)
	if err != nil {
		return err
	}
	copied, err := shared.Do(ctx, visit.Job{Copy: true, SaveAlso: addresses})
	s.phone.Settings = running
	s.phone.Profile, s.phone.Orientation = "", device.Portrait
	if strings.Contains(copied.Source.Pose, device.Landscape) {
		s.phone.Orientation = device.Landscape
	}
	t := &s.plan.tour
	t.Login, t.Traffic = copied.Login.With(t.Login), copied.Traffic
	t.LoggedIn(copied.Login)
	return errors.Join(err, shared.Close())
}

func (s *phoneSource) open(shared bool) (checkPhone, error) {
	phone := s.phone
	phone.Screened = true
	caller, err := phone.open(shared)
	checker := tools.PageChecker{Caller: caller, Progress: s.plan.tour.Progress, Borrowed: s.borrowed}
	return checkPhone{checker, caller, s.plan.secrets}, err
}

type checkPhone struct {
	tools.PageChecker
	caller  io.Closer
	secrets *secret.Masker
}

// Do learns the secrets that the phone has seen, for the reports to be masked by.
func (p checkPhone) Do(ctx context.Context, job visit.Job) (visit.Outcome, error) {
	outcome, err := p.PageChecker.Do(ctx, job)
	p.secrets.Learn(outcome.Secrets...)
	return outcome, err
}

// Close takes a borrowed tab back to where its owner had it.
func (p checkPhone) Close() error {
	if err := p.Borrowed.PutBack(context.Background(), p.Caller); err != nil {
		return errors.Join(fmt.Errorf("%w its owner's tab: %w", contain.ErrNotPutBack, err), p.caller.Close())
	}
	return p.caller.Close()
}
