package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"
)

const (
	themePackage = "admin-lte@3.2.0"
	themePage    = "/theme/pages/forms/general.html"
	themeFields  = 29
)

// theme serves a styled admin theme from npm. The package holds all that its pages need but a web font.
func theme(ctx context.Context, dir string) (http.Handler, error) {
	fetch := exec.CommandContext(ctx, "sh", "-c", `tar xzf "$(npm pack --silent --prefer-offline "$0")"`, themePackage)
	fetch.Dir = dir
	if out, err := fetch.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("fetching %s: %w\n%s", themePackage, err, out)
	}
	path := filepath.Join(dir, "package/pages/forms/general.html")
	page, err := os.ReadFile(path)
	if err == nil {
		page = regexp.MustCompile(`<link [^>]*"https:[^>]*>`).ReplaceAll(page, nil)
		err = os.WriteFile(path, bytes.Replace(page, []byte(`<section class="content">`), []byte(`<section class="content">`+button+idleButton), 1), 0o600)
	}
	return http.StripPrefix("/theme", http.FileServer(http.Dir(filepath.Join(dir, "package")))), err
}

// timeCheck gives how long a whole run of check took, and how many fields it checked.
func timeCheck(ctx context.Context, ours server, arguments ...string) (time.Duration, int, error) {
	began := time.Now()
	// Findings give a status of 1, so the result is what tells of a failure.
	out, runErr := ours.command(ctx, append([]string{"check", "--json"}, arguments...)...).Output()
	var run struct {
		Coverage struct {
			Checked   int `json:"fields_checked"`
			Unchecked int `json:"fields_unchecked"`
		}
	}
	if json.Unmarshal(out, &run) != nil || run.Coverage.Checked == 0 || run.Coverage.Unchecked > 0 {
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

func printChecks(ctx context.Context, ours server, site, dir string, quick bool) error {
	ways := [][]string{{}, {"--out", filepath.Join(dir, "report")}}
	if quick {
		ways = ways[:1]
	}
	fmt.Printf("\n| `check`, seconds for a field | Bare form | %s | Styled / bare |\n|---|---|---|---|\n", themePackage)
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
	fmt.Println()
	for _, fields := range map[bool][]int{true: {12}, false: {12, 120}}[quick] {
		took, _, err := timeCheck(ctx, ours, fmt.Sprint(site, "/form/", fields))
		if err != nil {
			return err
		}
		fmt.Printf("`ios-safari check` on %d fields, the start included: %.1f s.\n", fields, took.Seconds())
	}
	return nil
}
