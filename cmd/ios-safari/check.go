package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/internal/check/targets"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

type checkFlags struct {
	selector, value, urls, shard string
	open, ignore                 []string
	noProbe                      bool
	settle                       float64

	json, updateBaseline bool
	failOn, baseline     string
	files                report.Files
}

func checkCommand(phone *phoneFlags) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check URL-or-FILE...",
		Short: "Find what the iOS keyboard breaks on a page, and how to mend it",
		Long: "Tap every text field of each page, and report what the keyboard breaks and how to mend it.\n" +
			"A local file is served on loopback with its folder. No form is submitted, and typed text is taken back.\n\n" +
			"Exit status: 0 fine, 1 problems found, 2 something could not be checked.",
		Example: "  ios-safari check localhost:3000/signup\n  ios-safari check page.html --open '#new-post' --out out/",
		RunE:    func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), phone, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.selector, "selector", "", "check only the fields that this matches or holds")
	flags.StringArrayVar(&f.open, "open", nil, "tap this `selector` first, to open a dialog or sheet; repeat it for several taps")
	flags.StringVar(&f.value, "value", "", "type this `text` in each field, instead of one key")
	flags.BoolVar(&f.noProbe, "no-probe", false, "without --value, type nothing at all")
	flags.Float64Var(&f.settle, "settle", 0, "`seconds` that the page must hold still, for a page that reacts late")
	flags.StringArrayVar(&f.ignore, "ignore", nil, "leave out this `rule`; repeat it, or separate rules with commas")
	flags.StringVar(&f.urls, "urls", "", "read more pages from this `file` or address: a list or a sitemap; - is standard input")
	flags.StringVar(&f.shard, "shard", "", "check only part `I/N` of the pages, with I from 1")
	flags.BoolVar(&f.json, "json", false, "print JSON instead of the report")
	flags.StringVar(&f.files.Folder, "out", "", "write report.html and the screenshots to this `folder`")
	flags.StringVar(&f.files.JUnit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&f.files.Markdown, "markdown", "", "write a summary for a pull request to this `file`")
	flags.StringVar(&f.baseline, "baseline", "", "fail only on findings that are not in this `file`")
	flags.BoolVar(&f.updateBaseline, "update-baseline", false, "accept this run's findings, by writing them to the file of --baseline")
	flags.StringVar(&f.failOn, "fail-on", "warning", "the least `level` that gives exit status 1: error or warning")
	_ = cmd.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(keyboard.Rules(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (f *checkFlags) run(ctx context.Context, phone *phoneFlags, args []string) error {
	var secrets secret.Masker
	out, err := f.output(&secrets)
	if err != nil {
		return err
	}
	pages, err := f.targets(ctx, args, &secrets)
	if err != nil {
		return secrets.Error(err)
	}
	runner, err := f.runner()
	if err != nil {
		return err
	}
	run, err := checkOnPhone(ctx, phone, runner, pages, &secrets)
	if err != nil {
		return secrets.Error(err)
	}
	return out.finish(run)
}

func (f *checkFlags) targets(ctx context.Context, args []string, secrets *secret.Masker) ([]string, error) {
	for i, arg := range args {
		args[i] = targets.Clean(arg)
	}
	if f.urls != "" {
		secrets.AddAddress(f.urls)
		listed, err := targets.Reader{Stdin: os.Stdin, Client: &http.Client{Timeout: time.Minute}}.Read(ctx, f.urls)
		if err != nil {
			return nil, fmt.Errorf("--urls %s: %w", f.urls, err)
		}
		args = append(args, listed...)
	}
	for _, arg := range args {
		secrets.AddAddress(arg)
	}
	if len(args) == 0 {
		return nil, errors.New("there is no page to check: name a URL or a file, as in `ios-safari check localhost:3000`, or list some in --urls")
	}
	if f.shard != "" {
		return targets.Shard(args, f.shard)
	}
	return args, nil
}

// runner refuses now what would otherwise fail on every field, or only once they had all been checked.
func (f *checkFlags) runner() (check.Runner, error) {
	ignore, err := check.RuleIDs(f.ignore)
	if err == nil {
		err = check.ValidValue(f.value)
	}
	if err == nil && (math.IsNaN(f.settle) || f.settle < 0 || f.settle > 60) {
		err = fmt.Errorf("--settle takes 0 to 60 seconds, not %g", f.settle)
	}
	return check.Runner{Method: check.Method{
		Selector: strings.TrimSpace(f.selector), Openers: f.open, Value: f.value, Probe: !f.noProbe, Ignore: ignore,
		Quiet: time.Duration(f.settle * float64(time.Second)), Pictures: f.files.Folder != "",
	}}, err
}

func checkOnPhone(ctx context.Context, phone *phoneFlags, runner check.Runner, pages []string, secrets *secret.Masker) (run check.Run, err error) {
	caller, err := phoneForCheck(phone)
	if err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, caller.Close()) }()
	status := statusLine(os.Stderr)
	runner.Progress = func(text string) { status(secrets.Text(text)) }
	defer runner.Progress("")
	runner.Phone = tools.PageChecker{Caller: caller, Progress: runner.Progress}
	return runner.Run(ctx, pages)
}

// statusLine shows progress on one line of a terminal, and nothing anywhere else.
func statusLine(out *os.File) func(string) {
	width, _, err := term.GetSize(int(out.Fd()))
	return func(text string) {
		if line := []rune(report.Plain(text)); err == nil {
			_, _ = fmt.Fprint(out, "\r\x1b[K", string(line[:min(len(line), cmp.Or(width, 80)-1)]))
		}
	}
}
