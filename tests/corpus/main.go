// Corpus checks pages of other people's software, and compares what is found with expected.txt. docs/dev/development.md explains it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/testkit/gitea"
)

// slice has a page of each package that is quick to fetch and to check.
const slice = `^todomvc/examples/(polymer|react)/|^admin-lte/pages/examples/login\.html|sb-admin-2/login|^govuk.*(date-input|character-count)/template-default`

var (
	only    = flag.String("only", "", "take only the pages whose line matches this `pattern`")
	inSlice = flag.Bool("slice", false, "take only the few pages that CI checks")
	serve   = flag.Bool("serve", false, "check nothing: print the pages' addresses, and serve them until interrupted")
	update  = flag.Bool("update", false, "write what is found to expected.txt")
	fixes   = flag.Bool("fixes", false, "also try patches, and say which findings get a proven one")
	out     = flag.String("out", "", "write reports with pictures into this `folder`")
	binary  = flag.String("binary", "bin/ios-safari", "the `program` to run")
	jobs    = flag.String("jobs", "1", "phones at once")
)

const logIn = `setup:
  - open_url: %s/user/login
  - fill: {selector: "#user_name", value: %s}
  - fill: {selector: "#password", value: %s}
  - tap_element: role=button[name="Sign In"]
  - wait: {selector: .dashboard}
`

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	pages, err := choose()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "corpus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := startSite(ctx, pages, dir)
	if err != nil {
		return err
	}
	defer s.stop()
	if !*serve {
		return compare(ctx, s, pages, dir)
	}
	for _, p := range pages {
		fmt.Println(s.address(p))
	}
	if s.gitea != nil {
		fmt.Fprintf(os.Stderr, "Gitea's user is %s, with the password %s.\n", gitea.User, gitea.Password)
	}
	<-ctx.Done()
	return nil
}

func choose() ([]page, error) {
	if *inSlice {
		*only = slice
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	pages, err := readExpected()
	pages = slices.DeleteFunc(pages, func(p page) bool { return !pattern.MatchString(p.title()) })
	if len(pages) == 0 {
		return nil, cmp.Or(err, errors.New("no page matches"))
	}
	return pages, nil
}

// compare checks the pages, with one run of the program for each stretch of them that has the same source and flags.
func compare(ctx context.Context, s site, pages []page, dir string) error {
	differing := 0
	for from, to := 0, 0; from < len(pages); from = to {
		for to < len(pages) && pages[to].source() == pages[from].source() && pages[to].flags == pages[from].flags {
			to++
		}
		checked, err := checkAll(ctx, s, pages[from:to], dir, fmt.Sprintf("%d-%s", from+1, pages[from].source()))
		if err != nil {
			return err
		}
		for i, found := range checked {
			p, result := &pages[from+i], resultOf(found)
			if !slices.Equal(p.result, result) {
				differing++
				fmt.Printf("%s\n  expected:\n    %s\n  found:\n    %s\n",
					p.title(), strings.Join(p.result, "\n    "), strings.Join(result, "\n    "))
			}
			p.result = result
			if *fixes {
				printPatches(p.title(), found)
			}
		}
		if *update {
			if err := accept(pages[from:to]); err != nil {
				return err
			}
		}
	}
	printFigures(pages)
	if differing > 0 && !*update {
		return fmt.Errorf("%d of %d pages are not as expected", differing, len(pages))
	}
	return nil
}

func printPatches(title string, found check.Page) {
	for _, f := range found.Findings {
		if f.IsProblem() {
			fmt.Printf("%s: %s on %s has a proven patch: %t\n", title, f.Rule, f.Name, f.Patch != nil)
		}
	}
}

func checkAll(ctx context.Context, s site, pages []page, dir, name string) ([]check.Page, error) {
	arguments := append([]string{
		"check", "--json", fmt.Sprint("--no-fixes=", !*fixes), "--device", "sim", "--state", filepath.Join(dir, "state"), "--jobs", *jobs,
	}, strings.Fields(pages[0].flags)...)
	if *out != "" {
		arguments = append(arguments, "--out", filepath.Join(*out, name))
	}
	if pages[0].source() == "gitea" {
		config := filepath.Join(dir, "screens.yaml")
		if err := os.WriteFile(config, fmt.Appendf(nil, logIn, s.gitea.URL, gitea.User, gitea.Password), 0o600); err != nil {
			return nil, err
		}
		arguments = append(arguments, "--config", config)
	}
	for _, p := range pages {
		arguments = append(arguments, s.address(p))
	}
	cmd := exec.CommandContext(ctx, *binary, arguments...)
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output() // findings give a status too, so the result is what tells of a failure
	var result check.Run
	if json.Unmarshal(printed, &result) != nil || len(result.Pages) != len(pages) {
		return nil, fmt.Errorf("the check of %s did not finish: %w", name, err)
	}
	return result.Pages, nil
}

func accept(found []page) error {
	all, err := readExpected()
	if err != nil {
		return err
	}
	for _, p := range found {
		if at := slices.IndexFunc(all, func(other page) bool { return other.title() == p.title() }); at >= 0 {
			all[at].result = p.result
		}
	}
	return writeExpected(all)
}
