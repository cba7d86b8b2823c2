package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/doctor"
)

type doctorFlags struct {
	json, live bool
	timeout    float64
}

func doctorCommand(phone *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List what is missing, each with the command that fixes it",
		Long: "List what is missing, each with the command that fixes it.\n\n" +
			"It checks the chosen device, or all three when none is chosen. The exit status is 1 if the device that\n" +
			"other commands would use is not ready, or fails the self-test.",
		Args: cobra.NoArgs,
	}
	var f doctorFlags
	cmd.Flags().BoolVar(&f.json, "json", false, "print the report as JSON")
	cmd.Flags().BoolVar(&f.live, "live", false, "also start the phone and test it: attach, evaluate, navigate, tap, calibrate, keyboard")
	cmd.Flags().Float64Var(&f.timeout, "timeout", 0, "with --live, the most `seconds` for each step after the boot")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return f.run(cmd, phone) }
	return cmd
}

func (f doctorFlags) run(cmd *cobra.Command, phone *phoneFlags) error {
	const day = 86400
	if inRange := f.timeout >= 0 && f.timeout <= day; !inRange || f.timeout > 0 && !f.live {
		return fmt.Errorf("--timeout goes with --live, and takes 0 to %d seconds", day)
	}
	settings, err := phone.settings()
	if err != nil {
		return err
	}
	given := phone.unresolved()
	report := doctor.Examine(cmd.Context(), openDevice, settings, given.Device == "" && given.Implied() == "" && !f.live)
	if f.live {
		if err := f.selfTest(cmd.Context(), phone, settings, &report); err != nil {
			return err
		}
	}
	if cmd.Context().Err() != nil {
		return errors.New("interrupted")
	}
	if f.json {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(report)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), report.Text())
	}
	if err == nil && !report.OK {
		return exitProblems
	}
	return err
}

func (f doctorFlags) selfTest(ctx context.Context, phone *phoneFlags, settings device.Settings, report *doctor.Report) error {
	spec, err := specOf(settings)
	if err != nil {
		return err
	}
	caller, err := phoneForCheck(phone, false)
	if err != nil {
		return err
	}
	progress := newCheckLog(&secret.Masker{}, false).status
	defer progress("")
	trial := doctor.Trial{Phone: caller, Settings: settings, Spec: spec, StepLimit: time.Duration(f.timeout * float64(time.Second)), Progress: progress}
	return errors.Join(report.RunSelfTest(ctx, trial), caller.Close())
}
