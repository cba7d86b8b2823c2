package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/report"
	"github.com/iossafari/ios-safari/internal/check/tour"
	"github.com/iossafari/ios-safari/internal/rules"
)

type checkFlags struct {
	method      check.Method
	urls, shard string

	storage, config, root string
	screen                string
	headers               []string
	shared, jobsGiven     bool
	crawl, jobs           int

	json, updateBaseline bool
	failOn, baseline     string
	saveScreens, finding string
	annotations          bool
	files                report.Files
}

func checkCommand(phone *phoneFlags) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check URL-or-FILE...",
		Short: "Find what the iOS keyboard breaks on a page, and how to mend it",
		Long: "Tap every text field of each page, and report what the keyboard breaks and how to mend it.\n" +
			"A local file is served on loopback with its folder. Nothing that writes leaves a page once it has been touched.\n\n" +
			"Exit status: 0 fine, 1 problems found, 2 something could not be checked.",
		Example: "  ios-safari check localhost:3000/signup\n  ios-safari check page.html --open '#new-post' --out out/",
		RunE: func(cmd *cobra.Command, args []string) error {
			f.jobsGiven = cmd.Flags().Changed("jobs")
			return f.run(cmd.Context(), phone, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.method.Selector, "selector", "", "check only the fields that this matches or holds")
	flags.StringArrayVar(&f.method.Openers, "open", nil, "tap this `selector` first, to open a dialog or sheet; repeat it for several taps")
	flags.StringVar(&f.method.Value, "value", "", "type this `text` in each field, instead of one key")
	flags.BoolVar(&f.method.NoProbe, "no-probe", false, "without --value, type nothing at all")
	flags.BoolVar(&f.method.Quick, "quick", false, "one tap and one key for each field: no lines, drag or Next")
	flags.BoolVar(&f.method.Explore, "explore", false, "tap what opens dialogs, sheets, menus and tabs, and check the fields found there")
	flags.Float64Var(&f.method.ExploreFor, "explore-for", check.DefaultExploreFor, "the most `seconds` for exploring one page")
	flags.StringVar(&f.saveScreens, "save-screens", "", "write the screens that crawling and exploring found to this `file`, for --config")
	flags.StringArrayVar(&f.method.AllowRequests, "allow-request", nil,
		"let requests to this `glob` out while the check types; repeat it for several")
	flags.BoolVar(&f.method.AllowRedirect, "allow-redirect", false, "judge a page that went to another path")
	flags.BoolVar(&f.method.Layout, "layout", false, "let a run with no text field be ok: the layout rules apply either way")
	flags.BoolVar(&f.method.NoFixes, "no-fixes", false, "do not try patches in the page")
	flags.Float64Var(&f.method.Settle, "settle", 0, "`seconds` that the page must hold still, for a page that reacts late")
	flags.StringArrayVar(&f.method.Ignore, "ignore", nil, "leave out this `rule`; repeat it, or separate rules with commas")
	flags.StringVar(&f.urls, "urls", "", "read more pages from this `file` or address: a list or a sitemap; - is standard input")
	flags.StringVar(&f.shard, "shard", "", "check only part `I/N` of the pages, with I from 1")
	flags.StringVar(&f.root, "root", "", "serve local files from this `folder`, the top of their site")
	flags.IntVar(&f.crawl, "crawl", 0, "also follow links on the same origin, to `N` pages in all")
	flags.StringVar(&f.config, "config", "", "read screens, and the steps that reach them, from this YAML `file`")
	flags.StringVar(&f.storage, "storage", "", "start with the cookies and storage in this `file`, as Playwright saves them")
	flags.StringArrayVar(&f.headers, "header", nil, "send this `'Name: value'` to the checked origins only; repeat it for several")
	flags.BoolVar(&f.shared, "shared", false, "use the shared phone's login; with no address, check the screen that it shows")
	flags.StringVar(&f.screen, "screen", "", "with --shared and no address: the screen's `name` in the reports and the baseline")
	flags.IntVar(&f.jobs, "jobs", 0, "check on `N` phones at once (default: what the cores and the memory allow)")
	flags.StringVar(&f.finding, "finding", "",
		"check only the finding of this `id` again, from the earlier run in --out, which is left as it is")
	f.addResultFlags(flags)
	_ = cmd.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(rules.IDs(nil), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// addResultFlags adds those that say what becomes of the results, which merge has too.
func (f *checkFlags) addResultFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&f.json, "json", false, "print JSON instead of the report")
	flags.StringVar(&f.files.Folder, "out", "", "write report.html and the screenshots to this `folder`")
	flags.StringVar(&f.files.JUnit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&f.files.Markdown, "markdown", "", "write a summary for a pull request to this `file`")
	flags.BoolVar(&f.annotations, "annotations", false, "also print each problem that has a file and a line as GitHub Actions reads it")
	flags.StringVar(&f.baseline, "baseline", "", "fail only on findings that are not in this `file`")
	flags.BoolVar(&f.updateBaseline, "update-baseline", false, "accept this run's findings, by writing them to the file of --baseline")
	flags.StringVar(&f.failOn, "fail-on", "warning", "the least `level` that gives exit status 1: error or warning")
}

func (f *checkFlags) run(ctx context.Context, phone *phoneFlags, args []string) error {
	secrets := &secret.Masker{}
	log := newCheckLog(secrets, f.json)
	plan := checkPlan{checkFlags: f, secrets: secrets, tour: tour.Tour{Progress: log.status, Log: log.line}}
	again, err := f.recallFinding()
	if err != nil {
		return err
	}
	if again != nil {
		args = again.addresses(f.config)
	}
	phones, err := newPhoneSource(phone, &plan)
	if err != nil {
		return err
	}
	if err := plan.make(ctx, args); err != nil {
		return secrets.Error(err)
	}
	if again != nil {
		plan.screens, err = again.among(plan.screens)
		if err != nil {
			return err
		}
	}
	out, err := f.output(secrets, plan.read, log)
	if err != nil {
		return err
	}
	plan.tour.Ended = out.pageEnded
	var result tour.Result
	if err = phones.prepare(ctx); err == nil {
		result, err = plan.tour.Run(ctx, plan.screens)
	} else {
		result.Left = plan.addresses()
	}
	log.status("")
	if ctx.Err() != nil {
		err = errInterrupted
	}
	if err == nil && f.shard != "" && f.files.Folder != "" {
		out.failures = append(out.failures, plan.label.Write(f.files.Folder, result.Pages))
	}
	return out.finish(result, secrets.Error(err))
}
