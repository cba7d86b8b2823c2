package journal

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/secret"
)

// entry is what everything in a ring has.
type entry struct {
	tab   TabID
	added Mark
	bytes int
	gone  bool // dropped or cleared
	// parts are those of what was being typed when it was added.
	parts *secret.Masker
}

func (e *entry) header() *entry { return e }

// ring keeps the newest entries within a count and a size, and counts for each tab those that it drops.
type ring[E interface{ header() *entry }] struct {
	maxEntries, maxBytes int

	entries []E
	bytes   int
	dropped map[TabID]int
}

func newRing[E interface{ header() *entry }](maxEntries, maxBytes int) ring[E] {
	return ring[E]{maxEntries: maxEntries, maxBytes: maxBytes, dropped: map[TabID]int{}}
}

func (r *ring[E]) add(e E, bytes int) {
	r.entries = append(r.entries, e)
	r.grow(e, bytes)
}

// grow notes that an entry has become larger, or smaller.
func (r *ring[E]) grow(e E, bytes int) {
	if e.header().gone {
		return
	}
	e.header().bytes += bytes
	r.bytes += bytes
	for len(r.entries) > r.maxEntries || r.bytes > r.maxBytes {
		oldest := r.entries[0].header()
		r.release(oldest)
		r.dropped[oldest.tab]++
		clear(r.entries[:1])
		r.entries = r.entries[1:]
	}
}

// after gives the entries that were added after a mark.
func (r *ring[E]) after(mark Mark) []E {
	return r.entries[sort.Search(len(r.entries), func(i int) bool { return r.entries[i].header().added > mark }):]
}

func (r *ring[E]) release(e *entry) {
	e.gone = true
	r.bytes -= e.bytes
}

func (r *ring[E]) clear(tab TabID) {
	r.entries = slices.DeleteFunc(r.entries, func(e E) bool {
		if tab.covers(e.header().tab) {
			r.release(e.header())
		}
		return e.header().gone
	})
	for other := range r.dropped {
		if tab.covers(other) {
			delete(r.dropped, other)
		}
	}
}

func (r *ring[E]) droppedFrom(tab TabID) (count int) {
	for other, dropped := range r.dropped {
		if tab.covers(other) {
			count += dropped
		}
	}
	return count
}

// clip bounds text from a page. What it returns never holds on to the longer text's memory.
func clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return fmt.Sprintf("%s… (cut from %d bytes)", strings.ToValidUTF8(text[:maxBytes], ""), len(text))
}
