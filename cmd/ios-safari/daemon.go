package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/front/live"
	"github.com/iossafari/ios-safari/internal/phone"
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

func openPhone(settings device.Settings, history phone.History) (daemon.Phone, error) {
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	session := tools.NewSession(settings, d)
	session.Keeper().History = history
	return watchedPhone{session, settings.Name}, nil
}

// watchedPhone is a daemon.Watchable.
type watchedPhone struct {
	*tools.Session
	name string
}

func (p watchedPhone) Watch(ctx context.Context, stream *daemon.Stream) {
	live.Serve(ctx, p.Session, p.name, stream)
}
