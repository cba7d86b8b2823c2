package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/tools"
)

func daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "daemon", Short: "Own a phone for the commands that share it", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return daemon.Serve(cmd.Context(), os.Stdin, os.Stdout, openPhone)
		},
	}
}

func openPhone(settings device.Settings) (daemon.Phone, error) {
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	return tools.NewSession(settings, d), nil
}
