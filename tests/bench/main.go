// Command bench measures ios-safari on sim beside two other browser servers for agents, in one run and through one
// stdio client, and prints a Markdown table. Run it with `make bench`, or for a rougher result in a few minutes
// with `make bench BENCH=-quick`. `make bench BENCH=-only=view` gives one part.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	callsPerRow = 20
	// A peer takes a minute over twenty calls on the largest page.
	callsPerHugeRow = 3
)

var starts = 5

// A row is one thing measured on every server.
type row struct {
	name  string
	page  string
	step  step
	calls int
}

var rows = []row{
	{"`js`: 1+1", "/form/12", evaluate, 5 * callsPerRow},
	{"Snapshot, 12 fields", "/form/12", snapshot, callsPerRow},
	{"Screenshot", "/form/12", screenshot, callsPerRow},
	{"Tap with its diff, 12 fields", "/form/12", click, callsPerRow},
	{"Tap that changes nothing", "/form/12", idleClick, callsPerRow},
	{"Snapshot, styled page", themePage, snapshot, callsPerRow},
	{"Tap with its diff, styled page", themePage, click, callsPerRow},
	{"Tap that changes nothing, styled page", themePage, idleClick, callsPerRow},
	{"Snapshot, 2,000 rows", "/table/2000", snapshot, callsPerRow},
	{"Tap with its diff, 2,000 rows", "/table/2000", click, callsPerRow},
	{"Snapshot, 20,000 rows", "/table/20000", snapshot, callsPerHugeRow},
	{"Tap with its diff, 20,000 rows", "/table/20000", click, callsPerHugeRow},
}

var (
	alone   = flag.Bool("alone", false, "measure ios-safari without the peers")
	quick   = flag.Bool("quick", false, "make fewer calls, and leave out the largest pages")
	only    = flag.String("only", "", "measure only this `part`: calls, check, styled, view or snapshots")
	release = flag.String("release", "0e4dc08", "the `commit` whose check of styled pages is compared with today's")
)

func main() {
	flag.Parse()
	if *quick {
		starts = 2
		rows = slices.DeleteFunc(rows, func(r row) bool { return r.calls == callsPerHugeRow })
		for i := range rows {
			rows[i].calls /= 3
		}
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	servers, err := serversIn(dir)
	if err != nil {
		return err
	}
	styled, err := theme(ctx)
	if err != nil {
		return err
	}
	site := httptest.NewServer(pages(styled))
	defer site.Close()
	ours, playwright := servers[0], servers[1]
	if *alone {
		servers = servers[:1]
	}
	parts := map[string]func() error{
		"calls":     func() error { return printCalls(ctx, servers, site.URL) },
		"check":     func() error { return printChecks(ctx, ours, site.URL, dir) },
		"snapshots": func() error { return compareSnapshots(ctx, ours, playwright, dir) },
		"styled":    func() error { return printStyled(ctx, ours, site.URL, dir) },
		"view":      func() error { return printView(ctx, ours, site.URL) },
	}
	if part := parts[*only]; part != nil {
		return part()
	} else if *only != "" {
		return fmt.Errorf("there is no part %q", *only)
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		err = errors.Join(err, parts[name]())
	}
	return err
}

func printCalls(ctx context.Context, servers []server, site string) error {
	var all []figures
	for _, s := range servers {
		log.Print("measuring ", s.name)
		measured, err := measure(ctx, s, site)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		all = append(all, measured)
	}
	printTable(servers, all)
	return nil
}

// figures is one server's column.
type figures struct {
	medians []time.Duration // the start, and then each row; 0 if it failed
	// The most memory after any row: of the server and its daemon, and of all the phone's processes, the largest page aside.
	programMB, phoneMB int
}

func measure(ctx context.Context, s server, site string) (figures, error) {
	// The first start fills caches, and for us builds the relay.
	var startTimes []time.Duration
	for range starts + 1 {
		began := time.Now()
		running, err := s.start(ctx, site+"/form/12")
		if err != nil {
			return figures{}, err
		}
		startTimes = append(startTimes, time.Since(began))
		if err := running.stop(ctx); err != nil {
			return figures{}, err
		}
	}
	running, err := s.start(ctx, site+"/form/12")
	if err != nil {
		return figures{}, err
	}
	result := figures{medians: []time.Duration{median(startTimes[1:])}}
	if s.shape != nil {
		err = s.shape(ctx)
	}
	for _, r := range rows {
		took, rowErr := running.time(ctx, r, site)
		if rowErr != nil {
			log.Printf("%s, %s: %v", s.name, r.name, rowErr)
		}
		result.medians = append(result.medians, took)
		program, all := s.megabytes()
		result.programMB = max(result.programMB, program)
		if r.page != "/table/20000" {
			result.phoneMB = max(result.phoneMB, all)
		}
	}
	return result, errors.Join(err, running.stop(ctx))
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func printTable(servers []server, all []figures) {
	line := func(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
	header := []string{"Median, ms"}
	for _, s := range servers {
		header = append(header, s.name)
	}
	line(append(header, "Ours / faster peer")...)
	fmt.Println(strings.Repeat("|---", len(header)+1) + "|")
	for i, r := range append([]row{{name: "Start to first page"}}, rows...) {
		cells := []string{r.name}
		var fastest time.Duration
		for column, measured := range all {
			took := measured.medians[i]
			if took == 0 {
				cells = append(cells, "failed")
				continue
			}
			cells = append(cells, fmt.Sprintf("%.1f", took.Seconds()*1000))
			if column > 0 && (fastest == 0 || took < fastest) {
				fastest = took
			}
		}
		ratio := ""
		if fastest > 0 {
			ratio = fmt.Sprintf("%.3f", float64(all[0].medians[i])/float64(fastest))
		}
		line(append(cells, ratio)...)
	}
	fmt.Printf("\nThe MCP server and the daemon together held at most %d MB.\n", all[0].programMB)
	fmt.Printf("With the simulator, WebKit and Xvfb they held at most %d MB, on pages of up to 2,000 rows.\n", all[0].phoneMB)
}
