package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/tools"
)

func pauseCommand(flags *phoneFlags) *cobra.Command {
	return &cobra.Command{
		Use: "pause", Short: "Take the phone from its agents, until resume", Args: cobra.NoArgs,
		Long: "Refuse every client's actions on the shared phone, and cut short one that is under way.\n" +
			"Reads and screenshots go on, and so do your own touches in `ios-safari view`.",
		RunE: setPaused(flags, true, "is paused: actions are refused until `ios-safari resume`", "was paused already"),
	}
}

func resumeCommand(flags *phoneFlags) *cobra.Command {
	return &cobra.Command{
		Use: "resume", Short: "Give a paused phone back to its agents", Args: cobra.NoArgs,
		RunE: setPaused(flags, false, "takes actions again", "was not paused"),
	}
}

func setPaused(flags *phoneFlags, paused bool, ifChanged, otherwise string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		client, phone, err := flags.client()
		if err != nil {
			return err
		}
		defer client.Close()
		changed, err := tools.SetPaused(cmd.Context(), client, paused)
		if err != nil {
			return err
		}
		outcome := otherwise
		if changed {
			outcome = ifChanged
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "The phone %q %s.\n", phone.Name, outcome)
		return err
	}
}
