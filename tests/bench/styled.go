package main

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/testkit/npm"
)

const (
	dashboards = "@tabler/preview@1.2.0"
	openModal  = `[aria-label="Create new report"]`
)

// Each has animated charts, and a form in a modal whose backdrop is blurred.
var dashboardPages = []string{"layout-boxed", "layout-condensed"}

// serveDashboards leaves out their web font, and their blur if the address has a query.
func serveDashboards(ctx context.Context) (*httptest.Server, error) {
	folder, err := npm.Fetch(ctx, dashboards)
	if err != nil {
		return nil, err
	}
	folder = filepath.Join(folder, "dist")
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir(folder)))
	for _, name := range dashboardPages {
		page, err := os.ReadFile(filepath.Join(folder, name+".html"))
		if err != nil {
			return nil, err
		}
		blurred := regexp.MustCompile(`@import url\("https:.*`).ReplaceAll(page, nil)
		site.HandleFunc("/"+name, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery == "" {
				_, _ = w.Write(blurred)
			} else {
				_, _ = w.Write(bytes.ReplaceAll(blurred, []byte("modal-blur"), nil))
			}
		})
	}
	return httptest.NewServer(site), nil
}

// buildRelease gives our server as it was at a commit, with a state folder of its own.
func buildRelease(ctx context.Context, ours server, commit, dir string) (server, error) {
	const script = `mkdir "$1" && git archive --end-of-options "$0" | tar x -C "$1" && go build -C "$1" -o ios-safari ./cmd/ios-safari`
	folder := filepath.Join(dir, "release")
	if out, err := exec.CommandContext(ctx, "sh", "-c", script, commit, folder).CombinedOutput(); err != nil {
		return server{}, fmt.Errorf("building %s: %w\n%s", commit, err, out)
	}
	ours.program = filepath.Join(folder, "ios-safari")
	ours.env = []string{ours.env[0], "IOS_SAFARI_STATE=" + filepath.Join(folder, "state")}
	return ours, nil
}

// watchMemory samples a server's memory until the function that it returns is called, which gives the most.
func watchMemory(s server) (stop func() (megabytes int)) {
	var (
		most     int
		sampling sync.WaitGroup
	)
	stopped := make(chan struct{})
	sampling.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(2 * time.Second):
				_, all := s.megabytes()
				most = max(most, all)
			}
		}
	})
	return func() int {
		close(stopped)
		sampling.Wait()
		return most
	}
}

// printStyled times whole runs of check on pages that are costly to paint.
func printStyled(ctx context.Context, ours server, site, dir string) error {
	served, err := serveDashboards(ctx)
	if err != nil {
		return err
	}
	defer served.Close()
	earlier, err := buildRelease(ctx, ours, *release, dir)
	if err != nil {
		return err
	}
	// The first run of each builds the relay and fills the caches.
	for _, s := range []server{ours, earlier} {
		if _, _, err := timeCheck(ctx, s, site+"/form/1"); err != nil {
			return err
		}
	}
	runs := []struct {
		name   string
		server server
		query  string
		flag   string
	}{
		{"Today", ours, "", "--jobs=1"},
		{"Release " + *release, earlier, "", "--jobs=1"},
		{"Today, without the blur", ours, "?sharp", "--jobs=1"},
		{"Today, `--jobs 2`", ours, "", "--jobs=2"},
	}
	fmt.Printf("\n| `check --out`, %d pages of %s | Fields | Seconds | Times today's | Most MB |\n", len(dashboardPages), dashboards)
	fmt.Println("|---|---|---|---|---|")
	var today time.Duration
	for i, run := range runs {
		arguments := []string{run.flag, "--open", openModal, "--out", filepath.Join(dir, fmt.Sprint("styled", i))}
		for _, name := range dashboardPages {
			arguments = append(arguments, served.URL+"/"+name+run.query)
		}
		stop := watchMemory(run.server)
		took, fields, err := timeCheck(ctx, run.server, arguments...)
		megabytes := stop()
		if err != nil {
			return err
		}
		if i == 0 {
			today = took
		}
		fmt.Printf("| %s | %d | %.1f | %.2f | %d |\n", run.name, fields, took.Seconds(), float64(took)/float64(today), megabytes)
	}
	return nil
}
