package contain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

// ErrNotPutBack is in the error for something of the user's that is not as it was before the check.
var ErrNotPutBack = errors.New("the check could not put back")

// summary is a short stand-in for each thing that an origin has stored, by its name.
type summary struct {
	Origin    string            `json:"origin"`
	Areas     map[string]string `json:"areas"`
	Cookies   map[string]string `json:"cookies"`
	Databases map[string]string `json:"databases"`
}

// changesTo names what differs in a later summary. A database that has come since holds nothing of the user's, and a
// cookie that a server sets is the server's to change.
func (before summary) changesTo(after summary, sites []journal.Site) (changed []string) {
	if before.Origin != after.Origin {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(before.Areas)) {
		if before.Areas[name] != after.Areas[name] {
			changed = append(changed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before.Databases)) {
		if before.Databases[name] != after.Databases[name] {
			changed = append(changed, fmt.Sprintf("the IndexedDB database %q", name))
		}
	}
	cookies := maps.Clone(before.Cookies)
	maps.Copy(cookies, after.Cookies)
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		byServer := slices.ContainsFunc(sites, func(site journal.Site) bool { return site.Cookie == name })
		if before.Cookies[name] != after.Cookies[name] && !byServer {
			changed = append(changed, fmt.Sprintf("the cookie %q", name))
		}
	}
	return changed
}

// confirmStorage puts back what a spoiled document has stored, and compares the outcome with what was there before.
func (s *Seal) confirmStorage(ctx context.Context) error {
	if s.stored == nil {
		return nil
	}
	var after summary
	if err := s.tab.Main().Call(ctx, js.SummarizeStorage, page.Args{"putBack": true}, &after); err != nil {
		return fmt.Errorf("%w the storage of %s, or could not confirm it: %w", ErrNotPutBack, s.stored.Origin, err)
	}
	if changed := s.stored.changesTo(after, s.phone.Journal.Sites()); changed != nil {
		return fmt.Errorf("%w %s of %s", ErrNotPutBack, strings.Join(changed, " and "), s.stored.Origin)
	}
	return nil
}

// Discard takes the tab away from a spoiled document, which never hears that it is left, and only then lets the phone
// send again. On the check's own phone, what a worker has changed is taken again from the login.
func (s *Seal) Discard(ctx context.Context, start storagestate.State) (err error) {
	if s.Holding() {
		err = s.leave(ctx, start)
	}
	s.stuck = err != nil && s.screened()
	if !s.stuck {
		s.lift()
	}
	return err
}

func (s *Seal) leave(ctx context.Context, start storagestate.State) error {
	// An opener's seal would let the document hear that it is left.
	if err := s.closeTo(ctx, s.tab, closed); err != nil {
		return fmt.Errorf("sealing the page before it is left: %w", err)
	}
	if s.screened() && s.stored != nil {
		return s.discardOnOwnPhone(ctx, start)
	}
	var confirmed error
	if !s.screened() {
		confirmed = s.confirmStorage(ctx)
	}
	s.moveTo(leaving)
	return errors.Join(confirmed, s.tab.Navigator.Blank(ctx))
}

func (s *Seal) discardOnOwnPhone(ctx context.Context, start storagestate.State) error {
	at, err := address.Parse(s.stored.Origin)
	if err != nil {
		s.moveTo(leaving)
		return s.tab.Navigator.Blank(ctx) // it has no storage
	}
	if err := s.tab.Main().Call(ctx, js.DropServiceWorkers, nil, nil); err != nil {
		return err
	}
	s.moveTo(leaving)
	if err := (login.Store{Phone: s.phone, Tab: s.tab, Traceless: true}).Enter(ctx, at); err != nil {
		return err
	}
	var dropped []string
	if err := s.tab.Main().Call(ctx, js.DropChanges, s.stored, &dropped); err != nil || len(dropped) == 0 {
		return err
	}
	again := storagestate.Origin{}
	for _, saved := range start.Of(s.stored.Origin).IndexedDB {
		var database struct{ Name string }
		if json.Unmarshal(saved, &database) == nil && slices.Contains(dropped, database.Name) {
			again.IndexedDB = append(again.IndexedDB, saved)
		}
	}
	return s.tab.Main().Call(ctx, js.WriteStorage, page.Args{"stored": again}, nil)
}

// Release is for a tab that lives on. If the page has heard our keys, it first gets its chance to save them, into the
// seal, and then stays sealed until somebody uses it.
func (s *Seal) Release(ctx context.Context, edited bool) error {
	if s.tab == nil {
		return nil
	}
	defer s.lift()
	var drained error
	if edited {
		drained = s.inFrames(func(frame *page.Frame) error { return frame.Call(ctx, js.DrainSaving, nil, nil) })
	}
	s.answerWaiting(edited)
	confirmed := s.confirmStorage(ctx)
	released := s.inFrames(func(frame *page.Frame) error { return frame.Call(ctx, js.ReleaseSeal, nil, nil) })
	return errors.Join(confirmed, drained, released)
}

// Gap says why a seal on this tab's document would not hold, and is empty if it would.
func (s *Seal) Gap(ctx context.Context, tab *page.Tab) (string, error) {
	if s.screened() || !tab.Adopted() {
		return "", nil
	}
	var controlled bool
	if err := tab.Main().Call(ctx, js.HasServiceWorker, nil, &controlled); err != nil || !controlled {
		return "", err
	}
	return "the page was loaded before we attached and has a service worker, so what it sends cannot be held: reload it", nil
}
