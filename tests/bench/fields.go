package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/iossafari/ios-safari/internal/testkit/npm"
)

const (
	themeFile   = "pages/forms/general.html"
	themePage   = "/theme/" + themeFile
	themeFields = 29
	jobPages    = 24
)

// theme serves a styled admin theme from npm, without its web font and its demo's alert, and with the buttons that the taps need.
func theme(ctx context.Context) (http.Handler, error) {
	folder, err := npm.FetchAdminLTE(ctx, themeFile)
	if err != nil {
		return nil, err
	}
	page, err := os.ReadFile(filepath.Join(folder, themeFile))
	page = regexp.MustCompile(`<link [^>]*"https:[^>]*>|<script [^>]*demo.js"></script>`).ReplaceAll(page, nil)
	page = bytes.Replace(page, []byte(`<section class="content">`), []byte(`<section class="content">`+button+idleButton), 1)
	site := http.NewServeMux()
	site.Handle("/", http.StripPrefix("/theme", http.FileServer(http.Dir(folder))))
	site.HandleFunc(themePage, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	return site, err
}

// timeCheck gives how long a whole run of check took, and how many fields it checked.
func timeCheck(ctx context.Context, ours server, arguments ...string) (time.Duration, int, error) {
	began := time.Now()
	// Findings give a status of 1, so the result is what tells of a failure.
	out, runErr := ours.command(ctx, append([]string{"check", "--json"}, arguments...)...).Output()
	var run struct {
		Verdict  string
		Coverage struct {
			Checked   int `json:"fields_checked"`
			Unchecked int `json:"fields_unchecked"`
		}
	}
	if json.Unmarshal(out, &run) != nil || run.Verdict == "incomplete" || run.Coverage.Checked == 0 || run.Coverage.Unchecked > 0 {
		return 0, 0, fmt.Errorf("check %q did not check every field (%w): %.500s", arguments, runErr, out)
	}
	return time.Since(began), run.Coverage.Checked, nil
}

// perField is what each field after the first adds to a check, which leaves out the start and the load.
func perField(ctx context.Context, ours server, url, first string, flags []string) (time.Duration, error) {
	one, _, err := timeCheck(ctx, ours, append([]string{url, "--selector", first}, flags...)...)
	if err != nil {
		return 0, err
	}
	all, fields, err := timeCheck(ctx, ours, append([]string{url}, flags...)...)
	if err != nil {
		return 0, err
	}
	return (all - one) / time.Duration(fields-1), nil
}

func printChecks(ctx context.Context, ours server, site, dir string) error {
	ways := [][]string{{}, {"--out", filepath.Join(dir, "report")}}
	if *quick {
		ways = ways[:1]
	}
	fmt.Printf("\n| `check`, seconds for a field | Bare form | %s | Styled / bare |\n|---|---|---|---|\n", npm.AdminLTE)
	for i, flags := range ways {
		bare, err := perField(ctx, ours, fmt.Sprint(site, "/form/", themeFields), "p:first-of-type input", flags)
		if err != nil {
			return err
		}
		styled, err := perField(ctx, ours, site+themePage, "#exampleInputEmail1", flags)
		if err != nil {
			return err
		}
		name := []string{"Without pictures", "With `--out`"}[i]
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", name, bare.Seconds(), styled.Seconds(), float64(styled)/float64(bare))
	}
	return printRuns(ctx, ours, site)
}

// printRuns compares whole runs of check, each with its start.
func printRuns(ctx context.Context, ours server, site string) error {
	var many []string
	for i := range jobPages {
		many = append(many, fmt.Sprint(site, "/form/4?", i))
	}
	comparisons := []struct {
		name, first, second string
		pages               []string
	}{
		{"12 fields: the default, and `--quick`", "--quick=false", "--quick", []string{site + "/form/12"}},
		{"A contact form, 3 fields and a textarea: the same", "--quick=false", "--quick", []string{site + "/contact"}},
		{fmt.Sprintf("%d pages of 4 fields: `--jobs 1`, and `--jobs 2`", jobPages), "--jobs=1", "--jobs=2", many},
		{"120 fields: the default, and `--quick`", "--quick=false", "--quick", []string{site + "/form/120"}},
	}
	if *quick {
		comparisons = comparisons[:3]
	}
	fmt.Print("\n| `check`, seconds for a run | First | Second | First / second |\n|---|---|---|---|\n")
	for _, c := range comparisons {
		var took [2]time.Duration
		for i, flag := range []string{c.first, c.second} {
			var err error
			took[i], _, err = timeCheck(ctx, ours, append([]string{flag}, c.pages...)...)
			if err != nil {
				return err
			}
		}
		fmt.Printf("| %s | %.1f | %.1f | %.2f |\n", c.name, took[0].Seconds(), took[1].Seconds(), float64(took[0])/float64(took[1]))
	}
	return nil
}
