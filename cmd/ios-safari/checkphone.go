package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/iossafari/ios-safari/internal/base/memory"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check/tour"
	"github.com/iossafari/ios-safari/internal/check/visit"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

const (
	phoneBytes     = 1 << 30 // a simulator with a heavy page
	maxDefaultJobs = 8       // more would flood a development server
	maxJobs        = 64
)

// usePhones says how many phones a tour has, and how it gets them.
func (f *checkFlags) usePhones(t *tour.Tour, phone *phoneFlags, secrets *secret.Masker) error {
	settings, err := phone.settings()
	if err != nil {
		return err
	}
	spec, err := specOf(settings)
	if err != nil {
		return err
	}
	t.Headers.Insecure, t.Headers.Allowed = settings.Insecure.On(), settings.AllowHosts
	t.Jobs, t.Borrowed = f.jobs, f.shared || !spec.Disposable || settings.Profile != ""
	switch {
	case f.jobsGiven && (f.jobs < 1 || f.jobs > maxJobs):
		return fmt.Errorf("--jobs takes 1 to %d, not %d", maxJobs, f.jobs)
	case t.Borrowed && f.jobs > 1:
		return errors.New("--jobs needs phones of the check's own: it does not go with --shared, --profile, a VM or an iPhone")
	case t.Borrowed:
		t.Jobs = 1
	case !f.jobsGiven:
		t.Jobs = max(min(runtime.GOMAXPROCS(0), int(memory.Available()/phoneBytes), maxDefaultJobs), 1)
	}
	progress, log, loan := t.Progress, t.Log, loanOf(spec)
	t.NewPhone = func() (tour.Phone, error) {
		caller, err := phoneForCheck(phone, f.shared)
		return checkPhone{tools.PageChecker{Caller: caller, Progress: progress, Loan: loan}, caller, log, secrets}, err
	}
	return nil
}

// phoneForCheck gives a simulator of the check's own, which disturbs no agent's phone and no other check. A VM is
// too slow to start for that, so it is the shared one.
func phoneForCheck(flags *phoneFlags, shared bool) (closingCaller, error) {
	settings, err := flags.settings()
	if err != nil {
		return nil, err
	}
	spec, err := specOf(settings)
	if err != nil {
		return nil, err
	}
	if shared || !spec.Disposable {
		client, _, err := flags.client()
		return client, err
	}
	return newThrowawayPhone(settings)
}

type closingCaller interface {
	tools.Caller
	io.Closer
}

type checkPhone struct {
	tools.PageChecker
	caller  io.Closer
	log     func(string)
	secrets *secret.Masker
}

// Do learns the secrets that the phone has seen, for the reports to be masked by.
func (p checkPhone) Do(ctx context.Context, job visit.Job) (visit.Outcome, error) {
	outcome, err := p.PageChecker.Do(ctx, job)
	p.secrets.Learn(outcome.Secrets...)
	return outcome, err
}

// Close only tells of a tab that could not be put back, since the verdict stands.
func (p checkPhone) Close() error {
	if err := p.Loan.PutBack(context.Background(), p.Caller); err != nil {
		p.log("Note: " + err.Error())
	}
	return p.caller.Close()
}

func loanOf(spec device.Spec) *tools.Loan {
	if spec.Personal {
		return &tools.Loan{}
	}
	return nil
}

// throwawayPhone removes its folder when it closes.
type throwawayPhone struct {
	*tools.Session
	settings device.Settings
	inUse    *flock.Flock
}

var (
	throwaways    atomic.Int32
	throwawayName = regexp.MustCompile(`^check-(\d+)-\d+$`)
)

func newThrowawayPhone(settings device.Settings) (*throwawayPhone, error) {
	settings.Name = fmt.Sprintf("check-%d-%d", os.Getpid(), throwaways.Add(1))
	sweepThrowaways(filepath.Dir(settings.PhoneDir()))
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	p := &throwawayPhone{tools.NewSession(settings, d), settings, lockOf(settings.PhoneDir())}
	if err = os.MkdirAll(settings.PhoneDir(), 0o700); err == nil {
		err = p.inUse.Lock()
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func lockOf(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "check.lock")) }

// sweepThrowaways removes the folders of checks that were killed. The lock tells of one in another container.
func sweepThrowaways(phones string) {
	entries, _ := os.ReadDir(phones) // with no folder there is nothing to sweep
	for _, entry := range entries {
		name := throwawayName.FindStringSubmatch(entry.Name())
		if name == nil {
			continue
		}
		if pid, _ := strconv.Atoi(name[1]); !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			continue
		}
		lock := lockOf(filepath.Join(phones, entry.Name()))
		if free, _ := lock.TryLock(); free {
			_ = errors.Join(os.RemoveAll(filepath.Dir(lock.Path())), lock.Close()) // the next check tries again
		}
	}
}

// Call moves a log that an error sends the user to out of the folder, which is about to go.
func (p *throwawayPhone) Call(ctx context.Context, request tools.Request, progress func(string)) (tools.Result, error) {
	result, err := p.Session.Call(ctx, request, progress)
	logs, _ := filepath.Glob(filepath.Join(p.settings.PhoneDir(), "*.log")) // only a malformed pattern fails
	for _, log := range logs {
		kept := filepath.Join(p.settings.State, "logs", p.settings.Name+"-"+filepath.Base(log))
		if err != nil && strings.Contains(err.Error(), log) && os.MkdirAll(filepath.Dir(kept), 0o700) == nil && os.Rename(log, kept) == nil {
			err = errors.New(strings.ReplaceAll(err.Error(), log, kept))
		}
	}
	return result, err
}

func (p *throwawayPhone) Close() error {
	return errors.Join(p.Session.Close(), os.RemoveAll(p.settings.PhoneDir()), p.inUse.Close())
}
