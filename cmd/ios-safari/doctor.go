package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/front/doctor"
	"github.com/iossafari/ios-safari/internal/tools"
)

type doctorFlags struct {
	json, live, all bool
	timeout         float64

	compare bool
	facts   bool
	rules   []string
	out     string
}

func doctorCommand(phone *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List what is missing, each with the command that fixes it",
		Long: "List what is missing, each with the command that fixes it.\n\n" +
			"It checks the device that other commands would use: the simulator, unless you choose another. The exit status\n" +
			"is 1 if that device is not ready, fails the self-test, or disagrees with sim.",
		Args: cobra.NoArgs,
	}
	var f doctorFlags
	cmd.Flags().BoolVar(&f.json, "json", false, "print the report as JSON, with every device unless one is chosen")
	cmd.Flags().BoolVar(&f.all, "all", false, "also check the other devices that this machine could start")
	cmd.Flags().BoolVar(&f.live, "live", false, "also start the phone and test it: attach, evaluate, navigate, tap, calibrate, keyboard")
	cmd.Flags().Float64Var(&f.timeout, "timeout", 0, "with --live, the most `seconds` for each step after the boot")
	cmd.Flags().BoolVar(&f.compare, "compare", false,
		"run the rules' pages, the viewport readings and the known facts of iOS on the device and on sim, and list where they disagree")
	cmd.Flags().StringSliceVar(&f.rules, "rules", nil, "with --compare, only the pages of these `rules`")
	cmd.Flags().BoolVar(&f.facts, "facts", false, "with --compare and --rules, try the known facts of iOS all the same")
	cmd.Flags().StringVar(&f.out, "out", "", "with --compare, the `file` to write instead of "+comparisonPath)
	cmd.MarkFlagsMutuallyExclusive("compare", "live")
	cmd.MarkFlagsMutuallyExclusive("compare", "all")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.run(cmd, phone) }
	return cmd
}

func (f doctorFlags) run(cmd *cobra.Command, flags *phoneFlags) error {
	const day = 86400
	if inRange := f.timeout >= 0 && f.timeout <= day; !inRange || f.timeout > 0 && !f.live {
		return fmt.Errorf("--timeout goes with --live, and takes 0 to %d seconds", day)
	}
	phone, err := flags.choose()
	if err != nil {
		return err
	}
	switch {
	case f.compare:
		return f.runComparison(cmd.Context(), cmd.OutOrStdout(), phone)
	case f.rules != nil || f.facts || f.out != "":
		return errors.New("--facts, --rules and --out go with --compare")
	}
	report, err := f.examine(cmd.Context(), phone)
	if err != nil {
		return err
	}
	if f.live {
		if err := f.selfTest(cmd.Context(), phone, &report); err != nil {
			return err
		}
	}
	if cmd.Context().Err() != nil {
		return errors.New("interrupted")
	}
	if f.json {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), jsontext.Of(report))
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report.Text())
	}
	if err == nil && !report.OK {
		return exitProblems
	}
	return err
}

func (f doctorFlags) examine(ctx context.Context, phone chosenPhone) (doctor.Report, error) {
	examiner := doctor.Examiner{Open: openDevice}
	if phone.Device == device.IPhone {
		safari, err := f.reachIPhone(ctx, phone)
		if err != nil {
			return doctor.Report{}, err
		}
		defer safari.Close()
		examiner.Safari = safari
	}
	given := phone.flags.unresolved()
	noneChosen := given.Device == "" && given.Implied() == ""
	// A person is shown only what they need. A program picks what it wants from the JSON.
	return examiner.Examine(ctx, phone.Settings, f.all || f.json && noneChosen && !f.live), nil
}

// reachIPhone shares the daemon's connection if there is one, or will be. Otherwise it leaves nothing attached.
func (f doctorFlags) reachIPhone(ctx context.Context, phone chosenPhone) (closingCaller, error) {
	if running, _, err := daemon.Describe(ctx, phone.Settings); f.live || err == nil && running.Device == device.IPhone {
		return phone.client()
	}
	d, err := openDevice(phone.Settings)
	if err != nil {
		return nil, err
	}
	return tools.NewSession(phone.Settings, d), nil
}

func (f doctorFlags) selfTest(ctx context.Context, phone chosenPhone, report *doctor.Report) error {
	caller, err := phone.open(false)
	if err != nil {
		return err
	}
	progress := newCheckLog(&secret.Masker{}, false).status
	defer progress("")
	trial := doctor.Trial{
		Phone: caller, Settings: phone.Settings, Spec: phone.spec, Progress: progress,
		StepLimit: time.Duration(f.timeout * float64(time.Second)),
	}
	return errors.Join(report.RunSelfTest(ctx, trial), caller.Close())
}
