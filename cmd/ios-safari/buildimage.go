package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/virtual"
	"github.com/iossafari/ios-safari/relay"
	"github.com/iossafari/ios-safari/vm/hackios"
	"github.com/iossafari/ios-safari/vm/simvm"
)

// iosBuild is the flags that only ios has.
type iosBuild struct {
	relayOnly, unhook bool
	out               string
}

func buildImageCommand(flags *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build-image",
		Short: "Build the image of --device ios (the default here) or sim-vm",
		Args:  cobra.NoArgs,
	}
	var debian simvm.BuildOptions
	cmd.Flags().StringVar(&debian.Mirror, "mirror", "", "sim-vm: the Debian mirror, in place of this machine's apt sources")
	cmd.Flags().BoolVar(&debian.Fresh, "fresh", false, "sim-vm: install Debian again, with its updates, even if it is cached")
	var ios iosBuild
	cmd.Flags().BoolVar(&ios.relayOnly, "relay-only", false, "ios: write just the signed relay to --out, which needs no tree")
	cmd.Flags().StringVar(&ios.out, "out", "", "ios: the `file` for --relay-only")
	cmd.Flags().BoolVar(&ios.unhook, "unhook", false, "ios: take our line out of the tree's build script, and build nothing")
	cmd.MarkFlagsMutuallyExclusive("relay-only", "unhook")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		given := flags.unresolved()
		given.Device = cmp.Or(given.Device, device.IOS)
		settings, err := given.Resolve()
		if err != nil {
			return err
		}
		switch {
		case settings.Device != device.IOS && ios != iosBuild{}:
			return fmt.Errorf("--relay-only, --out and --unhook are for --device ios, not %s", settings.Device)
		case settings.Device != device.SimVM && (debian.Fresh || debian.Mirror != ""):
			return fmt.Errorf("--mirror and --fresh are for --device sim-vm, not %s", settings.Device)
		case ios.relayOnly != (ios.out != ""):
			return errors.New("--relay-only and --out FILE go together")
		case ios.relayOnly:
			return writeIOSRelay(cmd, settings, ios.out)
		case ios.unhook:
			return unhook(cmd, settings)
		case settings.Device == device.IOS:
			return buildIOS(cmd, settings)
		case settings.Device == device.SimVM:
			return buildSimVM(cmd, settings, debian)
		}
		return errors.New("sim needs no image: build-image is for --device ios or sim-vm")
	}
	return cmd
}

func buildSimVM(cmd *cobra.Command, settings device.Settings, options simvm.BuildOptions) error {
	// The relay comes first, so that a missing compiler is found before the minutes that Debian takes.
	if _, err := relay.BuildStatic(cmd.Context(), settings.CacheDir()); err != nil {
		return err
	}
	options.Progress = cmd.ErrOrStderr()
	image, err := simvm.Build(cmd.Context(), settings.ImageDir(), options)
	if err != nil {
		return fmt.Errorf("building the sim-vm image: %w", err)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "The sim-vm image (Debian %s) is in %s\n", image.Suite, settings.ImageDir())
	return err
}

func buildIOS(cmd *cobra.Command, settings device.Settings) error {
	tree, err := virtual.Tree(settings)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Building the relay for iOS")
	program, err := relay.BuildIOS(cmd.Context(), settings.CacheDir())
	if err != nil {
		return err
	}
	options := hackios.BuildOptions{Relay: program, Log: filepath.Join(settings.ImageDir(), "build.log"), Progress: cmd.ErrOrStderr()}
	if err := tree.Build(cmd.Context(), options); err != nil {
		return fmt.Errorf("building the ios image: %w", err)
	}
	next := "Boot it with `ios-safari call vm_start`."
	for _, finding := range tree.Inspect("") {
		if finding.Fix != "" && !finding.Advisory {
			next = fmt.Sprintf("It cannot boot yet: %s; run: %s", finding.Seen, finding.Fix)
		}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "The ios image in %s has the relay. %s\n", settings.HackiOS, next)
	return err
}

func writeIOSRelay(cmd *cobra.Command, settings device.Settings, out string) error {
	if err := outfile.MachO.Check(out); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	path, err := relay.BuildIOS(cmd.Context(), settings.CacheDir())
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := outfile.MachO.Write(out, program); err != nil {
		return err
	}
	if err := os.Chmod(out, 0o755); err != nil { //nolint:gosec // It is a program.
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "The signed relay for arm64 iOS is in %s\n", out)
	return err
}

func unhook(cmd *cobra.Command, settings device.Settings) error {
	tree, err := virtual.Tree(settings)
	if err != nil {
		return err
	}
	removed, err := tree.Unhook(cmd.Context())
	if err != nil {
		return err
	}
	outcome := "The build script in %s has no line of ours.\n"
	if removed {
		outcome = "Our line is out of the build script in %s. The image keeps the relay until the tree is next built.\n"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), outcome, settings.HackiOS)
	return err
}
