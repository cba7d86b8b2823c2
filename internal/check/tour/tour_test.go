package tour

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/check/visit"
)

// webPhone visits a made-up site of 60 pages at its own pace, which real phones cannot be made to vary so widely.
type webPhone struct {
	pace *rand.Rand
	open *atomic.Int32
}

func (p webPhone) Start(context.Context) error { return nil }

func (p webPhone) Close() error {
	p.open.Add(-1)
	return nil
}

func (p webPhone) Do(_ context.Context, job visit.Job) (outcome visit.Outcome, err error) {
	time.Sleep(time.Duration(p.pace.IntN(1000)) * time.Millisecond)
	path, _, _ := strings.Cut(strings.TrimPrefix(job.URL, "http://x.test/"), "?")
	n, _ := strconv.Atoi(path)
	outcome.Page.URL = job.URL
	switch {
	case n%13 == 12:
		return outcome, errors.New("the phone died")
	case n%7 == 6:
		outcome.NoPage, outcome.Page.Error = true, "HTTP 404"
	case n%11 == 10:
		outcome.WentTo, outcome.Page.Error = fmt.Sprint("http://x.test/", n+1), "it went elsewhere"
	default:
		for _, to := range []string{fmt.Sprint((2*n + 1) % 60), fmt.Sprint((5*n + 3) % 60), fmt.Sprint(n, "?sort=up")} {
			outcome.Links.Links = append(outcome.Links.Links, visit.Link{URL: "http://x.test/" + to, Words: []string{"More"}})
		}
	}
	return outcome, nil
}

// crawl gives a result as text. Only so many phones can be open at once.
func crawl(t *testing.T, jobs, phones, limit int, seed uint64) (Result, string) {
	var open atomic.Int32
	var made atomic.Uint64
	ended := 0
	result, err := Tour{
		Jobs: jobs, Crawl: limit, Progress: func(string) {}, Log: func(string) {}, Ended: func(*check.Page, int, func() Result) { ended++ },
		NewPhone: func() (Phone, error) {
			if int(open.Add(1)) > phones {
				open.Add(-1)
				return nil, errors.New("out of memory")
			}
			return webPhone{rand.New(rand.NewPCG(seed, made.Add(1))), &open}, nil
		},
	}.Run(t.Context(), []screens.Screen{{Address: "http://x.test/0"}, {Address: "http://x.test/4"}})
	if err != nil || open.Load() != 0 || ended != len(result.Pages) || len(result.Left) > 0 {
		t.Errorf("%v, with %d phones open, %d pages told of and %d left", err, open.Load(), ended, len(result.Left))
	}
	text := fmt.Append(nil, result.PassedOver)
	for _, page := range result.Pages {
		text = fmt.Append(text, page.URL, page.Error, " ")
	}
	return result, string(text)
}

func TestManyPhonesGiveWhatOneDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, limit := range []int{5, 20, 500} {
			result, want := crawl(t, 1, 1, limit, 0)
			if limit < 500 && len(result.Pages) != limit || limit == 500 && strings.Contains(want, "beyond") {
				t.Errorf("a crawl to %d has %d pages: %s", limit, len(result.Pages), want)
			}
			for seed := range uint64(8) {
				if _, got := crawl(t, 2+int(seed), 4, limit, seed); got != want {
					t.Errorf("seed %d gave\n%s, want\n%s", seed, got, want)
				}
			}
		}
	})
}
