package tour

import (
	"cmp"
	"fmt"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/screens"
)

// A route is the stops of a tour, in order. A crawl adds to it from each stop only when all before that one have
// ended, so which phone was the quicker changes nothing.
type route struct {
	limit int // of pages, for a crawl

	stops                 []*stop
	taken, ended, crawled int // counts of stops
	pages                 int // the stops that have not turned out to be no page

	known      map[string]bool // the keys of the stops and of the links below
	paths      map[string]bool // of the stops
	queued     []link          // to paths that no stop has
	variants   []link          // that differ from another only by their query
	unread     []link          // passed over, unless a link that can be read leads there too
	passedOver []check.Omission
}

func (r *route) add(s *stop) {
	if r.known == nil {
		r.known, r.paths = map[string]bool{}, map[string]bool{}
	}
	key, path := keyOf(s.Address, s.scope.Dir)
	r.known[key], r.paths[path] = true, true
	r.stops, r.pages = append(r.stops, s), r.pages+1
	s.nth = len(r.stops)
}

func (r *route) unfinished() int { return len(r.stops) - r.ended }

func (r *route) waiting() bool { return r.taken < len(r.stops) }

func (r *route) take() *stop {
	r.taken++
	return r.stops[r.taken-1]
}

func (r *route) addresses() []string {
	var addresses []string
	for _, s := range r.stops {
		addresses = append(addresses, s.Address)
	}
	return addresses
}

func (r *route) end(s *stop, found report) {
	s.report, s.ended = found, true
	r.ended++
	switch {
	case s.found && s.WentTo != "":
		s.passedOver = "it redirects to another page"
	case s.found && s.NoPage:
		s.passedOver = "there is no page there"
	}
	for ; r.crawled < len(r.stops) && r.stops[r.crawled].ended; r.crawled++ {
		r.follow(r.stops[r.crawled])
	}
	if r.crawled == len(r.stops) {
		r.admit(&r.variants)
	}
}

func (r *route) follow(s *stop) {
	if s.passedOver != "" {
		r.pages--
		r.passedOver = append(r.passedOver, check.Omission{Element: s.Address, Reason: s.passedOver})
	}
	// An address that is harmful under one label is so under any.
	for _, harmful := range []bool{true, false} {
		for _, l := range s.links {
			key, path := keyOf(l.address, "")
			if r.known[key] || (l.reason != "") != harmful {
				continue
			}
			if !harmful && l.unread != "" {
				r.unread = append(r.unread, l)
				continue
			}
			r.known[key] = true
			switch {
			case harmful:
				r.passedOver = append(r.passedOver, check.Omission{Element: l.address, Reason: l.reason})
			case r.paths[path]:
				r.variants = append(r.variants, l)
			default:
				r.queued, r.paths[path] = append(r.queued, l), true
			}
		}
	}
	s.links = nil
	r.admit(&r.queued)
}

func (r *route) admit(links *[]link) {
	for ; len(*links) > 0 && r.pages < r.limit; *links = (*links)[1:] {
		l := (*links)[0]
		r.add(&stop{Screen: screens.Screen{Address: l.address}, scope: l.scope, found: true})
	}
}

func (r *route) result() Result {
	result := Result{PassedOver: append([]check.Omission{}, r.passedOver...)}
	for _, s := range r.stops {
		if !s.ended {
			result.Left = append(result.Left, cmp.Or(s.Address, "the screen"))
		}
		if s.ended && s.passedOver == "" || len(s.Page.Fields) > 0 {
			result.Source = cmp.Or(result.Source, s.Source)
			result.Pages, result.Screens = append(result.Pages, s.Page), append(result.Screens, s.Screen)
		}
	}
	listed := map[string]bool{}
	for _, l := range r.unread {
		if key, _ := keyOf(l.address, ""); !r.known[key] && !listed[key] {
			listed[key] = true
			result.PassedOver = append(result.PassedOver, check.Omission{Element: l.address, Reason: l.unread})
		}
	}
	for _, links := range [][]link{r.queued, r.variants} {
		for _, l := range links {
			result.PassedOver = append(result.PassedOver, check.Omission{
				Element: l.address, Reason: fmt.Sprintf("it is beyond --crawl %d", r.limit),
			})
		}
	}
	return result
}
