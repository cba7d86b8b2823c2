package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

// throwawayPhone is a simulator of the check's own, which disturbs no agent's phone and no other check. It removes its
// folder when it closes. One that is screened works on a copy of its profile.
type throwawayPhone struct {
	*tools.Session
	settings device.Settings
	inUse    *flock.Flock
}

var (
	throwaways    atomic.Int32
	throwawayName = regexp.MustCompile(`^(?:check|test)-(\d+)-\d+$`)
)

func newThrowawayPhone(settings device.Settings) (*throwawayPhone, error) {
	settings.Name = fmt.Sprintf("check-%d-%d", os.Getpid(), throwaways.Add(1))
	profile := settings.Profile
	if profile != "" && settings.Screened {
		settings.Profile = filepath.Join(settings.PhoneDir(), "profile")
	}
	sweepThrowaways(filepath.Dir(settings.PhoneDir()))
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	p := &throwawayPhone{tools.NewSession(settings, d), settings, lockOf(settings.PhoneDir())}
	if err = os.MkdirAll(settings.PhoneDir(), 0o700); err == nil {
		err = p.inUse.Lock()
	}
	if err == nil && profile != settings.Profile {
		err = copyProfile(settings.Profile, profile)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// copyProfile takes a folder that does not exist for an empty profile, as a phone does.
func copyProfile(to, from string) error {
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return fmt.Errorf("copying the profile %s: %w", from, err)
	}
	return nil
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
		if err == nil || !strings.Contains(err.Error(), log) {
			continue
		}
		if os.MkdirAll(filepath.Dir(kept), 0o700) == nil && os.Rename(log, kept) == nil {
			err = errors.New(strings.ReplaceAll(err.Error(), log, kept))
		}
	}
	return result, err
}

func (p *throwawayPhone) Close() error {
	return errors.Join(p.Session.Close(), os.RemoveAll(p.settings.PhoneDir()), p.inUse.Close())
}
