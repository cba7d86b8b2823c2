package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/junit"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/replay"
	"github.com/iossafari/ios-safari/internal/record"
)

type runFlags struct {
	trace, junit string
	shared       bool
}

func runCommand(phone *phoneFlags) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use: "run FILE", Short: "Replay a file of steps, with its assertions and keyboard checks",
		Long: "Take the steps of a YAML file on a fresh phone, until one fails. The record tool writes such files.\n" +
			"${NAME} in a step is an environment variable, whose value is in no output.\n\n" +
			"Exit status: 0 all passed, 1 a step failed or a check found problems, 2 the steps could not be run.",
		Example: "  PASSWORD=… ios-safari run login.yaml --trace trace.html --junit junit.xml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("run takes one file of steps, as in `ios-safari run login.yaml`. A step may name another such file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, phone, args[0]) },
	}
	cmd.Flags().StringVar(&f.trace, "trace", "", "record a trace of the steps in this .html `file`")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write JUnit XML to this `file`")
	cmd.Flags().BoolVar(&f.shared, "shared", false, "use the shared phone as it stands, which the live view shows")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, flags *phoneFlags, file string) error {
	secrets := &secret.Masker{}
	script, err := replay.Read(file, secrets)
	if err != nil {
		return err
	}
	if err := f.prepare(); err != nil {
		return err
	}
	phone, err := flags.choose()
	if err != nil {
		return err
	}
	caller, err := phone.open(f.shared)
	if err != nil {
		return err
	}
	defer caller.Close()

	log := newCheckLog(secrets, false)
	spec := phone.spec
	setting := junit.Setting{Started: time.Now(), Device: spec.Name, Keyboard: spec.Keyboard, Phone: spec.Model, Version: version.String()}
	outcome := script.Run(cmd.Context(), caller, f.trace, log.status)
	log.status("")
	if outcome.Picture != nil {
		outcome.PicturePath = keepFailurePicture(phone.Settings, file, outcome.Picture)
	}
	fmt.Fprint(cmd.OutOrStdout(), outcome.Text(setting))
	if f.junit != "" {
		xml, err := outcome.JUnit(setting)
		if err == nil {
			err = outfile.JUnit.Write(f.junit, xml)
		}
		if err != nil {
			return fmt.Errorf("--junit: %w", err)
		}
	}
	if status := outcome.ExitStatus(); status != 0 {
		return exitStatus(status)
	}
	return nil
}

// keepFailurePicture gives the path, or "" if it could not write there: the failure is told without it. Each file of
// steps has one picture, so they do not pile up.
func keepFailurePicture(settings device.Settings, steps string, png []byte) string {
	steps, _ = filepath.Abs(steps) // it has been read
	name := fmt.Sprintf("%s-%08x.png", filepath.Base(steps), crc32.ChecksumIEEE([]byte(steps)))
	path := filepath.Join(settings.State, "failures", name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || outfile.PNG.Write(path, png) != nil {
		return ""
	}
	return path
}

// prepare refuses a path that cannot be written before the run, and not after it.
func (f *runFlags) prepare() error {
	if kind, _ := record.KindOf(f.trace); f.trace != "" && kind != record.Trace {
		return fmt.Errorf("--trace takes a file that ends in .html, not %s", f.trace)
	}
	if err := os.MkdirAll(filepath.Dir(f.trace), 0o777); err != nil || f.junit == "" { //nolint:gosec // The umask limits it.
		return err
	}
	return outfile.JUnit.Check(f.junit)
}
