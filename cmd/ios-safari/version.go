package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/version"
)

func versionText() string {
	return fmt.Sprintf("%s %s %s/%s", version.String(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the release and the commit", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "ios-safari version", versionText())
			return err
		},
	}
}
