package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/vm"
)

func stopCommand(flags *phoneFlags) *cobra.Command {
	return &cobra.Command{
		Use: "stop", Short: "End the phone and its daemon", Args: cobra.NoArgs,
		Long: "End the phone of this --name, whatever its device, and its daemon. What a VM has not saved is lost.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, phone, err := flags.client()
			if err != nil {
				return err
			}
			found, err := client.Stop(cmd.Context())
			if err != nil {
				return err
			}
			// A VM outlives a daemon that was killed.
			if _, err := vm.Find(cmd.Context(), phone.VMDir()); !errors.Is(err, vm.ErrNotRunning) {
				if err := vm.Stop(cmd.Context(), phone.VMDir()); err != nil {
					return err
				}
				found = true
			}
			outcome := "was not running"
			if found {
				outcome = "has stopped"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "The phone %q %s.\n", phone.Name, outcome)
			return err
		},
	}
}
