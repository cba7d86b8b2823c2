package diff

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// keptDiffs is how many diffs can still be asked about.
const keptDiffs = 64

// Last stands for the id of the newest diff, which steps in a file cannot know.
const Last = "last"

// Store keeps the latest diffs under their ids. The zero value is ready to use.
type Store struct {
	mu   sync.Mutex
	kept []stored
}

type stored struct {
	id string
	Diff
}

// Keep stores a diff and gives its id. Ids are random, so one from an earlier daemon names nothing.
func (s *Store) Keep(d Diff) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.kept) == keptDiffs {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	id := "d" + strings.ToLower(rand.Text()[:6])
	s.kept = append(s.kept, stored{id, d})
	return id
}

// Get finds a kept diff.
func (s *Store) Get(id string) (Diff, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(s.kept, func(kept stored) bool { return strings.EqualFold(kept.id, strings.TrimSpace(id)) })
	if strings.EqualFold(strings.TrimSpace(id), Last) {
		at = len(s.kept) - 1
	}
	if at < 0 {
		return Diff{}, fmt.Errorf("no diff is kept under %q: it has expired or never existed (the last %d are kept)", id, keptDiffs)
	}
	return s.kept[at].Diff, nil
}
